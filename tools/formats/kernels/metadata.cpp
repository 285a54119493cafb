#include "formats/kernels/metadata.hpp"

#include <array>
#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

#include "formats/kernels/yaml.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::array<std::pair<std::string_view, MaybeNumber Kernel::*>, 12> figures{{
    {".vgpr_count", &Kernel::total_vgprs},
    {".agpr_count", &Kernel::agprs},
    {".sgpr_count", &Kernel::sgprs},
    {".group_segment_fixed_size", &Kernel::lds},
    {".private_segment_fixed_size", &Kernel::scratch},
    {".vgpr_spill_count", &Kernel::vgpr_spills},
    {".sgpr_spill_count", &Kernel::sgpr_spills},
    {".max_flat_workgroup_size", &Kernel::max_workgroup},
    {".wavefront_size", &Kernel::wave_size},
    {".uses_dynamic_stack", &Kernel::dynamic_stack},
    {".lds_size", &Kernel::lds},
    {".scratch_memory_size", &Kernel::scratch},
}};

// Takes events from either parser. No tree is built, since most of the data describes arguments.
class MetadataCollector {
 public:
  void open() {
    if (++depth_ > limit::nesting) refuse("the metadata is nested more than {} deep", limit::nesting);
    if (!in_kernel()) return;
    if (kernels_.size() == limit::kernels) refuse("more than {} kernels", limit::kernels);
    kernels_.emplace_back();
    names_kernel_ = names_symbol_ = false;
    figure_ = nullptr;
    if (is_pal()) kernels_.back().name = stage_;
    was_pal_ = is_pal();
  }

  void close() { --depth_; }

  // Nothing this deep is read.
  [[nodiscard]] bool is_in_arguments() const { return depth_ > std::max<std::size_t>(kernel_depth_, 3) + 1; }

  // The top map is depth 1, the list of kernels 2, and a kernel 3. For PAL, 3 is a pipeline, and 5 one of its stages.
  void key(std::string_view text) {
    if (depth_ == 1) {
      in_target_ = text == "amdhsa.target";
      in_pipelines_ = text == "amdpal.pipelines";
      kernel_depth_ = text == "amdhsa.kernels" ? 3 : 0;
    } else if (depth_ == 3 && in_pipelines_) {
      kernel_depth_ = text == ".hardware_stages" ? 5 : 0;
    } else if (depth_ == 4 && is_pal()) {
      stage_ = text;
    } else if (in_kernel()) {
      names_kernel_ = text == ".name";
      names_symbol_ = text == ".symbol" || (is_pal() && text.starts_with(".entry_point"));
      // Many keys are equally long, and the letter after the dot tells most of those apart.
      const auto* const known = std::ranges::find_if(figures, [&](const auto& figure) {
        return figure.first.size() == text.size() && figure.first[1] == text[1] && figure.first == text;
      });
      key_ = known == figures.end() ? "workgroup size" : known->first;
      figure_ = known == figures.end() ? nullptr : known->second;
      in_launch_size_ = text == ".reqd_workgroup_size" || text == ".threadgroup_dimensions";
    }
  }

  // In YAML a number is text too.
  void text(std::string_view value) {
    if (depth_ > kernel_depth_ + 1) return;
    if (depth_ == 1 && in_target_) target_ = target_id(value.substr(0, limit::target_id));
    if (wants_number()) {
      MaybeNumber parsed = parse_integer(value);
      if (figure_ == &Kernel::dynamic_stack) parsed = equal_folded(value, "true") || value == "1" ? 1U : 0U;
      if (!parsed)
        refuse("the metadata's {} is not a count; if it needs a macro, assemble the file and inspect the object", key_);
      number(*parsed);
    } else if (in_kernel() && names_kernel_) {
      if (kernels_.back().name.empty()) kernels_.back().name = value;
    } else if (in_kernel() && names_symbol_) {
      kernels_.back().name = value.substr(0, value.size() - (value.ends_with(".kd") ? 3 : 0));
    }
  }

