#include "answers/kernels/kernel_code.hpp"

#include <filesystem>
#include <set>

#include "answers/listings/code_analyst.hpp"
#include "formats/kernels/elf_file.hpp"

namespace regbudget::tool {
namespace {

KernelCode summary_of_code(const Analysis& analysis, const Kernel& kernel) {
  const OwnSpills own = own_spills(analysis);
  KernelCode code{.failure = "",
                  .instructions = own.instructions,
                  .has_calls = analysis.legend.has_calls,
                  .in_loops = own.in_loops,
                  .outside_loops = own.outside_loops,
                  .spill = own.place};
  std::vector<SpillTally> callees;
  callees.reserve(analysis.calls.reached.size());
  for (const Callee& callee : analysis.calls.reached) {
    callees.push_back(callee.spills.tally);
    code.instructions += callee.spills.instructions;
    const bool is_worse = callees.back().marked.in_loops != 0 && own.tally.marked.in_loops == 0;
    if (callee.spills.place && (!code.spill || is_worse)) code.spill = callee.spills.place;
  }
  code.audit = audit_spills(own.tally, kernel.vgpr_spills, callees, analysis.calls.are_known);
  if (analysis.legend.positions.empty()) return code;
  const Peak top = peak(analysis.target, analysis.liveness, PeakKind::total_vgpr, analysis.instructions());
  if (top.place) code.peak = source_place(analysis.legend, top.place->instruction);
  for (const ValueGroup& group : value_groups(analysis, top.values)) {
    if (!group.lines.empty()) code.held.push_back({group.lines.back(), group.def.opcode, group.registers});
  }
  return code;
}

// The same rows, read again with the code of some.
KernelSurvey with_code(const KernelSurvey& survey, const std::vector<std::size_t>& rows, const KernelRequest& request) {
  std::set<std::pair<std::string_view, std::string_view>> wanted;
  for (const std::size_t index : rows) {
    const Kernel& kernel = *survey.rows[index].kernel;
    wanted.emplace(kernel.name, (kernel.as_read ? *kernel.as_read : kernel).target);
  }
  ReadOptions options = request.reading();
  options.takes_baseline = true;
  options.wants_code = [&](const Kernel& kernel) { return wanted.contains({kernel.name, kernel.target}); };
  KernelSurvey again = survey_of(collect_kernels(request.paths, options), request);
  if (again.rows.size() != survey.rows.size()) refuse("the files changed while they were read");
  return again;
}

bool has_source_lines(const std::string& code) {
  return is_elf(code) ? ElfFile{code}.find_section(".debug_line") != nullptr : contains_any(code, {".loc ", ".loc\t"});
}

}  // namespace

KernelCodes read_kernel_code(const KernelSurvey& survey, const std::vector<std::size_t>& rows,
                             const KernelRequest& request) {
  KernelCodes codes;
  CodeAnalyst::Numbered kernels;
  for (const std::size_t index : rows) {
    const KernelRow& row = survey.rows[index];
    if (codes.try_emplace(index).second && row.kernel->code)
      kernels.emplace_back(index, CodeAnalyst::Chosen{nullptr, &row});
  }
  ListingRequest listing;
  listing.path = request.paths.front().path;
  listing.gpu = request.gpu;
  listing.objdump = request.objdump;
  listing.assembler = request.assembler;
  listing.progress = request.progress;
  CodeAnalyst{listing, survey}.analyze_kernels(
      kernels,
      [&](const Analysis& analysis, CodeAnalyst::Rank rank) {
        if (rank.second == 0) codes.at(rank.first) = summary_of_code(analysis, *survey.rows[rank.first].kernel);
      },
      [&](std::size_t index, const char* why) { codes.at(index).failure = why; });
  return codes;
}

KernelCodes fetch_kernel_code(const KernelSurvey& survey, const std::vector<std::size_t>& rows,
                              const KernelRequest& request) {
  return rows.empty() ? KernelCodes{} : read_kernel_code(with_code(survey, rows, request), rows, request);
}

KernelCodes fetch_source_places(const KernelSurvey& survey, std::vector<std::size_t> rows,
                                const KernelRequest& request) {
  if (rows.empty()) return {};
  const KernelSurvey again = with_code(survey, rows, request);
  // Each code object costs a run of the disassembler.
  std::map<const std::string*, bool> is_read;
  std::size_t objects = 0;
  std::erase_if(rows, [&](std::size_t index) {
    const std::string* code = again.rows[index].kernel->code.get();
    const auto [entry, is_new] = is_read.try_emplace(code);
    if (is_new && code != nullptr) entry->second = has_source_lines(*code) && ++objects <= limit::placed_objects;
    return !entry->second;
  });
  return read_kernel_code(again, rows, request);
}

KernelRequest rereadable(KernelRequest request) {
  for (Input& input : request.paths) {
    if (std::error_code absent; !input.content && (input.path == "-" || std::filesystem::is_other(input.path, absent)))
      input.content = at_place(display_name(input.path), [&] { return InputFile{input.path}.buffer(); });
  }
  return request;
}

}  // namespace regbudget::tool
