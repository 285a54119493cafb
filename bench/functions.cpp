#include "functions.hpp"

#include <fmt/format.h>

#include <regbudget/analysis/function_builder.hpp>

#include "formats/mir/lowering.hpp"
#include "support/input_file.hpp"

namespace bench {

using namespace regbudget;

std::vector<Function> read_functions(const char* path) {
  tool::InputFile file{path};
  std::vector<Function> functions;
  const tool::mir::Documents documents = tool::mir::split_documents(file.text());
  functions.reserve(documents.functions.size());
  for (const auto& text : documents.functions)
    functions.push_back(tool::mir::lower({text, "\n"}, tool::mir::Operands::all_virtual));
  return functions;
}

Function chained(const Function& function, std::uint32_t times) {
  FunctionBuilder builder;
  for (std::uint32_t copy = 0; copy < times; ++copy) {
    const std::uint32_t blocks = copy * function.blocks().size();
    for (const ValueId id : function.values()) builder.add_value(function.value(id));
    if (copy > 0) builder.add_edge({{blocks - 1}, {blocks}});
    for (const Edge& edge : function.control_flow().edges())
      builder.add_edge({{blocks + edge.from.index}, {blocks + edge.to.index}});
    for (const BlockId block : function.blocks()) {
      builder.add_block();
      for (const InstructionId id : function.instructions(block)) {
        std::vector<Operand> operands{function.operands(id).begin(), function.operands(id).end()};
        for (Operand& operand : operands) operand.value.index += copy * function.values().size();
        function.instruction(id).is_copy ? builder.add_copy(operands[0], operands[1])
                                         : builder.add_instruction(operands);
      }
    }
  }
  return *builder.build();
}

Body llc_passes(const std::string& arguments, const std::string& passes) {
  const std::string line = fmt::format(
      "llc-22 {} -time-passes -o /dev/null 2>&1 | sed 's/([^)]*)//g' | "
      "awk '/{}/ {{ for (i = 1; $i ~ /^[0-9.-]+$/; ++i) t = $i; sum += t }} END {{ print sum }}'",
      arguments, passes);
  return [line](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(std::stod(output_of(line)));
  };
}

}  // namespace bench
