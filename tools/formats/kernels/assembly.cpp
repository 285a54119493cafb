#include <map>
#include <utility>

#include "formats/isa/directives.hpp"
#include "formats/isa/document.hpp"
#include "formats/kernels/metadata.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/producer.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

using Symbols = std::map<std::string_view, std::string_view>;

// The directives of one .amdhsa_kernel, without their prefix.
class Directives {
 public:
  // A symbol that stands for a plain number is replaced at once, since it may be set again later.
  void add(std::string_view key, std::string_view value, const Symbols& symbols) {
    const auto symbol = symbols.find(value);
    values_[key] = symbol != symbols.end() && parse_integer(symbol->second) ? symbol->second : value;
  }

  [[nodiscard]] MaybeNumber number(std::string_view key) const { return parse_integer(text(key)); }
  [[nodiscard]] bool is_expression(std::string_view key) const { return !text(key).empty() && !number(key); }

  // For a kernel that calls functions a count is "max(expression, 1, N)", where N is the padding.
  [[nodiscard]] MaybeNumber padded(std::string_view key, MaybeNumber unpadded) const {
    const std::string_view value = text(key);
    if (!unpadded || !value.starts_with("max(")) return unpadded;
    return std::max(*unpadded, leading_number(trim(value.substr(value.rfind(',') + 1))).value_or(0));
  }

  bool listed = false;

 private:
  [[nodiscard]] std::string_view text(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::string_view{} : found->second;
  }

  std::map<std::string_view, std::string_view> values_;
};

void apply(const Directives& directives, Kernel& kernel) {
  const MaybeNumber vgprs = directives.number("next_free_vgpr");
  MaybeNumber sgprs;
  const Result<Target> target = find_target(
      kernel.target.substr(0, contains(kernel.target, ":") ? kernel.target.size() : kernel.target.find('+')));
  if (const MaybeNumber named = directives.number("next_free_sgpr"); named && target) {
    const SpecialSgprs special{directives.number("reserve_vcc") != 0U, directives.number("reserve_flat_scratch") != 0U};
    sgprs = with_special_sgprs(*target, Sgprs{*named}, special).value();
  }
  // Assembly that people write may have no metadata.
  if (!kernel.total_vgprs) kernel.total_vgprs = vgprs;
  if (!kernel.sgprs) kernel.sgprs = sgprs ? sgprs : directives.number("next_free_sgpr");
  for (const auto& [key, figure] :
       {std::pair{"group_segment_fixed_size", &kernel.lds}, {"private_segment_fixed_size", &kernel.scratch}}) {
    if (!directives.is_expression(key)) *figure = std::max(figure->value_or(0), directives.number(key).value_or(0));
  }
  if (const MaybeNumber grows = directives.number("uses_dynamic_stack"); grows && !kernel.dynamic_stack)
    kernel.dynamic_stack = grows;
  if (const MaybeNumber wave32 = directives.number("wavefront_size32")) kernel.wave_size = *wave32 != 0 ? 32U : 64U;
  if (const MaybeNumber wgp = directives.number("workgroup_processor_mode")) kernel.wgp_mode = *wgp != 0;
  if (!sgprs) sgprs = directives.padded("next_free_sgpr", kernel.sgprs);
  if (const MaybeNumber total = vgprs ? vgprs : directives.padded("next_free_vgpr", kernel.total_vgprs)) {
    kernel.allocation =
        Allocation{TotalVgprs{*total}, count_of<Sgprs>(sgprs), count_of<Vgprs>(directives.number("accum_offset"))};
  }
}

std::string_view unquoted(std::string_view text) { return consume(text, "\"") ? before_any(text, "\"") : text; }

// The assembler takes its comments out of the metadata before it reads the YAML.
std::string without_comments(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    std::size_t end = 0;
    for (char quote = 0; end < line.size() && (quote != 0 || (line[end] != ';' && line.substr(end, 2) != "//"));
         ++end) {
      if (line[end] == quote) {
        quote = 0;
      } else if (quote == 0 && (line[end] == '"' || line[end] == '\'')) {
        quote = line[end];
      }
    }
    const std::string_view kept = line.substr(0, end);
    plain.append(kept.substr(0, kept.find_last_not_of(" \t") + 1)) += '\n';
  }
  return plain;
}

std::size_t indentation(std::string_view line) { return line.find_first_not_of(' '); }

