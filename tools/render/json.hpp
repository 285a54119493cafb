// What all JSON output is written with. It is ASCII, so that no name in it can drive a terminal, and invalid UTF-8
// becomes U+FFFD.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <span>

#include "formats/json.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string json_line(const Json& json);
Json advice_json(const Target& target, std::span<const Advice> advice);

class JsonStream;

// A list that is written one item a line. Several threads may call `write_item` at once.
struct LongList {
  std::string_view key;
  std::size_t count;
  std::function<void(std::size_t, JsonStream&)> write_item;
};

// Writes JSON without building a tree, which for a long list would take longer than reading the file.
class JsonStream {
 public:
  JsonStream() : writer_(buffer_) {}

  template <class Fill>
  void object(Fill fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
  }

  template <class Items, class Write>
  void list(const Items& items, Write write) {
    writer_.StartArray();
    for (const auto& item : items) write(item);
    writer_.EndArray();
  }

  // `name` must need no escapes.
  JsonStream& key(std::string_view name);

  template <class T>
  void member(std::string_view name, const T& content) {
    key(name).value(content);
  }

  template <class T, class Fill>
  void object_or_null(std::string_view name, const Maybe<T>& content, Fill fill) {
    content ? key(name).object([&] { fill(*content); }) : member(name, nullptr);
  }

  // Each member of the object `tree`.
  void members(const Json& tree);

  void value(std::nullptr_t) { writer_.Null(); }
  void value(bool truth) { writer_.Bool(truth); }
  void value(std::uint32_t number) { writer_.Uint(number); }
  void value(std::uint64_t number) { writer_.Uint64(number); }
  void value(std::string_view text);
  void value(const std::string& text) { value(std::string_view{text}); }
  void value(ResourceSet set);

  template <class Kind>
  void value(Count<Kind> count) {
    value(count.value());
  }

  template <class T>
  void value(const Range<T>& range) {
    list(std::array{range.min, range.max}, [this](T end) { value(end); });
  }

  template <class T>
  void value(const Maybe<T>& maybe) {
    maybe ? value(*maybe) : value(nullptr);
  }

  void advice(const Target& target, const Advice& item);

 private:
  friend void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink);

  void plain_text(std::string_view text);
  void long_list(const LongList& list, const Sink& sink);
  [[nodiscard]] std::string_view text() const { return {buffer_.GetString(), buffer_.GetSize()}; }

  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_;
};

// Writes `document` with its format number.
void write_document(Json document, const Sink& sink);

// The same with long lists after the members of `head`.
void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink);

}  // namespace regbudget::tool
