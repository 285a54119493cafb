#include "formats/kernels/yaml.hpp"

#include <yaml.h>

#include <memory>
#include <vector>

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {
namespace {

// What each open collection expects next.
enum class Expect : std::uint8_t { item, key, value };

void pass_on(const yaml_event_t& event, std::vector<Expect>& open,
             const std::function<void(YamlEvent, std::string_view)>& visit) {
  if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
    open.pop_back();
    visit(YamlEvent::close, {});
    return;
  }
  const bool opens = event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
  if (!opens && event.type != YAML_SCALAR_EVENT && event.type != YAML_ALIAS_EVENT) return;
  const bool is_key = open.back() == Expect::key;
  if (open.back() != Expect::item) open.back() = is_key ? Expect::value : Expect::key;
  if (opens) {
    if (open.size() > limit::nesting) refuse("the YAML is nested more than {} deep", limit::nesting);
    visit(YamlEvent::open, {});
    open.push_back(event.type == YAML_MAPPING_START_EVENT ? Expect::key : Expect::item);
  } else if (event.type == YAML_SCALAR_EVENT) {
    visit(is_key ? YamlEvent::key : YamlEvent::value,
          {reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length});
  }
}

}  // namespace

void read_yaml(std::string_view text, const std::function<void(YamlEvent, std::string_view)>& visit) {
  if (text.empty()) return;
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc{};
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner{&parser, yaml_parser_delete};
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  std::vector<Expect> open{Expect::item};
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      refuse("not valid YAML at its line {}: {}", parser.problem_mark.line + 1,
             parser.problem != nullptr ? parser.problem : "");
    }
    const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> event_owner{&event, yaml_event_delete};
    if (event.type == YAML_STREAM_END_EVENT) return;
    pass_on(event, open, visit);
  }
}

}  // namespace regbudget::tool
