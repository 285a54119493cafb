#include "formats/kernels/metadata.hpp"

#include <yaml.h>

#include <array>
#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>

#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::array<std::pair<std::string_view, Figure Kernel::*>, 9> figures{{
    {".vgpr_count", &Kernel::total_vgprs},
    {".agpr_count", &Kernel::agprs},
    {".sgpr_count", &Kernel::sgprs},
    {".group_segment_fixed_size", &Kernel::lds},
    {".private_segment_fixed_size", &Kernel::scratch},
    {".vgpr_spill_count", &Kernel::vgpr_spills},
    {".sgpr_spill_count", &Kernel::sgpr_spills},
    {".max_flat_workgroup_size", &Kernel::max_workgroup},
    {".wavefront_size", &Kernel::wave_size},
}};

// Takes events from either parser. No tree is built, since most of the data describes arguments.
class MetadataCollector {
 public:
  void open() {
    if (++depth_ > limit::nesting) refuse("the metadata is nested more than {} deep", limit::nesting);
    if (!in_kernel()) return;
    if (kernels_.size() == limit::kernels) refuse("more than {} kernels", limit::kernels);
    kernels_.emplace_back();
    key_.clear();
  }

  void close() { --depth_; }

  // The top map is depth 1, the list of kernels 2, and a kernel 3.

  void key(std::string_view text) {
    if (depth_ == 1) {
      top_key_ = text;
      in_kernels_ = text == "amdhsa.kernels";
    } else if (depth_ == 3) {
      key_ = text;
      in_launch_size_ = in_kernels_ && text == ".reqd_workgroup_size";
    }
  }

  // In YAML a number is text too.
  void text(std::string_view value) {
    if (depth_ == 1 && top_key_ == "amdhsa.target") target_ = target_id(value.substr(0, limit::target_id));
    if (in_kernel() && key_ == ".name") {
      if (kernels_.back().name.empty()) kernels_.back().name = value;
    } else if (in_kernel() && key_ == ".symbol") {
      kernels_.back().name = value.substr(0, value.size() - (value.ends_with(".kd") ? 3 : 0));
    } else if (wants_number()) {
      const Figure parsed = parse_integer(value);
      number(parsed ? *parsed : UINT64_MAX);
    }
  }

  void number(std::uint64_t value) {
    if (!wants_number()) return;
    if (value > UINT32_MAX) refuse("the metadata's {} is not a count", key_);
    Kernel& kernel = kernels_.back();
    if (in_kernel()) {
      kernel.*figure() = static_cast<std::uint32_t>(value);
    } else {
      kernel.required_workgroup = saturate(value * kernel.required_workgroup.value_or(1));
    }
  }

  Kernels finish() {
    for (Kernel& kernel : kernels_) {
      if (kernel.name.empty()) refuse("a kernel in the metadata has no name");
      kernel.target = target_;
    }
    return std::move(kernels_);
  }

 private:
  [[nodiscard]] bool in_kernel() const { return depth_ == 3 && in_kernels_; }
  [[nodiscard]] bool wants_number() const {
    return in_kernel() ? figure() != nullptr : depth_ == 4 && in_kernels_ && in_launch_size_;
  }

  [[nodiscard]] Figure Kernel::* figure() const {
    for (const auto& [key, member] : figures) {
      if (key == key_) return member;
    }
    return nullptr;
  }

  Kernels kernels_;
  std::string target_;
  std::string top_key_;
  std::string key_;
  std::size_t depth_ = 0;
  bool in_kernels_ = false;
  bool in_launch_size_ = false;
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
  bool visit_negative_integer(std::int64_t) {
    return go_on([&] { collector.number(UINT64_MAX); });
  }
  bool visit_str(const char* text, std::uint32_t size) {
    return go_on([&] { in_key ? collector.key({text, size}) : collector.text({text, size}); });
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

// What each open YAML collection expects next.
enum class Expect : std::uint8_t { item, key, value };

void collect(const yaml_event_t& event, std::vector<Expect>& open, MetadataCollector& collector) {
  if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
    open.pop_back();
    collector.close();
    return;
  }
  const bool opens = event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
  if (!opens && event.type != YAML_SCALAR_EVENT && event.type != YAML_ALIAS_EVENT) return;
  const bool is_key = open.back() == Expect::key;
  if (open.back() != Expect::item) open.back() = is_key ? Expect::value : Expect::key;
  if (opens) {
    collector.open();
    open.push_back(event.type == YAML_MAPPING_START_EVENT ? Expect::key : Expect::item);
  } else if (event.type == YAML_SCALAR_EVENT) {
    const std::string_view text{reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length};
    is_key ? collector.key(text) : collector.text(text);
  }
}

}  // namespace

Kernels read_msgpack_metadata(std::string_view bytes) {
  MsgpackVisitor visitor;
  if (!msgpack::parse(bytes.data(), bytes.size(), visitor)) refuse("the metadata is not valid MessagePack");
  return visitor.collector.finish();
}

Kernels read_yaml_metadata(std::string_view text) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc{};
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner{&parser, yaml_parser_delete};
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  MetadataCollector collector;
  std::vector<Expect> open{Expect::item};
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      refuse("the metadata is not valid YAML at its line {}: {}", parser.problem_mark.line + 1,
             parser.problem != nullptr ? parser.problem : "");
    }
    const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> event_owner{&event, yaml_event_delete};
    if (event.type == YAML_STREAM_END_EVENT) return collector.finish();
    collect(event, open, collector);
  }
}

}  // namespace regbudget::tool
