#include <algorithm>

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

constexpr std::uint32_t early_pal_note = 12;

// Version 3 and PAL name the GPU only here. They have one bit for each feature, and later versions two.
std::string target_in_flags(const GElf_Ehdr& header) {
  const auto* const gpu = std::ranges::find(gpus, header.e_flags & 0xFF, &Gpu::elf_machine);
  if (gpu == gpus.end()) return fmt::format("unknown-0x{:02x}", header.e_flags & 0xFF);
  const std::uint32_t bits = header.e_flags >> 8;
  const unsigned abi = header.e_ident[EI_ABIVERSION];
  const auto feature = [&](std::string_view name, bool exists, std::uint32_t index) -> std::string {
    const std::uint32_t setting = abi >= 2 ? (bits >> (2 * index)) & 3 : 2 + ((bits >> index) & 1);
    return exists && setting >= 2 && (abi != 0 || setting == 3) ? fmt::format(":{}{}", name, setting == 3 ? '+' : '-')
                                                                : "";
  };
  return std::string{gpu->name} + feature("sramecc", gpu->has_sramecc, 1) + feature("xnack", gpu->has_xnack, 0);
}

void read_descriptor(std::string_view bytes, Kernel& kernel) {
  std::string_view rest = slice(bytes, 0, 64, "a kernel descriptor");
  const auto word = [&] { return static_cast<std::uint32_t>(take_integer(rest, 4, "")); };
  // The hardware reads these, so they count where the metadata has less.
  kernel.lds = std::max(word(), kernel.lds.value_or(0));
  kernel.scratch = std::max(word(), kernel.scratch.value_or(0));
  rest.remove_prefix(36);
  const std::uint32_t rsrc3 = word();
  const std::uint32_t rsrc1 = word();
  word();
  const std::uint32_t properties = word();
  kernel.fields = DescriptorFields{rsrc1 & 0x3F, (rsrc1 >> 6) & 0xF, rsrc3 & 0x3F};
  kernel.wgp_mode = ((rsrc1 >> 29) & 1) == 1;
  kernel.wave_size = ((properties >> 10) & 1) == 1 ? 32U : 64U;
  if (((properties >> 11) & 1) == 1) kernel.dynamic_stack = 1U;
}

// True if it may have functions besides its `kernels`. A stripped file does not say.
bool has_functions(const ElfFile& elf, std::size_t kernels) {
  std::size_t functions = 0;
  elf.each_code_symbol([&](std::string_view, const GElf_Sym& symbol) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) ++functions;
  });
  return functions > kernels || elf.find_section(".symtab") == nullptr;
}

void refuse_unread_form(const ElfFile& elf) {
  if (elf.find_section(".AMDGPU.config") != nullptr) {
    refuse(
        "it is a shader for Mesa, whose ELF is not read; inspect the log of RADV_DEBUG=shaderstats, or the assembly");
  }
  if (!elf.notes("AMD", early_pal_note).empty())
    refuse("its PAL metadata is of the early form, which is not read; inspect the assembly");
  if (!elf.notes("AMD", version2_metadata_note).empty() || !elf.notes("AMD", 1).empty())
    refuse("code objects of version 2 are not read; build with version 4 or later");
}

}  // namespace

Findings read_code_object(std::string_view bytes) {
  const ElfFile elf{bytes};
  if (elf.header().e_machine != EM_AMDGPU) return {};
  Findings found;
  for (const std::string_view note : elf.notes("AMDGPU", metadata_note)) found.add({read_msgpack_metadata(note)});

  struct Descriptor {
    std::string_view name;
    std::string_view bytes;
    bool listed = false;
  };
  std::vector<Descriptor> descriptors;
  elf.each_object([&](std::string_view name, std::string_view contents) {
    if (name.ends_with(".kd")) descriptors.push_back({name.substr(0, name.size() - 3), contents});
  });
  std::ranges::sort(descriptors, {}, &Descriptor::name);
  for (Kernel& kernel : found.kernels) {
    const auto own = std::ranges::lower_bound(descriptors, kernel.name, {}, &Descriptor::name);
    if (own == descriptors.end() || own->name != kernel.name) continue;
    own->listed = true;
    read_descriptor(own->bytes, kernel);
  }
  for (const Descriptor& descriptor : descriptors) {
    if (descriptor.listed) continue;
    Kernel& kernel = found.add_kernel();
    kernel.name = descriptor.name;
    read_descriptor(descriptor.bytes, kernel);
    Findings::add_once(found.notes, "a kernel without metadata has the rounded counts of its descriptor");
  }
  if (found.kernels.empty()) {
    refuse_unread_form(elf);
    found.skipped.emplace_back(no_kernels);
  }
  const auto strings = [&](std::string_view name) {
    return elf.find_section(name) != nullptr ? elf.find_section(name)->bytes : "";
  };
  Maybe<Rules> rules = producer_rules(strings(".comment"));
  Dialect dialect = producer_dialect(strings(".comment"));
  // Most releases of Triton name themselves only in the debug information, and bring their own linker.
  if (strings(".debug_str").starts_with({"triton\0", 7})) {
    dialect = Dialect::triton;
    if (const MaybeNumber linker = leading_number(after(strings(".comment"), "LLD ")); linker && !rules)
      rules = rules_of_llvm(*linker);
  }
  // Only a kernel with scratch can have a callee that spills, so the others are spared the walk.
  const bool has_callees =
      std::ranges::any_of(found.kernels, may_use_scratch) && has_functions(elf, descriptors.size());
  for (Kernel& kernel : found.kernels) {
    kernel.may_call = has_callees || kernel.dynamic_stack == 1U;
    if (kernel.target.empty()) kernel.target = target_in_flags(elf.header());
    kernel.rules = rules;
    kernel.dialect = dialect;
  }
  return found;
}

}  // namespace regbudget::tool
