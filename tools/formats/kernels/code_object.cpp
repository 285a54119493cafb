#include <unordered_map>

#include "formats/kernels/binary.hpp"
#include "formats/kernels/elf_file.hpp"
#include "formats/kernels/metadata.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/producer.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::uint32_t metadata_note = 32;
constexpr std::uint32_t version2_metadata_note = 10;

// Version 3 names the GPU only here.
std::string gpu_in_flags(std::uint32_t flags) {
  for (const Gpu& gpu : gpus) {
    if (gpu.elf_machine == (flags & 0xFF)) return std::string{gpu.name};
  }
  return fmt::format("unknown-0x{:02x}", flags & 0xFF);
}

void read_descriptor(std::string_view bytes, Kernel& kernel) {
  std::string_view rest = slice(bytes, 0, 64, "a kernel descriptor").substr(44);
  const auto word = [&] { return static_cast<std::uint32_t>(take_integer(rest, 4, "")); };
  const std::uint32_t rsrc3 = word();
  const std::uint32_t rsrc1 = word();
  word();
  const std::uint32_t properties = word();
  kernel.fields = DescriptorFields{rsrc1 & 0x3F, (rsrc1 >> 6) & 0xF, rsrc3 & 0x3F};
  kernel.wgp_mode = ((rsrc1 >> 29) & 1) == 1;
  kernel.wave_size = ((properties >> 10) & 1) == 1 ? 32U : 64U;
}

}  // namespace

Kernels read_code_object(std::string_view bytes) {
  const ElfFile elf{bytes};
  if (elf.header().e_machine != EM_AMDGPU) return {};
  Kernels kernels;
  for (const std::string_view note : elf.notes("AMDGPU", metadata_note)) {
    for (Kernel& kernel : read_msgpack_metadata(note)) kernels.push_back(std::move(kernel));
  }
  if (kernels.empty() && !elf.notes("AMD", version2_metadata_note).empty())
    refuse("code objects of version 2 are not supported");

  std::unordered_map<std::string_view, std::string_view> descriptors;
  elf.each_object([&](std::string_view name, std::string_view contents) {
    if (name.ends_with(".kd")) descriptors[name.substr(0, name.size() - 3)] = contents;
  });
  if (kernels.empty() && !descriptors.empty()) refuse("the code object has kernels but no metadata");
  Maybe<Rules> rules;
  for (const ElfFile::Section& section : elf.sections()) {
    if (section.name == ".comment") rules = producer_rules(section.bytes);
  }
  for (Kernel& kernel : kernels) {
    if (kernel.target.empty()) kernel.target = gpu_in_flags(elf.header().e_flags);
    kernel.rules = rules;
    if (const auto found = descriptors.find(kernel.name); found != descriptors.end())
      read_descriptor(found->second, kernel);
  }
  return kernels;
}

}  // namespace regbudget::tool
