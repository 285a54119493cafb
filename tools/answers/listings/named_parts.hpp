// Places, values, loops and peaks by their names and lines, so that an answer needs neither the file nor the analysis.
#pragma once

#include <regbudget/advice/role.hpp>
#include <regbudget/analysis/peak.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <string>
#include <vector>

#include "answers/listings/analysis.hpp"

namespace regbudget::tool {

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  // Absent if the file is not there.
  Maybe<std::string> text{};
};

struct NamedPlace {
  // The instruction's number in its function, and its line in the file.
  std::uint32_t index = 0;
  std::uint32_t line = 0;
  std::uint32_t block = 0;
  MaybeNumber loop_header;
  std::uint32_t loop_depth = 0;
  std::string opcode;
  // "gemm.cl:20", "stage.h:3 in gemm.cl:20" for an inlined call, or empty.
  std::string source;
  // The source is that of a neighbouring instruction.
  bool is_near = false;
};

struct NamedValue {
  std::string name;
  std::string register_class;
  Parts parts;
  // Empty if all of the value is live.
  std::string subregisters;
  std::uint32_t registers = 0;
  bool single_def = true;
  std::vector<NamedPlace> defs;
  std::vector<NamedPlace> uses;
  // Why a plan left it.
  Maybe<Hindrance> kept_by{};
  std::string variable{};
};

// Values that the same sort of instruction defines at the same source line.
struct ValueGroup {
  std::uint32_t registers = 0;
  bool single_def = true;
  NamedPlace def;
  std::vector<std::string> names;
  Maybe<Hindrance> kept_by{};
  std::vector<std::string> variables{};
  // The line of the definition, and each call that it was inlined into, up to the kernel.
  std::vector<SourceLine> lines{};
  // Only in the report of `peak`.
  Maybe<Role> role{};
};

struct NamedLoop {
  std::uint32_t header = 0;
  std::uint32_t depth = 0;
  // Of the branch that closes it, or empty.
  std::string source;
};

struct NamedPeak {
  PeakKind kind{};
  std::uint32_t count = 0;
  Maybe<NamedPlace> place;
  std::uint32_t single_def = 0;
  std::uint32_t multi_def = 0;
  std::uint32_t padding = 0;
  // The largest first.
  std::vector<ValueGroup> groups{};
  // Only if they were asked for.
  std::vector<NamedValue> values{};
};

NamedPlace named_place(const Analysis& analysis, InstructionId id);
NamedLoop named_loop(const Analysis& analysis, BlockId header);
std::vector<ValueGroup> value_groups(const Analysis& analysis, const std::vector<PeakValue>& values,
                                     std::span<const Hindrance> hindrances = {}, std::span<const Role> guesses = {});
// The line at `position` and the calls around it, innermost first.
std::vector<SourceLine> inlined_lines(const Analysis& analysis, std::uint32_t position);
NamedPeak named_peak(const Analysis& analysis, const Peak& peak, bool with_values,
                     std::span<const Hindrance> hindrances = {}, std::span<const Role> guesses = {});

}  // namespace regbudget::tool
