#include "formats/mir/ir_module.hpp"

#include <fmt/format.h>

#include "formats/producer.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {
namespace {

void read_string_attributes(std::string_view text, std::map<std::string_view, std::string_view>& attributes) {
  for (text = after(text, "\""); !text.empty(); text = after(text, "\"")) {
    const std::string_view key = take_until(text, '"');
    attributes[key] = consume(text, "=\"") ? take_until(text, '"') : "";
  }
}

// Removes and returns a word of a function's header, with whatever it has in quotes or parentheses.
std::string_view take_header_word(std::string_view& text) {
  text = trim(text);
  std::size_t size = 0;
  bool quoted = false;
  for (int depth = 0; size < text.size(); ++size) {
    const char c = text[size];
    quoted = quoted != (c == '"');
    if (quoted) continue;
    if (depth == 0 && contains(" \t\r\n{;", text.substr(size, 1))) break;
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
  }
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

// The word of a definition after which one more attribute group may stand, and would be the last.
std::string_view word_before_new_group(std::string_view definition) {
  std::string_view rest = after(definition, "@");
  std::string_view last = take_header_word(rest);
  for (std::string_view word; !(word = take_header_word(rest)).empty();) {
    if (word.starts_with('(') || word.starts_with('#') || word.ends_with("unnamed_addr") ||
        word.starts_with("addrspace("))
      last = word;
  }
  return last;
}

}  // namespace

std::string take_ir_name(std::string_view& text) {
  if (!consume(text, "\"")) {
    const std::string_view name = before_any(text, " \t\r\n(),:;]");
    text.remove_prefix(name.size());
    return std::string{name};
  }
  std::string name;
  for (std::string_view quoted = take_until(text, '"'); !quoted.empty();) {
    name += take_until(quoted, '\\');
    const std::string_view digits = quoted.substr(0, 2);
    unsigned char code = 0;
    if (digits.size() == 2 && std::from_chars(start_of(digits), end_of(digits), code, 16).ptr == end_of(digits)) {
      name += static_cast<char>(code);
      quoted.remove_prefix(2);
    }
  }
  return name;
}

void IrModule::add_line(std::string_view whole) {
  std::string_view line = trim(whole);
  if (line.empty()) return;
  if (open_ != nullptr) {
    open_->text = through(open_->text, line);
    if (line == "}" || line.starts_with("} ")) open_ = nullptr;
  } else if (consume(line, "!")) {
    if (const Maybe<std::uint32_t> id = take_number(line)) nodes_[*id] = line;
    if (line.starts_with(" = !{!\"")) note_producer(line, rules_);
  } else if (line.starts_with("define ")) {
    std::string_view rest = after(line, "@");
    Definition& definition = definitions_[take_ir_name(rest)] = {line, line, {start_of(whole), start_of(line)}};
    if (!trim(line.substr(0, line.rfind(" ;"))).ends_with('}')) open_ = &definition;
  } else if (consume(line, "attributes #")) {
    if (const Maybe<std::uint32_t> id = take_number(line)) {
      attribute_groups_[*id] = line;
      unused_group_ = std::max(unused_group_, std::uint64_t{*id} + 1);
    }
  } else if (consume(line, "@")) {
    const std::string name = take_ir_name(line);
    if (line.starts_with(" = external") && contains(line, "addrspace(3) global [0 x")) dynamic_lds_.insert(name);
    if (contains(line, "amdgcn.named.barrier")) named_barriers_.insert(name);
  } else if (consume(line, "target triple")) {
    triple_ = before_any(after(line, "\""), "\"");
  }
}

IrModule::Definition IrModule::definition(const std::string& function) const {
  const auto found = definitions_.find(function);
  return found == definitions_.end() ? Definition{} : found->second;
}

std::map<std::string_view, std::string_view> IrModule::attributes(const std::string& function) const {
  std::map<std::string_view, std::string_view> attributes;
  std::string_view header = after(definition(function).header, "@");
  take_ir_name(header);
  read_string_attributes(header, attributes);
  for (header = after(header, " #"); !header.empty(); header = after(header, " #")) {
    const auto group = attribute_groups_.find(leading_number(header).value_or(UINT32_MAX));
    if (group != attribute_groups_.end()) read_string_attributes(group->second, attributes);
  }
  return attributes;
}

std::vector<Edit> IrModule::set_attribute(const std::string& function, std::string_view key, std::string_view value,
                                          std::size_t serial, std::string_view line_end) const {
  const Definition& found = definitions_.at(function);
  const std::uint64_t group = unused_group_ + serial;
  const std::string_view word = word_before_new_group(found.text);
  return {{found.header.substr(0, 0),
           fmt::format(R"(attributes #{} = {{ "{}"="{}" }}{}{})", group, key, value, line_end, found.indent)},
          {word.substr(word.size()), fmt::format(" #{}", group)}};
}

bool IrModule::is_graphics(const std::string& function) const {
  const std::string_view stage = after(before_any(definition(function).header, "@"), " amdgpu_").substr(0, 3);
  return stage.ends_with("s ") && stage != "cs ";
}

bool IrModule::is_kernel(const std::string& function) const {
  return contains(before_any(definition(function).header, "@"), " amdgpu_kernel ");
}

bool IrModule::is_pixel_shader(const std::string& function) const {
  return contains(before_any(definition(function).header, "@"), " amdgpu_ps ");
}

bool IrModule::names_any(const std::string& function, const std::set<std::string>& variables) const {
  if (variables.empty()) return false;
  for (std::string_view rest = after(definition(function).text, "@"); !rest.empty(); rest = after(rest, "@")) {
    if (variables.contains(take_ir_name(rest))) return true;
  }
  return false;
}

bool IrModule::uses_named_barrier(const std::string& function) const { return names_any(function, named_barriers_); }

Maybe<Edit> IrModule::declare_dynamic_lds(const std::string& kernel, std::string_view line_end) const {
  if (!names_any(kernel, dynamic_lds_) || dynamic_lds_.contains("llvm.amdgcn." + kernel + ".dynlds")) return {};
  const Definition found = definition(kernel);
  std::string_view name = after(found.header, "@");
  name = consume(name, "\"") ? before_any(name, "\"") : before_any(name, "(");
  return Edit{found.header.substr(0, 0),
              fmt::format(R"(@"llvm.amdgcn.{}.dynlds" = external addrspace(3) global [0 x i8]{}{})", name, line_end,
                          found.indent)};
}

std::vector<IrBlock> IrModule::blocks(const std::string& function) const {
  std::vector<IrBlock> blocks;
  std::string_view text = definition(function).text;
  take_line(text);
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with(';') || line.starts_with('}')) continue;
    std::string_view rest = line;
    if (std::string label = take_ir_name(rest); rest.starts_with(':')) {
      blocks.push_back({std::move(label), {}});
    } else if (blocks.empty()) {
      blocks.emplace_back();
    }
    for (rest = after(line, "label %"); !rest.empty(); rest = after(rest, "label %"))
      blocks.back().successors.push_back(take_ir_name(rest));
  }
  return blocks;
}

std::string_view IrModule::node(std::string_view reference) const {
  if (reference.starts_with("!DI")) return reference;
  if (!consume(reference, "!")) return {};
  const auto found = nodes_.find(leading_number(reference).value_or(UINT32_MAX));
  return found == nodes_.end() ? std::string_view{} : found->second;
}

}  // namespace regbudget::tool::mir