class AssemblyReader {
 public:
  Findings read(std::string_view text) {
    while (!text.empty()) {
      const std::string_view start = text;
      const std::string_view line = trim(take_line(text));
      if (line.starts_with('.')) {
        read_directive(line, text);
      } else if (line.starts_with("amdhsa.kernels:")) {
        text = read_notes(start);
      } else if (line.starts_with("; Kernel info:") && !descriptors_.empty()) {
        awaits_end_ = true;
      } else if (contains(line, "= ")) {
        symbols_[trim(before_any(line, "="))] = trim(before_any(after(line, "="), ";/"));
      } else if (line.ends_with("amdgpu_metadata") || line.ends_with("end_amdhsa_kernel")) {
        if (!starts_with_any(line, {";", "//", "#"}))
          found_.faults.push_back(fmt::format("a directive does not start its line: '{}'", line.substr(0, 80)));
      }
    }
    finish_file();
    return std::move(found_);
  }

 private:
  void read_directive(std::string_view line, std::string_view& text) {
    std::string_view directive = before_any(line, " \t;");
    const std::string_view rest = trim(line.substr(directive.size()));
    const std::string_view value = trim(before_any(rest.substr(0, rest.find("//")), ";"));
    if (directive == ".amdgcn_target") {
      // Several files may follow each other in one stream.
      finish_file();
      target_ = target_id(unquoted(rest).substr(0, limit::target_id));
    } else if (directive == ".ident" || directive == ".addrsig" || contains(rest, ".note.GNU-stack")) {
      if (directive == ".ident") rules_ = producer_rules(rest);
      if (directive == ".ident") dialect_ = std::min(dialect_, producer_dialect(rest));
      awaits_end_ = false;
    } else if (directive == ".asciz" && value == "\"triton\"") {
      // The producer in the debug information.
      dialect_ = Dialect::triton;
    } else if (contains(rest, "; -- Begin function")) {
      awaits_end_ = !target_.empty();
    } else if (directive == ".set" || directive == ".equ") {
      symbols_[trim(before_any(value, ","))] = trim(after(value, ","));
    } else if (directive == ".amdgpu_metadata") {
      read_metadata(text);
    } else if (directive == ".amdhsa_kernel") {
      open_descriptor(rest.starts_with('"') ? unquoted(rest) : value);
    } else if (directive == ".end_amdhsa_kernel" || directive == ".end_amdgpu_metadata") {
      if (std::exchange(open_, nullptr) == nullptr)
        found_.faults.push_back(fmt::format("{} has no start; a line was lost", directive));
    } else if (open_ != nullptr && consume(directive, ".amdhsa_")) {
      open_->add(directive, value, symbols_);
    }
  }

  void open_descriptor(std::string_view name) {
    if (open_ != nullptr) refuse("an .amdhsa_kernel has no .end_amdhsa_kernel; a line was lost");
    if (descriptors_.contains(name)) finish_file();
    if (descriptors_.size() >= limit::kernels) refuse("more than {} kernels", limit::kernels);
    open_ = &descriptors_[name];
    order_.push_back(name);
  }

  void read_metadata(std::string_view& text) {
    constexpr std::string_view closer = ".end_amdgpu_metadata";
    const std::size_t end = text.find(closer);
    if (end == std::string_view::npos) refuse("the metadata has no {}; the file is cut short", closer);
    for (Kernel& kernel :
         at_place("the metadata", [&] { return read_yaml_metadata(without_comments(text.substr(0, end))); }))
      listed_.push_back(std::move(kernel));
    text.remove_prefix(end + closer.size());
    awaits_end_ = false;
  }