  void number(std::uint64_t value) {
    if (!wants_number()) return;
    if (value > UINT32_MAX) refuse("the metadata's {} is not a count", key_);
    Kernel& kernel = kernels_.back();
    if (in_kernel()) {
      if (kernel.*figure_) refuse("a kernel in the metadata has {} twice; a line was lost or doubled", key_);
      kernel.*figure_ = static_cast<std::uint32_t>(value);
    } else {
      kernel.required_workgroup = saturate(value * kernel.required_workgroup.value_or(1));
    }
  }

  Kernels finish() {
    for (Kernel& kernel : kernels_) {
      if (kernel.name.empty()) refuse("a kernel in the metadata has no name");
      kernel.target = target_;
      // PAL leaves out what is 0.
      if (was_pal_ && !kernel.lds) kernel.lds = 0U;
    }
    return std::move(kernels_);
  }

 private:
  [[nodiscard]] bool is_pal() const { return kernel_depth_ == 5; }
  [[nodiscard]] bool in_kernel() const { return kernel_depth_ != 0 && depth_ == kernel_depth_; }
  [[nodiscard]] bool wants_number() const {
    if (kernels_.empty()) return false;
    return in_kernel() ? figure_ != nullptr : kernel_depth_ != 0 && depth_ == kernel_depth_ + 1 && in_launch_size_;
  }

  Kernels kernels_;
  std::string target_;
  std::string stage_;
  std::string_view key_;
  MaybeNumber Kernel::* figure_ = nullptr;
  std::size_t depth_ = 0;
  std::size_t kernel_depth_ = 0;
  bool in_target_ = false;
  bool in_pipelines_ = false;
  bool in_launch_size_ = false;
  bool names_kernel_ = false;
  bool names_symbol_ = false;
  bool was_pal_ = false;
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): msgpack picks these by name.
struct MsgpackVisitor : msgpack::null_visitor {
  MetadataCollector collector;
  bool in_key = false;

  template <class Action>
  static bool go_on(Action action) {
    action();
    return true;
  }

  bool start_map(std::uint32_t) {
    return go_on([&] { collector.open(); });
  }
  bool start_array(std::uint32_t) {
    return go_on([&] { collector.open(); });
  }
  bool end_map() {
    return go_on([&] { collector.close(); });
  }
  bool end_array() {
    return go_on([&] { collector.close(); });
  }
  bool start_map_key() {
    return go_on([&] { in_key = true; });
  }
  bool end_map_key() {
    return go_on([&] { in_key = false; });
  }
  bool visit_positive_integer(std::uint64_t value) {
    return go_on([&] { collector.number(value); });
  }
  bool visit_boolean(bool value) { return visit_positive_integer(value ? 1 : 0); }
  bool visit_negative_integer(std::int64_t) {
    return go_on([&] { collector.number(UINT64_MAX); });
  }
  bool visit_str(const char* text, std::uint32_t size) {
    return collector.is_in_arguments() ||
           go_on([&] { in_key ? collector.key({text, size}) : collector.text({text, size}); });
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace

bool is_metadata_key(std::string_view key) {
  return is_one_of(key, {".name", ".symbol"}) ||
         std::ranges::count(figures, key, [](const auto& figure) { return figure.first; }) != 0;
}

// This is half the time of reading a library, and the parser makes a call for each value unless it is flattened.
[[gnu::flatten]] Kernels read_msgpack_metadata(std::string_view bytes) {
  MsgpackVisitor visitor;
  if (!msgpack::parse(bytes.data(), bytes.size(), visitor)) refuse("the metadata is not valid MessagePack");
  return visitor.collector.finish();
}

Kernels read_yaml_metadata(std::string_view text) {
  MetadataCollector collector;
  read_yaml(text, [&](YamlEvent event, std::string_view scalar) {
    switch (event) {
      case YamlEvent::open: collector.open(); break;
      case YamlEvent::close: collector.close(); break;
      case YamlEvent::key: collector.key(scalar); break;
      case YamlEvent::value: collector.text(scalar); break;
    }
  });
  return collector.finish();
}

}  // namespace regbudget::tool
