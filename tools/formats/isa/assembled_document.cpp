// A label before each line of the user's text tells which addresses came from it. The assembler's own -g would not do:
// it gives data no line, mistakes the lines of included files, and stops at a .file.
#include "formats/isa/assembled_document.hpp"

#include <map>
#include <memory>
#include <unordered_map>

#include "formats/isa/directives.hpp"
#include "formats/isa/llvm_programs.hpp"
#include "formats/isa/objdump.hpp"
#include "formats/kernels/elf_file.hpp"
#include "support/bad_input.hpp"

namespace regbudget::tool::isa {
namespace {

// The labels are regbudget_line_COUNT_LINE. The count keeps them apart in a .rept, and gives their order.
constexpr std::string_view line_mark = "regbudget_line";

// The user's text with its marks, and what it says that an object cannot.
struct MarkedText {
  explicit MarkedText(std::string_view text) {
    source.add(fmt::format(".macro {} regbudget_number", line_mark), 1);
    source.add(fmt::format(R"({}_\@_\regbudget_number:)", line_mark), 1);
    source.add(".endm", 1);
    Statement statement;
    for (StatementReader reader{text, 1}; reader.next(statement);) {
      const bool is_directive = statement.word.starts_with('.');
      if (!statement.code.empty() && (!is_directive || directive_of(statement) != Directive::inert))
        source.add(fmt::format("{} {}", line_mark, statement.line), statement.line);
      source.add(statement.whole, statement.line);
      keep_hints(statement);
    }
  }

  void keep_hints(const Statement& statement) {
    if (!statement.label.empty()) label_lines.try_emplace(statement.label, statement.line);
    if (statement.label.starts_with(".LBB")) hints.emplace_back(statement.line, fmt::format("{}:", statement.label));
    if (is_one_of(statement.word, {".file", ".ident"})) {
      heading.push_back(statement.code);
    } else if (statement.word == ".loc" ||
               (statement.code.empty() &&
                starts_with_any(statement.comment, {"%bb.", "implicit-def:", "DEBUG_VALUE"}))) {
      hints.emplace_back(statement.line, fmt::format("{} ; {}", statement.code, statement.comment));
    } else if (contains_any(statement.comment, {"Spill", "Reload"})) {
      spill_marks.emplace(statement.line, statement.comment);
    }
  }

  DerivedText source;
  std::vector<std::string_view> heading;
  std::vector<std::pair<std::uint32_t, std::string>> hints;
  std::unordered_map<std::uint32_t, std::string_view> spill_marks;
  std::unordered_map<std::string_view, std::uint32_t> label_lines;
};

// What the object's symbols say.
struct Layout {
  Layout(const ElfFile& elf, const Document& plain) {
    std::unordered_set<std::string_view> kernels;
    elf.each_object([&](std::string_view name, std::string_view) {
      if (name.ends_with(".kd")) kernels.insert(name.substr(0, name.size() - 3));
    });
    has_descriptors = !kernels.empty();
    elf.each_code_symbol([&](std::string_view name, const GElf_Sym& symbol) {
      if (consume(name, line_mark) && consume(name, "_")) {
        const std::uint32_t count = take_number(name).value_or(0);
        lines[{symbol.st_shndx, symbol.st_value, count}] = leading_number(after(name, "_")).value_or(1);
      } else if (GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE || kernels.contains(name)) {
        functions.insert(name);
      }
    });
    if (functions.empty()) {
      for (const FunctionText& function : plain.functions) functions.insert(function.name);
    }
    for (std::uint64_t i = 0; i < elf.sections().size(); ++i) {
      const ElfFile::Section& section = elf.sections()[i];
      if ((section.header.sh_flags & SHF_EXECINSTR) != 0 && !section.bytes.empty()) code_sections.push_back(i);
    }
  }

  // `section` counts those with code, from 1.
  [[nodiscard]] std::uint32_t line_at(std::size_t section, std::uint64_t address) const {
    if (section == 0 || section > code_sections.size()) return 1;
    const auto later = lines.upper_bound({code_sections[section - 1], address, UINT64_MAX});
    return later == lines.begin() ? 1 : std::prev(later)->second;
  }

  // By section, address and count.
  std::map<std::array<std::uint64_t, 3>, std::uint32_t> lines;
  std::vector<std::uint64_t> code_sections;
  std::unordered_set<std::string_view> functions;
  bool has_descriptors = false;
};

// The disassembly, with the hints of the user's text back in their places.
DerivedText merged(std::string_view disassembly, const MarkedText& marked, const Layout& layout,
                   const std::string& target) {
  DerivedText out;
  if (!target.empty()) out.add(fmt::format(".amdgcn_target \"{}\"", target), 1);
  for (const std::string_view directive : marked.heading) out.add(directive, 1);
  auto hint = marked.hints.begin();
  std::size_t section = 0;
  std::string_view label;
  Statement statement;
  for (StatementReader reader{disassembly, 1}; reader.next(statement);) {
    if (statement.whole.starts_with("Disassembly of section")) ++section;
    if (statement.is_dumped) label = layout.functions.contains(statement.label) ? statement.label : "(no name)";
    const Maybe<std::uint64_t> address = statement.address();
    // Code outside the functions of a file that has some is the padding between them.
    if (!address || (label == "(no name)" && statement.is_padding())) continue;
    const std::uint32_t line = layout.line_at(section, *address);
    if (!label.empty()) {
      const auto own = marked.label_lines.find(label);
      out.add(fmt::format("\"{0}\":", label), own == marked.label_lines.end() ? line : own->second);
      out.add(fmt::format(".type \"{}\",@function", std::exchange(label, {})), line);
    }
    for (; hint != marked.hints.end() && hint->first <= line; ++hint) out.add(hint->second, hint->first);
    const auto mark = marked.spill_marks.find(line);
    out.add(mark == marked.spill_marks.end() ? statement.whole : fmt::format("{} ; {}", statement.whole, mark->second),
            line);
  }
  return out;
}

Document assembled_document(std::string_view text, const Document& plain, const AssemblerOptions& options) {
  const MarkedText marked{text};
  const Assembled object = assemble(marked.source, Output::object, options);
  const ElfFile elf{object.output};
  const Layout layout{elf, plain};
  if (layout.code_sections.empty()) return {};
  std::vector<std::string> disassemblers = find_disassemblers(options.objdump);
  if (options.objdump.empty())
    disassemblers.insert(disassemblers.begin(), program_beside(object.assembler, "llvm-mc", "llvm-objdump"));
  const std::string disassembly = disassemble_whole(object.output, layout.functions, disassemblers, object.is_wave64);
  DerivedText derived = merged(disassembly, marked, layout, object.target);
  const auto storage = std::make_shared<const std::string>(std::move(derived.text));
  Document document = split_functions(*storage);
  document.storage = storage;
  document.own_lines = std::move(derived.own_lines);
  document.is_compiled = plain.is_compiled;
  document.stack_sizes = plain.stack_sizes;
  document.has_descriptors = layout.has_descriptors;
  return document;
}

}  // namespace

Document read_document(std::string_view text, const AssemblerOptions& options) {
  Document plain = split_functions(text);
  // Without a sign of a GPU, it may be a log or another machine's assembly.
  if (plain.need == Need::none || (!plain.is_for_gpu && options.target.empty())) return plain;
  try {
    return assembled_document(text, plain, options);
  } catch (const BadInput&) {
    if (plain.need == Need::required) throw;
    return plain;
  }
}

}  // namespace regbudget::tool::isa
