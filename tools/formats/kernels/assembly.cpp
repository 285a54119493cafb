#include <map>

#include "formats/kernels/metadata.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/producer.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// The directives of one .amdhsa_kernel, without their prefix.
class Directives {
 public:
  void add(std::string_view key, std::string_view value) { values_[key] = value; }

  [[nodiscard]] Figure number(std::string_view key) const { return parse_integer(text(key)); }

  // For a kernel that calls functions a count is "max(expression, 1, N)", where N is the padding.
  [[nodiscard]] Figure padded(std::string_view key, Figure unpadded) const {
    const std::string_view value = text(key);
    if (!unpadded || !value.starts_with("max(")) return unpadded;
    return std::max(*unpadded, leading_number(trim(value.substr(value.rfind(',') + 1))).value_or(0));
  }

 private:
  [[nodiscard]] std::string_view text(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::string_view{} : found->second;
  }

  std::map<std::string_view, std::string_view> values_;
};

void apply(const Directives& directives, Kernel& kernel) {
  const Figure vgprs = directives.number("next_free_vgpr");
  Figure sgprs;
  const Result<Target> target = find_target(kernel.target);
  if (const Figure named = directives.number("next_free_sgpr"); named && target) {
    const SpecialSgprs special{directives.number("reserve_vcc") != 0U, directives.number("reserve_flat_scratch") != 0U};
    sgprs = with_special_sgprs(*target, Sgprs{*named}, special).value();
  }
  // Assembly that people write may have no metadata.
  if (!kernel.total_vgprs) kernel.total_vgprs = vgprs;
  if (!kernel.sgprs) kernel.sgprs = sgprs;
  if (!kernel.lds) kernel.lds = directives.number("group_segment_fixed_size");
  if (!kernel.scratch) kernel.scratch = directives.number("private_segment_fixed_size");
  if (const Figure wave32 = directives.number("wavefront_size32")) kernel.wave_size = *wave32 != 0 ? 32U : 64U;
  if (const Figure wgp = directives.number("workgroup_processor_mode")) kernel.wgp_mode = *wgp != 0;
  if (!sgprs) sgprs = directives.padded("next_free_sgpr", kernel.sgprs);
  if (const Figure total = vgprs ? vgprs : directives.padded("next_free_vgpr", kernel.total_vgprs)) {
    kernel.allocation = Allocation{TotalVgprs{*total}, sgprs ? Maybe<Sgprs>{Sgprs{*sgprs}} : Maybe<Sgprs>{}};
  }
}

std::string_view unquoted(std::string_view text) { return consume(text, "\"") ? before_any(text, "\"") : text; }

class AssemblyReader {
 public:
  Kernels read(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = trim(take_line(text));
      if (line == "; Kernel info:") compiled_ = !descriptors_.empty();
      if (!line.starts_with('.')) continue;
      std::string_view directive = before_any(line, " \t;");
      const std::string_view rest = trim(line.substr(directive.size()));
      const std::string_view value = trim(before_any(rest.substr(0, rest.find("//")), ";"));
      if (directive == ".amdgcn_target") {
        // Several files may follow each other in one stream.
        finish_file();
        target_ = target_id(unquoted(rest).substr(0, limit::target_id));
      } else if (directive == ".ident") {
        rules_ = producer_rules(rest);
      } else if (directive == ".amdgpu_metadata") {
        read_metadata(text);
      } else if (directive == ".amdhsa_kernel") {
        if (kernels_.size() + descriptors_.size() >= limit::kernels) refuse("more than {} kernels", limit::kernels);
        open_ = &descriptors_[rest.starts_with('"') ? unquoted(rest) : value];
      } else if (directive == ".end_amdhsa_kernel") {
        open_ = nullptr;
      } else if (open_ != nullptr && consume(directive, ".amdhsa_")) {
        open_->add(directive, value);
      }
    }
    finish_file();
    return std::move(kernels_);
  }

 private:
  void read_metadata(std::string_view& text) {
    const std::size_t end = text.find(".end_amdgpu_metadata");
    if (end == std::string_view::npos) refuse("the metadata has no .end_amdgpu_metadata; the file is cut short");
    const std::string_view yaml = text.substr(0, text.rfind('\n', end) + 1).substr(0, end);
    for (Kernel& kernel : read_yaml_metadata(yaml)) listed_.push_back(std::move(kernel));
    text.remove_prefix(end);
  }

  void finish_file() {
    if (open_ != nullptr) refuse("an .amdhsa_kernel has no .end_amdhsa_kernel; the file is cut short");
    if (listed_.empty() && compiled_) refuse("the compiler's metadata is missing; the file is cut short");
    if (listed_.empty()) {
      for (const auto& [name, directives] : descriptors_) listed_.emplace_back().name = name;
    }
    for (Kernel& kernel : listed_) {
      if (kernel.target.empty()) kernel.target = target_;
      kernel.rules = rules_;
      if (const auto found = descriptors_.find(kernel.name); found != descriptors_.end()) apply(found->second, kernel);
      kernels_.push_back(std::move(kernel));
    }
    listed_.clear();
    descriptors_.clear();
    rules_ = {};
    compiled_ = false;
  }

  Kernels kernels_;
  Kernels listed_;
  std::map<std::string_view, Directives> descriptors_;
  Directives* open_ = nullptr;
  std::string target_;
  Maybe<Rules> rules_;
  // A compiler wrote it, and so metadata must follow.
  bool compiled_ = false;
};

}  // namespace

Kernels read_assembly(std::string_view text) { return AssemblyReader{}.read(text); }

}  // namespace regbudget::tool
