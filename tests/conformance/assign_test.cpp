// The expected count and the MIR that `assign` writes, against llc.
#include <fmt/format.h>

#include <map>
#include <random>
#include <regbudget/analysis/passes.hpp>
#include <regex>

#include "conformance/corpus.hpp"
#include "formats/mir/assigning.hpp"
#include "formats/mir/lowering.hpp"
#include "formats/mir/recomputing.hpp"
#include "formats/mir/registers.hpp"
#include "formats/mir/round_trip.hpp"
#include "formats/mir/traits.hpp"
#include "support/json.hpp"
#include "support/shell.hpp"

namespace {

using nlohmann::json;
namespace mir = regbudget::tool::mir;

// 32 bits of a virtual register, or a physical one.
using Unit = std::pair<std::string, std::uint32_t>;

struct VectorOperand {
  bool is_def;
  bool undef;
  std::vector<Unit> units;
};

using VectorOperands = std::vector<VectorOperand>;

// `widths` has the registers of each virtual vector register. The result is empty for any other operand.
std::vector<Unit> units_of(const mir::MachineOperand& operand, const std::map<std::string, std::uint32_t>& widths) {
  std::vector<Unit> units;
  const auto value = widths.find(fmt::format("%{}", operand.name));
  if (operand.sort == mir::MachineOperand::Sort::physical_register) {
    for (const auto& unit : mir::parse_vector_name(operand.name))
      units.emplace_back(unit.kind == regbudget::RegisterKind::agpr ? "a" : "v", unit.first);
  } else if (operand.sort == mir::MachineOperand::Sort::virtual_register && value != widths.end()) {
    const std::uint64_t mask = mir::parse_subregister(operand.subregister).mask;
    for (std::uint32_t i = 0; i < value->second; ++i) {
      if (((mask >> (2 * i)) & 3) != 0) units.emplace_back(value->first, i);
    }
  }
  return units;
}

// The vector operands of each instruction of a function.
std::vector<VectorOperands> vector_code(const mir::MachineFunction& machine) {
  std::map<std::string, std::uint32_t> widths;
  for (const auto& value : machine.values) {
    const regbudget::Value shape = mir::parse_class(value.register_class);
    if (shape.kind != regbudget::RegisterKind::sgpr) widths["%" + std::string{value.name}] = (shape.bits + 31) / 32;
  }
  std::vector<VectorOperands> code;
  for (const mir::BodyLine& line : machine.lines) {
    if (!line.starts_instruction()) continue;
    code.emplace_back();
    for (const mir::MachineOperand& operand : machine.operands(line)) {
      if (const std::vector<Unit> units = units_of(operand, widths); !units.empty())
        code.back().push_back({operand.is_def, operand.undef, units});
    }
  }
  return code;
}

// Runs virtual and physical code side by side. Each definition makes a new number, and a copy passes its numbers on.
class SideBySide {
 public:
  // Returns how many reads find another number in the physical register than in the virtual one.
  int run(const VectorOperands& old, const VectorOperands& now, bool is_copy) {
    int wrong = 0;
    std::vector<int> inputs;
    for (std::size_t i = 0; i < old.size(); ++i) {
      for (std::size_t n = 0; !old[i].is_def && !old[i].undef && n < old[i].units.size(); ++n) {
        inputs.push_back(values_[old[i].units[n]]);
        if (inputs.back() != 0 && inputs.back() != registers_[now.at(i).units.at(n)]) ++wrong;
      }
    }
    if (!is_copy) inputs.clear();
    for (std::size_t i = 0; i < old.size(); ++i) {
      if (old[i].is_def) write(old[i], now.at(i), inputs);
    }
    return wrong;
  }

 private:
  void write(const VectorOperand& old, const VectorOperand& now, const std::vector<int>& copied) {
    if (old.undef) std::erase_if(values_, [&](const auto& entry) { return entry.first.first == old.units[0].first; });
    for (std::size_t n = 0; n < old.units.size(); ++n)
      values_[old.units[n]] = registers_[now.units.at(n)] = copied.empty() ? ++serial_ : copied.at(n);
  }

  // 0 stands for what is not defined. The thread's id arrives in v0.
  std::map<Unit, int> values_{{{"v", 0}, -1}};
  std::map<Unit, int> registers_ = values_;
  int serial_ = 0;
};

// Along some random paths through the first function.
int wrong_reads(const std::string& virtual_text, const std::string& physical_text) {
  const mir::Documents given = mir::split_documents(virtual_text);
  const mir::Documents written = mir::split_documents(physical_text);
  const mir::MachineFunction machine{given.functions.front(), "\n"};
  const regbudget::tool::Listing listing = mir::listing_of(machine, given.module);
  const std::vector<VectorOperands> before = vector_code(machine);
  const std::vector<VectorOperands> after = vector_code({written.functions.front(), "\n"});
  REQUIRE(before.size() == after.size());
  int wrong = 0;
  for (std::uint32_t path = 1; path <= 8; ++path) {
    std::mt19937 random{path};
    SideBySide sides;
    regbudget::BlockId block;
    for (int step = 0; step < 20; ++step) {
      for (const regbudget::InstructionId id : listing.function.instructions(block))
        wrong += sides.run(before[id.index], after[id.index], listing.legend.instructions[id.index].opcode == "COPY");
      const auto edges = listing.function.control_flow().edges_from(block);
      if (edges.empty()) break;
      block = edges[random() % edges.size()].to;
    }
  }
  return wrong;
}

std::vector<std::string> attention_tiles() {
  std::vector<std::string> builds;
  for (const char* gpu : {"gfx908", "gfx90a", "gfx942", "gfx950"}) {
    for (const char* tile : {"HEAD64_ROWS1", "HEAD64_ROWS2", "HEAD128_ROWS1", "HEAD128_ROWS2"})
      builds.push_back(fmt::format("{}/sweep/attention_{}_WAVES1-{}", REGBUDGET_CORPUS_DIR, tile, gpu));
  }
  return builds;
}

json first_of(const support::Scratch& dir, const std::string& arguments, const char* list) {
  return json::parse(dir.succeed("regbudget " + arguments + " --json"))[list][0];
}

}  // namespace

