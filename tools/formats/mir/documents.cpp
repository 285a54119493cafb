#include "formats/mir/documents.hpp"

#include "support/input_limits.hpp"

namespace regbudget::tool::mir {
namespace {

std::string yaml_scalar(std::string_view text) {
  text = trim(text);
  if (text.starts_with('"')) return std::string{before_any(text.substr(1), "\"")};
  if (!consume(text, "'")) return std::string{trim(text.substr(0, text.find(" #")))};
  std::string value{take_until(text, '\'')};
  while (consume(text, "'")) value += "'" + std::string{take_until(text, '\'')};
  return value;
}

constexpr std::string_view key_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
constexpr std::string_view unindented = "this line interrupts a body, whose lines must be indented with spaces";

bool is_scalar(std::string_view value) {
  value = trim(value);
  return !value.empty() && !contains("[{|#", value.substr(0, 1));
}

// Passes over whole blocks of `text` in which every line goes on indented, and adds their line ends to `number`. Most
// of a file is such lines, and the compiler makes vector code of the inner loop.
void skip_indented(std::string_view& text, std::uint32_t& number) {
  constexpr std::size_t block = 64;
  for (; text.size() > block; text.remove_prefix(block)) {
    std::uint8_t ends = 0;
    std::uint8_t indented_ends = 0;
    for (std::size_t i = 0; i < block; ++i) {
      const std::uint8_t is_end = text[i] == '\n' ? 1 : 0;
      const std::uint8_t indents = text[i + 1] == ' ' ? 1 : 0;
      ends += is_end;
      indented_ends += is_end & indents;
    }
    if (ends != indented_ends) return;
    number += ends;
  }
}

class Splitter {
 public:
  // Indented lines only lengthen a section then, so many may be given as one.
  [[nodiscard]] bool is_in_section() const { return section_ != nullptr && !in_module_ && interruption_ == 0; }

  void add_line(std::string_view line, std::uint32_t number) {
    if (line.empty() || line.front() == ' ' || line.front() == '\t') {
      if (interruption_ != 0 && !trim(line).empty()) throw LineError{interruption_, std::string{unindented}};
      if (in_module_) documents_.module.add_line(line);
      if (section_ != nullptr) *section_ = through(*section_, line);
    } else if (line.starts_with("---") || line.starts_with("...")) {
      finish_function();
      in_module_ = line.starts_with("---") && trim(line.substr(3)).starts_with('|');
      has_module_ = has_module_ || in_module_;
      lacks_start_ = line.starts_with("...");
    } else if (!line.starts_with('#')) {
      add_key(line, number);
    }
  }

  Documents finish() {
    const std::string_view body = trim(function_.body);
    const bool looks_whole =
        !has_module_ && contains_any(body.substr(body.rfind('\n') + 1), {"S_ENDPGM", "RETURN", "S_BRANCH", "S_SETPC"});
    if (function_.line != 0 && (!lacks_start_ || function_.body_line != 0) && !looks_whole) {
      documents_.warning = fmt::format(
          "the file has no '...' after '{}', so it may be cut short and the figures too low", function_.name);
    }
    finish_function();
    if (documents_.warning.empty() && documents_.module.definition_count() > documents_.functions.size())
      documents_.warning = "the IR defines more functions than the file has MIR for, so it may be cut short";
    return std::move(documents_);
  }

 private:
  void add_key(std::string_view line, std::uint32_t number) {
    const bool in_body = section_ == &function_.body;
    std::string_view value = line;
    const std::string_view key = trim(take_until(value, ':'));
    const bool is_key = contains(line, ":") && key.find_first_not_of(key_characters) == std::string_view::npos;
    if (in_body && !is_key) throw LineError{number, std::string{unindented}};
    // After a scalar nothing may be indented, so more of the body would be lost.
    interruption_ = (in_body || interruption_ != 0) && is_scalar(value) ? number : 0;
    // YAML lets a list stand at the indentation of its key.
    if (line.starts_with("- ") && section_ != nullptr) {
      *section_ = through(*section_, line);
      return;
    }
    section_ = nullptr;
    if (key == "name") {
      if (function_.line != 0) throw LineError{number, "a second function needs a '---' line before it"};
      function_.name = yaml_scalar(value);
      function_.line = number;
    } else if (key == "noVRegs") {
      function_.no_virtual_registers = trim(value) == "true";
    } else if (key == "isSSA") {
      function_.says_ssa = trim(value) == "true";
    } else if (std::string_view* const section = section_of(key)) {
      section_ = section;
      *section_ = value;
    } else if (key == "body") {
      // It starts with the end of this line, so that its lines count from `body_line`.
      section_ = &function_.body;
      *section_ = line.substr(line.size());
      function_.body_line = number;
    }
  }

  std::string_view* section_of(std::string_view key) {
    if (key == "registers") return &function_.registers;
    if (key == "liveins") return &function_.live_ins;
    if (key == "frameInfo") return &function_.frame;
    if (key == "stack") return &function_.stack;
    return key == "machineFunctionInfo" ? &function_.info : nullptr;
  }

  void finish_function() {
    if (function_.line == 0 && function_.body_line != 0)
      throw LineError{function_.body_line, "this function has no name"};
    take_line(function_.body);
    // YAML needs no "---" after "...", but what stands there may also be a log.
    if (function_.line != 0 && (!lacks_start_ || function_.body_line != 0))
      documents_.functions.push_back(std::move(function_));
    if (documents_.functions.size() > limit::functions) refuse("more than {} functions", limit::functions);
    function_ = {};
    section_ = nullptr;
    interruption_ = 0;
  }

  Documents documents_;
  FunctionText function_;
  std::string_view* section_ = nullptr;
  // The line of a key with a scalar value that ended the body.
  std::uint32_t interruption_ = 0;
  bool in_module_ = false;
  bool has_module_ = false;
  bool lacks_start_ = false;
};

}  // namespace

Documents split_documents(std::string_view text) {
  Splitter splitter;
  std::uint32_t number = 0;
  Maybe<std::string_view> graph;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view start = rest;
    if (splitter.is_in_section() && rest.starts_with(' ')) skip_indented(rest, number);
    const std::string_view line = through(start, take_line(rest));
    if (line.starts_with("========== SCHEDULING DAG")) {
      const std::string_view before = trim({start_of(text), start_of(line)});
      text = {start_of(text), end_of(before) - (before.ends_with("\n---") ? 3 : 0)};
      graph = rest;
      break;
    }
    splitter.add_line(line, ++number);
  }
  Documents documents = splitter.finish();
  documents.text = text;
  documents.scheduler_graph = graph;
  if (const std::string_view triple = documents.module.triple();
      !triple.empty() && !triple.starts_with("amdgcn") && !triple.starts_with("amdgpu")) {
    refuse("this MIR is for {}, not for AMDGPU", triple);
  }
  if (!documents.functions.empty()) return documents;
  if (contains(text, "\ndefine ")) refuse("this is LLVM IR, not MIR; run llc -stop-before=machine-scheduler on it");
  refuse("no MIR function found; 'regbudget peak --help' shows how to make MIR");
}

}  // namespace regbudget::tool::mir
