#include "render/json.hpp"

#include <algorithm>
#include <utility>

#include "support/parallel.hpp"

namespace regbudget::tool {

std::string json_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

void JsonStream::add(std::string_view json) {
  if (std::exchange(needs_comma_, true)) buffer_.push_back(',');
  buffer_.append(json);
}

void JsonStream::add_quoted(std::string_view plain) {
  add("\"");
  buffer_.append(plain);
  buffer_.push_back('"');
}

JsonStream& JsonStream::key(std::string_view name) {
  add_quoted(name);
  buffer_.push_back(':');
  needs_comma_ = false;
  return *this;
}

void JsonStream::members(const Json& tree) {
  for (const auto& member : tree.items()) key(member.key()).add(json_line(member.value()));
}

void JsonStream::value(std::uint64_t number) {
  const fmt::format_int digits{number};
  add({digits.data(), digits.size()});
}

void JsonStream::value(std::string_view text) {
  unsigned needs_escape = 0;
  for (const char c : text) needs_escape |= c < ' ' || c > '~' || c == '"' || c == '\\' ? 1U : 0U;
  needs_escape == 0 ? add_quoted(text) : add(json_line(text));
}

void write_document(Json document, const Sink& sink) {
  document["format"] = json_format;
  sink(document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n");
}

void JsonStream::long_list(const LongList& items, const Sink& sink) {
  // Items are written in batches, so that memory does not grow with the list.
  constexpr std::size_t batch_size = 2048;
  std::vector<JsonStream> batch(std::min(items.count, batch_size));
  key(items.key).list([&] {
    for (std::size_t first = 0; first < items.count; first += batch_size) {
      const auto lines = std::span{batch}.first(std::min(batch_size, items.count - first));
      parallel_for(lines.size(), [&](std::size_t i) {
        lines[i].buffer_.clear();
        lines[i].buffer_.push_back('\n');
        lines[i].needs_comma_ = false;
        items.write_item(first + i, lines[i]);
      });
      for (const JsonStream& line : lines) add(line.text());
      sink(text());
      buffer_.clear();
    }
    buffer_.push_back('\n');
  });
}

void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink) {
  head["format"] = json_format;
  JsonStream out;
  out.object([&] {
    out.members(head);
    for (const LongList& list : lists) out.long_list(list, sink);
  });
  out.buffer_.push_back('\n');
  sink(out.text());
}

}  // namespace regbudget::tool
