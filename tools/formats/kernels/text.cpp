#include "support/text.hpp"

#include <map>

#include "formats/kernels/readers.hpp"

namespace regbudget::tool {

Findings read_text(std::string_view text, const isa::AssemblerOptions* assembler) {
  std::string unwrapped;
  if (contains(text, "\r") && !contains(text, "\n")) {
    std::ranges::replace(unwrapped = text, '\r', '\n');
    text = unwrapped;
  }
  // Text that was copied from a web page has spaces that do not break.
  std::string spaced;
  if (constexpr std::string_view hard_space = "\xC2\xA0"; contains(text, hard_space)) {
    for (std::size_t at = 0; (at = text.find(hard_space)) != std::string_view::npos; text.remove_prefix(at + 2))
      spaced.append(text.substr(0, at)) += ' ';
    text = spaced.append(text);
  }
  Findings all;
  all.attempt([&] { all.add(read_assembly(text, assembler)); });
  all.attempt([&] { all.add(read_summaries(text)); });
  all.attempt([&] { all.add(read_one_line_statistics(text)); });
  Findings remarks;
  remarks.attempt([&] { remarks = read_remarks(text); });
  // With 2>&1, a compiler's remarks repeat its assembly.
  const auto key = [](const Kernel& kernel) {
    return std::tuple{kernel.name,
                      kernel.sgprs.value_or(0),
                      kernel.scratch.value_or(0),
                      kernel.lds.value_or(0),
                      kernel.vgpr_spills.value_or(0),
                      kernel.sgpr_spills.value_or(0)};
  };
  std::map<decltype(key(Kernel{})), std::uint32_t> assembled;
  for (const Kernel& kernel : all.kernels) assembled[key(kernel)] = kernel.total_vgprs.value_or(0);
  std::erase_if(remarks.kernels, [&](const Kernel& kernel) {
    const auto twin = assembled.find(key(kernel));
    return twin != assembled.end() && kernel.vgprs.value_or(0) <= twin->second &&
           kernel.agprs.value_or(0) <= twin->second;
  });
  all.add(std::move(remarks));
  if (all.empty()) all.attempt([&] { all.add(read_grepped_metadata(text)); });
  if (!all.empty()) return all;

  if (contains_any(text, {"target triple = \"amdgcn", "target triple = \"amdgpu"})) {
    all.skipped.emplace_back("it is LLVM IR or MIR, which is not compiled yet; inspect the assembly or code object");
  } else if (contains_any(text, {".amd_kernel_code_t", ".hsa_code_object_version"})) {
    all.faults.emplace_back(
        "it is assembly for code objects of version 2, which are not read; build with version 4 or later");
  } else if (contains_any(text, {"\ts_endpgm", " s_endpgm", ".amdgcn_target \""}) && !contains(text, "#include")) {
    all.skipped.emplace_back(
        "it is GPU assembly without a kernel descriptor; inspect the code object, or try 'regbudget peak'");
  }
  return all;
}

}  // namespace regbudget::tool
