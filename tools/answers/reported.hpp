// The pieces of the answers on listings. They hold names and lines, and no longer need the file or the analysis.
#pragma once

#include <regbudget/analysis/peak.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <string>
#include <vector>

#include "answers/analysis.hpp"

namespace regbudget::tool {

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  // Absent if the file is not there.
  Maybe<std::string> text{};
};

struct ReportedPlace {
  // The instruction's number in its function, and its line in the file.
  std::uint32_t index = 0;
  std::uint32_t line = 0;
  std::uint32_t block = 0;
  Figure loop_header;
  std::uint32_t loop_depth = 0;
  std::string opcode;
  // "gemm.cl:20", "stage.h:3 in gemm.cl:20" for an inlined call, or empty.
  std::string source;
  // The source is that of a neighbouring instruction.
  bool is_near = false;
};

struct ReportedValue {
  std::string name;
  std::string register_class;
  Parts parts;
  // Empty if all of the value is live.
  std::string subregisters;
  std::uint32_t registers = 0;
  bool single_def = true;
  std::vector<ReportedPlace> defs;
  std::vector<ReportedPlace> uses;
  // Why a plan left it.
  Maybe<Hindrance> kept_by{};
  std::string variable{};
};

// Values that the same sort of instruction defines at the same source line.
struct ValueGroup {
  std::uint32_t registers = 0;
  bool single_def = true;
  ReportedPlace def;
  std::vector<std::string> names;
  Maybe<Hindrance> kept_by{};
  std::vector<std::string> variables{};
  // The line of the definition, and each call that it was inlined into, up to the kernel.
  std::vector<SourceLine> lines{};
};

struct ReportedLoop {
  std::uint32_t header = 0;
  std::uint32_t depth = 0;
  // Of the branch that closes it, or empty.
  std::string source;
};

struct ReportedPeak {
  PeakKind kind{};
  std::uint32_t count = 0;
  Maybe<ReportedPlace> place;
  std::uint32_t single_def = 0;
  std::uint32_t multi_def = 0;
  std::uint32_t padding = 0;
  // The largest first.
  std::vector<ValueGroup> groups{};
  // Only if they were asked for.
  std::vector<ReportedValue> values{};
};

// What every report on a function begins with.
struct FunctionHeading {
  std::string name;
  Target target;
  Budget budget;
  Demand demand;
  std::vector<Advice> advice;
  Stage stage = Stage::mir;
  Maybe<Allocated> allocated{};
  std::string origin{};
  std::vector<Doubt> doubts{};
  bool has_source = false;
  // Of finished code: that of the whole function, which is what the allocation is for.
  Demand whole{};

  [[nodiscard]] Waves waves() const { return allocated ? allocated->waves : demand.waves; }
};

ReportedPlace report_place(const Analysis& analysis, InstructionId id);
ReportedLoop report_loop(const Analysis& analysis, BlockId header);
std::vector<ValueGroup> report_groups(const Analysis& analysis, const std::vector<PeakValue>& values,
                                      std::span<const Hindrance> hindrances = {});
// The line at `position` and the calls around it, innermost first.
std::vector<SourceLine> report_lines(const Analysis& analysis, std::uint32_t position);
ReportedPeak report_peak(const Analysis& analysis, const Peak& peak, bool with_values,
                         std::span<const Hindrance> hindrances = {});
FunctionHeading report_heading(const Analysis& analysis, const Budget& budget, const Demand& needed);

}  // namespace regbudget::tool
