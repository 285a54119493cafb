// A toy compiler copies its own IR into a Function, and reports the peak in its own names.
#include <cstdio>
#include <map>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/peak.hpp>
#include <regbudget/targets.hpp>
#include <string>
#include <vector>

namespace {

struct Statement {
  std::string result;
  std::vector<std::string> arguments;
};

struct ToyBlock {
  std::vector<Statement> statements;
  std::vector<std::uint32_t> successors;
};

}  // namespace

int main() {
  using namespace regbudget;
  const std::vector<ToyBlock> program{
      {{{"address", {}}, {"sum", {}}}, {1}},
      {{{"row", {"address"}}, {"sum", {"sum", "row"}}}, {1, 2}},
      {{{"", {"address", "sum"}}}, {}},
  };
  const std::vector<std::pair<std::string, std::uint32_t>> variables{{"address", 64}, {"sum", 32}, {"row", 128}};

  FunctionBuilder builder;
  std::map<std::string, ValueId> ids;
  for (const auto& [variable, bits] : variables) {
    const Tag index = ids.size();  // The way back to `variables`.
    ids[variable] = builder.add_value({RegisterKind::vgpr, bits, index});
  }
  for (const ToyBlock& toy : program) {
    const BlockId block = builder.add_block();
    for (const std::uint32_t successor : toy.successors) builder.add_edge({block, BlockId{successor}});
    for (const Statement& statement : toy.statements) {
      std::vector<Operand> operands;
      if (!statement.result.empty()) operands.push_back(def(ids[statement.result]));
      for (const std::string& argument : statement.arguments) operands.push_back(use(ids[argument]));
      builder.add_instruction(operands);
    }
  }
  const Result<Function> function = builder.build();
  if (!function) return 1;
  const Result<Liveness> liveness = analyze(*function);
  if (!liveness) return 1;

  const Peak report = peak(gfx942, *liveness, PeakKind::total_vgpr, function->instructions());
  std::printf("%u VGPRs at loop depth %u:", report.count, report.place->loop_depth);
  for (const PeakValue& live : report.values) {
    std::printf(" %s=%u", variables[function->value(live.value).tag].first.c_str(), live.registers);
  }
  std::printf("\n");
}
