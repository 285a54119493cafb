#include "formats/isa/inlined_calls.hpp"

#include <fmt/format.h>

#include "formats/isa/llvm_programs.hpp"
#include "formats/isa/statements.hpp"
#include "support/subprocess.hpp"

namespace regbudget::tool::isa {
namespace {

// Each answer of the symbolizer is a line for each call, innermost first, and then an empty one.
std::string take_chain(std::string_view& answers) {
  std::string chain;
  for (std::string_view call = take_line(answers); !call.empty(); call = take_line(answers))
    chain.append(chain.empty() ? "" : " @[ ").append(call);
  return chain.starts_with("??") ? "" : chain;
}

}  // namespace

std::string with_inlined_calls(const std::string& disassembly, const std::string& disassembler,
                               std::string_view object) {
  const std::string symbolizer = program_beside(disassembler, "objdump", "symbolizer");
  if (symbolizer.empty()) return disassembly;
  std::string addresses;
  Statement statement;
  for (StatementReader reader{disassembly, 1}; reader.next(statement);) {
    if (const auto address = statement.address()) addresses += fmt::format("0x{:x}\n", *address);
  }
  const Completed run = run_program(
      symbolizer, {fmt::format("--obj={}", attachment_path), "--inlines", "--functions=none"}, {addresses, object});
  if (!run.succeeded) return disassembly;
  std::string text;
  std::string_view answers = run.output;
  for (StatementReader reader{disassembly, 1}; reader.next(statement);) {
    if (statement.address()) {
      if (const std::string chain = take_chain(answers); !chain.empty()) text += "; " + chain + "\n";
    }
    if (!statement.whole.starts_with(';')) text.append(statement.whole) += '\n';
  }
  return text;
}

}  // namespace regbudget::tool::isa
