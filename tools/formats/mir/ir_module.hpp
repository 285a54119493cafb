// The LLVM IR at the head of a MIR file, as far as attributes, blocks and source lines go.
#pragma once

#include <map>
#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/gpu.hpp>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/edits.hpp"

namespace regbudget::tool::mir {

struct IrBlock {
  // Empty for an entry without a label.
  std::string name;
  std::vector<std::string> successors;
};

class IrModule {
 public:
  // Takes note of one line. Its text must outlive the module.
  void add_line(std::string_view whole);

  [[nodiscard]] std::string_view triple() const { return triple_; }
  [[nodiscard]] Maybe<Rules> rules() const { return rules_; }

  [[nodiscard]] std::size_t definition_count() const { return definitions_.size(); }

  // The string attributes of a function.
  [[nodiscard]] std::map<std::string_view, std::string_view> attributes(const std::string& function) const;
  [[nodiscard]] bool defines(const std::string& function) const { return definitions_.contains(function); }
  // The edits that give a function of the module a string attribute. It goes into a new group after the function's
  // others, which overrides them, and leaves alone whoever shares them. `serial` must differ from call to call.
  [[nodiscard]] std::vector<Edit> set_attribute(const std::string& function, std::string_view key,
                                                std::string_view value, std::size_t serial,
                                                std::string_view line_end) const;
  // True for a graphics shader, whose workgroup is one wave by default.
  [[nodiscard]] bool is_graphics(const std::string& function) const;
  [[nodiscard]] bool is_kernel(const std::string& function) const;
  [[nodiscard]] bool is_pixel_shader(const std::string& function) const;
  [[nodiscard]] bool uses_named_barrier(const std::string& function) const;
  // If the kernel names LDS whose size the launch gives, the edit that declares LLVM's own variable for that.
  [[nodiscard]] Maybe<Edit> declare_dynamic_lds(const std::string& kernel, std::string_view line_end) const;
  // Empty if the module lacks the function.
  [[nodiscard]] std::vector<IrBlock> blocks(const std::string& function) const;

  // The text of the metadata node that `reference` names or is; or empty.
  [[nodiscard]] std::string_view node(std::string_view reference) const;

 private:
  struct Definition {
    std::string_view header;
    std::string_view text;
    std::string_view indent;
  };

  [[nodiscard]] Definition definition(const std::string& function) const;

  [[nodiscard]] bool names_any(const std::string& function, const std::set<std::string>& variables) const;

  std::string_view triple_;
  std::set<std::string> dynamic_lds_;
  std::set<std::string> named_barriers_;
  Maybe<Rules> rules_;
  std::unordered_map<std::string, Definition> definitions_;
  Definition* open_ = nullptr;
  std::unordered_map<std::uint32_t, std::string_view> attribute_groups_;
  std::uint64_t unused_group_ = 0;
  std::unordered_map<std::uint32_t, std::string_view> nodes_;
};

// Removes and returns an IR name, bare or in quotes, without its sigil.
std::string take_ir_name(std::string_view& text);

}  // namespace regbudget::tool::mir
