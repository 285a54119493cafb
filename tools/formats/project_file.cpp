#include "formats/project_file.hpp"

#include <toml++/toml.h>

#include <filesystem>

#include "support/bad_input.hpp"
#include "support/input_file.hpp"
#include "support/input_limits.hpp"
#include "support/phrases.hpp"
#include "support/text.hpp"
#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

[[noreturn]] void refuse_node(const toml::node& node, const std::string& why) {
  throw LineError{node.source().begin.line, why};
}

template <class Field>
Field toml_field(const toml::node& node) {
  if constexpr (std::is_same_v<Field, bool>) {
    if (!node.is_boolean()) refuse("expected true or false");
    return node.value_or(false);
  } else {
    if (!node.is_integer() && !node.is_string()) refuse("expected a whole number");
    const std::string text =
        node.is_string() ? node.value_or(std::string{}) : std::to_string(node.value_or(std::int64_t{}));
    if constexpr (std::is_integral_v<Field>) {
      return parse_number(text);
    } else {
      return parse_field<Field>(text);
    }
  }
}

// A key is a flag, so it is also taken as one types that: with hyphens, and in any letter case.
class TomlTable {
 public:
  explicit TomlTable(const toml::node& node) {
    if (!node.is_table()) refuse_node(node, "expected a table");
    for (const auto& [key, value] : *node.as_table()) {
      std::string plain = lowered(key.str());
      std::ranges::replace(plain, '-', '_');
      if (!left_.try_emplace(plain, &value).second)
        refuse_node(value, fmt::format("'{}' is given twice", printable(plain)));
    }
  }

  // Null if it has no such key.
  const toml::node* take(const std::string& key) {
    known_.push_back(key);
    const auto found = left_.extract(key);
    return found ? found.mapped() : nullptr;
  }

  template <class Field>
  void read(const std::string& key, Maybe<Field>& out) {
    const toml::node* node = take(key);
    try {
      if (node != nullptr) out = toml_field<Field>(*node);
      if constexpr (std::is_same_v<Field, Range<Threads>>)
        require_valid(validate(gfx900, Usage{.workgroup = out.value_or(any_workgroup)}));
    } catch (const BadInput& error) {
      refuse_node(*node, fmt::format("{}: {}", key, error.what()));
    }
  }

  // A rule that went unread would be a wrong pass.
  void finish() const {
    if (left_.empty()) return;
    const auto& [key, node] = *left_.begin();
    refuse_node(*node, fmt::format("unknown key '{}'; here there are {}", printable(key), listed(known_)));
  }

 private:
  std::map<std::string, const toml::node*> left_;
  std::vector<std::string> known_;
};

KernelSettings read_settings(TomlTable table) {
  KernelSettings settings;
  each_setting([&](const char* key, auto member) { table.read(key, settings.*member); });
  table.finish();
  return settings;
}

Tolerance read_tolerance(TomlTable table) {
  Maybe<Vgprs> vgpr_spills;
  Maybe<Sgprs> sgpr_spills;
  Maybe<Bytes> scratch;
  table.read("vgpr_spills", vgpr_spills);
  table.read("sgpr_spills", sgpr_spills);
  table.read("scratch", scratch);
  table.finish();
  return {vgpr_spills.value_or({}), sgpr_spills.value_or({}), scratch.value_or({})};
}

Project::Entry read_project_entry(const toml::node& node) {
  TomlTable table{node};
  const toml::node* name = table.take("name");
  const KernelSettings settings = read_settings(table);
  if (name == nullptr || !name->is_string())
    refuse_node(name == nullptr ? node : *name, "a kernel needs a name in quotes, which may have * and ?");
  return {name->value_or(std::string{}), name->source().begin.line, settings};
}

toml::table parse_toml(std::string_view text) {
  if (text.size() > limit::project_file) refuse("it is larger than {} KiB", limit::project_file / 1024);
  // toml++ recurses once for each part of a dotted key.
  if (std::ranges::count(text, '.') > std::ptrdiff_t{limit::project_dots})
    refuse("it has more than {} dots", limit::project_dots);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw LineError{error.source().begin.line, printable(error.description())};
  }
}

}  // namespace

Project read_project(const std::string& path) {
  return at_place(path, [&] {
    const toml::table document = parse_toml(InputFile{path}.text());
    TomlTable root{document};
    Project project{path};
    if (const toml::node* rules = root.take("check")) project.common = read_settings(TomlTable{*rules});
    if (const toml::node* tolerance = root.take("tolerance")) project.tolerance = read_tolerance(TomlTable{*tolerance});
    if (const toml::node* kernels = root.take("kernel")) {
      if (!kernels->is_array()) refuse_node(*kernels, "begin each kernel's settings with [[kernel]]");
      for (const toml::node& entry : *kernels->as_array()) project.entries.push_back(read_project_entry(entry));
    }
    root.finish();
    return project;
  });
}

Project find_project() {
  namespace fs = std::filesystem;
  std::error_code absent;
  fs::path file = "regbudget.toml";
  for (fs::path folder = fs::current_path(absent);; folder = folder.parent_path(), file = ".." / file) {
    if (fs::exists(fs::symlink_status(file, absent))) return read_project(file.string());
    if (!folder.has_relative_path()) return {};
  }
}

}  // namespace regbudget::tool
