// What all JSON output is written with. It is ASCII, so that no name in it can drive a terminal, and invalid UTF-8
// becomes U+FFFD.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "formats/json.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string json_line(const Json& json);

class JsonStream;

// A list that is written one item a line. Several threads may call `write_item` at once.
struct LongList {
  std::string_view key;
  std::size_t count;
  std::function<void(std::size_t, JsonStream&)> write_item;
};

// Writes JSON without building a tree, which for a long list would take longer than reading the file. It is a writer
// for `write_figures`.
class JsonStream {
 public:
  JsonStream() : writer_(buffer_) {}

  template <class Fill>
  void object(Fill fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
  }

  template <class Fill>
  void list(Fill fill) {
    writer_.StartArray();
    fill();
    writer_.EndArray();
  }

  JsonStream& item() { return *this; }
  // `name` must need no escapes.
  JsonStream& key(std::string_view name);

  template <class T>
  void member(std::string_view name, const T& content) {
    write_figures(key(name), content);
  }

  // Each member of the object `tree`.
  void members(const Json& tree);

  void value(std::nullptr_t) { writer_.Null(); }
  void value(bool truth) { writer_.Bool(truth); }
  void value(std::uint32_t number) { writer_.Uint(number); }
  void value(std::uint64_t number) { writer_.Uint64(number); }
  void value(std::string_view text);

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
