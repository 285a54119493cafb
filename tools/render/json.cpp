#include "render/json.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace regbudget::tool {

std::string json_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

// The writer escapes letter by letter, which takes most of the time of a long list.
void JsonStream::plain_text(std::string_view text) {
  writer_.RawValue("\"", 1, rapidjson::kStringType);
  *std::ranges::copy(text, buffer_.Push(text.size() + 1)).out = '"';
}

JsonStream& JsonStream::key(std::string_view name) {
  plain_text(name);
  return *this;
}

void JsonStream::members(const Json& tree) {
  for (const auto& member : tree.items()) {
    const std::string content = json_line(member.value());
    key(member.key()).writer_.RawValue(content.data(), content.size(), rapidjson::kObjectType);
  }
}

void JsonStream::value(std::string_view text) {
  unsigned needs_escape = 0;
  for (const char c : text) needs_escape |= c < ' ' || c > '~' || c == '"' || c == '\\' ? 1U : 0U;
  if (needs_escape == 0) {
    plain_text(text);
  } else {
    const std::string escaped = json_line(text);
    writer_.RawValue(escaped.data(), escaped.size(), rapidjson::kStringType);
  }
}

void write_document(Json document, const Sink& sink) {
  document["format"] = json_format;
  sink(document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n");
}

void JsonStream::long_list(const LongList& list, const Sink& sink) {
  // Items are written in batches, so that memory does not grow with the list.
  constexpr std::size_t batch_size = 2048;
  std::vector<JsonStream> batch(std::min(list.count, batch_size));
  key(list.key).writer_.StartArray();
  for (std::size_t first = 0; first < list.count; first += batch_size) {
    const auto items = std::span{batch}.first(std::min(batch_size, list.count - first));
    parallel_for(items.size(), [&](std::size_t i) {
      items[i].buffer_.Clear();
      items[i].buffer_.Put('\n');
      items[i].writer_.Reset(items[i].buffer_);
      list.write_item(first + i, items[i]);
    });
    for (const JsonStream& item : items)
      writer_.RawValue(item.text().data(), item.text().size(), rapidjson::kObjectType);
    sink(text());
    buffer_.Clear();
  }
  buffer_.Put('\n');
  writer_.EndArray();
}

void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink) {
  head["format"] = json_format;
  JsonStream out;
  out.object([&] {
    out.members(head);
    for (const LongList& list : lists) out.long_list(list, sink);
  });
  out.buffer_.Put('\n');
  sink(out.text());
}

}  // namespace regbudget::tool