TEST_CASE("the expected waves are right more often than those of the pressure") {
  const support::Scratch dir;
  int kernels = 0;
  int expected_right = 0;
  int pressure_right = 0;
  for (const std::string& build : attention_tiles()) {
    const json finished = first_of(dir, "inspect " + build + ".s", "kernels");
    const json forecast = first_of(dir, "peak " + build + ".mir", "functions");
    ++kernels;
    expected_right += forecast["waves"] == finished["waves"][1] ? 1 : 0;
    pressure_right += forecast["demand"]["waves"] == finished["waves"][1] ? 1 : 0;
  }
  CHECK(10 * expected_right >= 7 * kernels);
  CHECK(expected_right > pressure_right);
}

TEST_CASE("assigned kernels keep their values, get the promised count, and lose nothing") {
  const support::Scratch dir;
  int gained = 0;
  for (const std::string& build : attention_tiles()) {
    INFO(build);
    const json promised = first_of(dir, "assign " + build + ".mir --output out.mir", "functions");
    if (promised["written"] == false) continue;
    const std::string original = support::read_file(build + ".mir");
    const std::string written = support::read_file(dir / "out.mir");
    CHECK(wrong_reads(original, written) == 0);
    // The same check must notice two values in one register.
    if (gained == 0) CHECK(wrong_reads(original, std::regex_replace(written, std::regex{"gpr9\\b"}, "gpr8")) > 0);
    dir.succeed(corpus::llc(build, "out.mir", "-O3 -start-after=machine-scheduler -verify-machineinstrs -o out.s"));
    const json ours = first_of(dir, "inspect out.s", "kernels");
    const json theirs = first_of(dir, "inspect " + build + ".s", "kernels");
    support::require_contains(ours, {{"total_vgprs", promised["total_vgprs"]}, {"scratch", 0}});
    CHECK(ours["waves"][1] == promised["waves"]);
    CHECK(ours["waves"][1] >= theirs["waves"][1]);
    gained += ours["waves"][1] > theirs["waves"][1] ? 1 : 0;
  }
  CHECK(gained >= 3);
}

TEST_CASE("each function of the corpus is written and passes llc's verifier, or is left with a reason") {
  const support::Scratch dir;
  int written = 0;
  for (const std::string& build : corpus::builds()) {
    INFO(build);
    const json report = json::parse(dir.succeed("regbudget assign " + build + ".mir --output out.mir --json"));
    const int before = written;
    for (const json& function : report["functions"]) {
      CHECK(function["written"] == function["advice"].empty());
      written += function["written"] == true ? 1 : 0;
    }
    // llc verifies what it reads.
    if (written > before) dir.succeed(corpus::llc(build, "out.mir", "-run-pass=none -o /dev/null"));
  }
  CHECK(written >= 50);
}

TEST_CASE("plan and then assign edit one function in memory, and llc's verifier takes the result") {
  using namespace regbudget;
  const support::Scratch dir;
  const std::string build = *corpus::builds("stencil-gfx942").begin();
  dir.succeed("llc-22 -O3 -mcpu=gfx942 -stop-before=machine-scheduler " + build + ".ll -o k.mir");
  const std::string text = support::read_file(dir / "k.mir");
  const mir::Documents documents = mir::split_documents(text);
  mir::MachineFunction machine{documents.functions.front(), "\n"};
  const Budget allowed = budget(gfx942, Waves{3});
  const Function function = mir::lower(machine, mir::Operands::all_virtual);
  const Program planned = recompute(gfx942, allowed, Program{function, mir::traits_of(machine, function)});
  REQUIRE(planned.function().values().size() > function.values().size());
  mir::apply_recomputation(planned, machine);
  const std::string between = tool::apply_edits(text, machine.print());
  const Program assigned =
      *assign(gfx942, budget(gfx942, Waves{2}), Program{mir::lower(machine, mir::Operands::all_vectors)});
  mir::apply_assignment(assigned, machine);
  mir::mend_for_llc(machine, documents.module, mir::Resume::after_scheduler);
  dir.write("out.mir", tool::apply_edits(text, machine.print()));
  CHECK(wrong_reads(between, support::read_file(dir / "out.mir")) == 0);
  dir.succeed(corpus::llc(build, "out.mir", "-O3 -start-after=machine-scheduler -verify-machineinstrs -o out.s"));
  const json chained = first_of(dir, "inspect out.s", "kernels");
  support::require_contains(chained, {{"total_vgprs", assigned.assignment()->total_vgprs.value()}, {"scratch", 0}});
  CHECK(chained["total_vgprs"] < first_of(dir, "inspect " + build + ".s", "kernels")["total_vgprs"]);
}
