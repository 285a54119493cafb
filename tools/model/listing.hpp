// A function as the reports see it, whatever it was read from. Its views point into the text of its file.
#pragma once

#include <array>
#include <map>
#include <regbudget/advice/role.hpp>
#include <regbudget/analysis/calls.hpp>
#include <regbudget/analysis/ir/function.hpp>
#include <regbudget/hardware/gpu.hpp>
#include <regbudget/rules/spill_kind.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/numbers.hpp"

namespace regbudget::tool {

// A line of the program's source.
struct SourcePosition {
  // An index into `Legend::files`.
  std::uint32_t file = none;
  // 0 for code that belongs to no line.
  std::uint32_t line = 0;
  // The call that this was inlined into, as an index of an earlier position.
  std::uint32_t caller = none;
};

struct ListedBlock {
  // The N of bb.N.
  std::uint32_t number = 0;
  // The block of the source function that it came from, or empty.
  std::string source_name;
};

struct ListedInstruction {
  // Empty for one that the file lacks, such as the one that fills the registers on entry.
  std::string_view text{};
  std::string_view opcode{};
  // In the listing's own file.
  std::uint32_t line = 0;
  // An index into `Legend::positions`.
  std::uint32_t position = none;
  // It has no position of its own, and took that of a neighbour.
  bool is_near = false;
  Maybe<SpillKind> spill{};
  // Of an access to scratch: the registers that it moves, and whether a VGPR gives its address.
  std::uint8_t moved_registers = 0;
  bool is_indexed = false;
  // Of finished code: it calls a function or a subroutine.
  bool is_call = false;
};

// How many instructions there are of each kind.
using SpillCounts = std::array<std::uint32_t, spill_kinds.size()>;

struct ListedValue {
  std::string name;
  std::string_view register_class;
  // The first variable of the source that it holds, or empty.
  std::string_view variable{};

  void take_name(std::string_view candidate) {
    if (variable.empty()) variable = candidate;
  }
};

// Before registers are allocated, or after.
enum class Stage : std::uint8_t { mir, final };

// Why the figures of a function may be wrong.
struct Doubt {
  std::uint32_t line;
  std::string reason;
};

// A place outside its own code that a finished function refers to. Assembly gives a name, and a disassembly either.
struct CallTarget {
  std::string_view name{};
  Maybe<std::uint64_t> address{};
  // The address counts from the start of the object's first section, and not from that of the function's own.
  bool is_in_first_section = false;
  bool is_called = false;
  bool is_jumped_to = false;
};

// What a finished function brings to the graph of calls.
struct CallSites {
  std::vector<CallTarget> targets;
  bool has_indirect_call = false;
  // It is called, where a kernel is launched.
  bool returns = false;
};

// What the library's ids stand for.
struct Legend {
  std::string name;
  // Where the function starts in its file.
  std::uint32_t line = 0;
  std::vector<ListedBlock> blocks;
  std::vector<ListedInstruction> instructions;
  std::vector<ListedValue> values;
  std::vector<SourcePosition> positions;
  std::vector<std::string> files;
  // For those of `files` whose MD5 is recorded, a text that has it in hexadecimal.
  std::map<std::string, std::string_view, std::less<>> checksums;
  bool has_calls = false;
  bool uses_lds = false;
  // A compiler wrote it, with a comment on each spill.
  bool marks_spills = false;
  Stage stage = Stage::mir;
  std::vector<Doubt> doubts;
  CallSites calls{};
  // One for each instruction.
  std::vector<Purpose> purposes{};
  // Of finished code: one more than the highest register of each bank that it names.
  Pressure named{};
  // Of MIR: it is known to be from before the scheduler, which will change the order.
  bool is_unscheduled = false;
};

// What a file says of how a function is compiled.
struct Compilation {
  // A target ID, or empty.
  std::string target;
  Maybe<Rules> rules;
  bool wave64 = false;
  bool cu_mode = false;
  std::uint32_t dynamic_vgpr_block = 0;
  // A graphics shader's workgroup is one wave by default.
  bool is_graphics = false;
  Bytes lds;
  // By LLVM's names.
  std::map<std::string_view, std::string_view> attributes;
  // False for MIR without its IR, whose budget can only be assumed.
  bool has_attributes = false;
};

struct Listing {
  Function function;
  Legend legend;
  Compilation compilation;
};

}  // namespace regbudget::tool