  // The metadata as llvm-readelf prints it, with no directive around it. Returns what follows.
  std::string_view read_notes(std::string_view text) {
    std::string_view rest = text;
    const std::size_t margin = indentation(take_line(rest));
    for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
      const std::string_view line = take_line(ahead);
      const bool goes_on =
          trim(line).empty() || indentation(line) > margin || starts_with_any(trim(line), {"amdhsa.", "- "});
      if (!goes_on || trim(line).starts_with("amdhsa.kernels:")) break;
    }
    const std::string_view yaml = text.substr(0, text.size() - rest.size());
    found_.attempt([&] { found_.add({at_place("the metadata", [&] { return read_yaml_metadata(yaml); })}); });
    if (!contains(yaml, "amdhsa.version"))
      found_.faults.emplace_back("the metadata has no amdhsa.version; the file is cut short");
    return rest;
  }

  void finish_kernel(Kernel kernel) {
    if (kernel.target.empty()) kernel.target = target_;
    kernel.rules = rules_;
    kernel.dialect = dialect_;
    if (const auto found = descriptors_.find(kernel.name); found != descriptors_.end()) {
      Directives& directives = found->second;
      directives.listed = true;
      apply(directives, kernel);
      if (!kernel.total_vgprs || !kernel.lds) {
        found_.faults.push_back(fmt::format(
            "the figures of '{}' need macros or expressions; assemble the file and inspect the object", kernel.name));
        return;
      }
      if (directives.is_expression("next_free_vgpr") && !symbols_.contains(kernel.name + ".num_vgpr"))
        Findings::add_once(found_.notes, "a descriptor needs macros or expressions, so its metadata is taken on trust");
    }
    found_.add_kernel() = std::move(kernel);
  }

  void finish_file() {
    if (std::exchange(open_, nullptr) != nullptr)
      refuse("an .amdhsa_kernel has no .end_amdhsa_kernel; the file is cut short");
    if (std::exchange(awaits_end_, false))
      found_.faults.emplace_back("the end of the compiler's output is missing; the file is cut short");
    for (Kernel& kernel : std::exchange(listed_, {})) finish_kernel(std::move(kernel));
    for (const std::string_view name : std::exchange(order_, {})) {
      Kernel kernel;
      kernel.name = name;
      if (!descriptors_[name].listed) finish_kernel(std::move(kernel));
    }
    descriptors_.clear();
    rules_ = {};
    dialect_ = Dialect::none;
  }

  Findings found_;
  Kernels listed_;
  std::map<std::string_view, Directives> descriptors_;
  std::vector<std::string_view> order_;
  Symbols symbols_;
  Directives* open_ = nullptr;
  std::string target_;
  Maybe<Rules> rules_;
  Dialect dialect_ = Dialect::none;
  // A compiler wrote it, and has not yet written its last lines.
  bool awaits_end_ = false;
};

// Whether the descriptors and the metadata say what they seem to. Macros that only make code do not matter.
isa::Need need_of_figures(std::string_view text) {
  // A compiler's expressions are those of calls, which its metadata has worked out.
  if (contains(text, "; -- Begin function")) return isa::Need::none;
  std::uint32_t depth = 0;
  bool expands = false;
  bool includes = false;
  bool has_descriptor = false;
  bool has_metadata = false;
  bool has_expression = false;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (!line.starts_with('.')) continue;
    isa::Statement statement;
    statement.code = before_any(line, ";/");
    const std::string_view word = statement.word = isa::leading_name(line);
    if (isa::directive_of(statement) == isa::Directive::expanding) {
      expands = true;
      includes = includes || word == ".include";
      if (!word.starts_with(".inc")) ++depth;
    } else if (is_one_of(word, {".endif", ".endr", ".endm", ".endmacro"}) && depth > 0) {
      --depth;
    } else if (word == ".amdhsa_kernel" || word == ".amdgpu_metadata") {
      if (depth > 0) return isa::Need::required;
      (word == ".amdhsa_kernel" ? has_descriptor : has_metadata) = true;
    } else if (word.starts_with(".amdhsa_")) {
      has_expression =
          has_expression || !parse_integer(before_any(line.substr(word.size(), line.find("//") - word.size()), ";"));
    }
  }
  if ((includes && !has_descriptor) || (has_expression && expands)) return isa::Need::required;
  return has_expression || (includes && !has_metadata) ? isa::Need::helpful : isa::Need::none;
}

}  // namespace

Findings read_assembly(std::string_view text, const Expand& expand) {
  const bool may_hold_kernels =
      contains_any(text, {"amdgpu_metadata", "amdhsa_kernel", "amdhsa.kernels:", ".amdgcn_target"}) ||
      (contains(text, ".include") && contains(text, "s_endpgm") && !contains(text, "#include"));
  if (!may_hold_kernels) return {};
  const isa::Need need = expand ? need_of_figures(text) : isa::Need::none;
  if (need == isa::Need::none) return AssemblyReader{}.read(text);
  std::string expanded;
  try {
    expanded = expand(text);
  } catch (const BadInput&) {
    if (need == isa::Need::required) throw;
    // The metadata may do.
    Findings found = AssemblyReader{}.read(text);
    if (!found.faults.empty()) throw;
    return found;
  }
  return AssemblyReader{}.read(expanded);
}

}  // namespace regbudget::tool
