#include "formats/isa/directives.hpp"

#include "model/kernel.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// Compilers fill gaps with s_nop and s_code_end.
bool fills_with_padding(std::string_view operands) {
  const std::uint32_t word = parse_integer(operands.substr(operands.rfind(',') + 1)).value_or(0);
  return word == 0xBF800000 || word == 0xBF9F0000;
}

}  // namespace

std::string stated_target(const Statement& statement) {
  std::string_view id;
  if (statement.word == ".amdgcn_target") id = statement.rest();
  if (statement.word == ".amdgpu_metadata")
    id = after(statement.following.substr(0, statement.following.find(".end_amdgpu_metadata")), "amdhsa.target:");
  id = trim(id);
  if (!consume(id, "\"")) consume(id, "'");
  return target_id(before_any(id, "\"' \t\r\n").substr(0, limit::target_id));
}

Directive directive_of(const Statement& statement) {
  if (statement.word == ".loc" || statement.word.size() < 2 || statement.word.front() != '.' ||
      statement.word[1] == '.')
    return Directive::inert;
  const std::string name = lowered(statement.word.substr(1));
  if (is_one_of(name, {"byte",  "long",  "short",  "quad",    "int",     "word", "2byte", "4byte", "8byte", "octa",
                       "ascii", "asciz", "string", "uleb128", "sleb128", "zero", "space", "skip",  "float", "double"}))
    return Directive::data;
  if (name == "fill") return fills_with_padding(statement.rest()) ? Directive::inert : Directive::data;
  if (starts_with_any(name, {"amd", "end_amd", "cfi_", "hsa", "p2align", "balign", "addrsig"}) ||
      is_one_of(name, {"set",  "equ",   "section", "text",      "data",          "rodata",     "bss",      "type",
                       "size", "globl", "global",  "protected", "hidden",        "internal",   "weak",     "local",
                       "comm", "align", "file",    "ident",     "no_dead_strip", "cg_profile", "loc_label"}) ||
      statement.rest().starts_with('='))
    return Directive::inert;
  return starts_with_any(name, {"if", "irp"}) || is_one_of(name, {"macro", "rept", "rep", "include", "incbin"})
             ? Directive::expanding
             : Directive::unknown;
}

}  // namespace regbudget::tool::isa
