// What all JSON output is written with. It is ASCII, so that no name in it can drive a terminal, and invalid UTF-8
// becomes U+FFFD.
#pragma once

#include <fmt/format.h>

#include "formats/json.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string json_line(const Json& json);

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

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
  void object(auto fill) { enclose('{', fill, '}'); }
  void list(auto fill) { enclose('[', fill, ']'); }

  JsonStream& item() { return *this; }
  // `name` must need no escapes.
  JsonStream& key(std::string_view name);

  template <class T>
  void member(std::string_view name, const T& content) {
    write_figures(key(name), content);
  }

  // Each member of the object `tree`.
  void members(const Json& tree);

  void value(std::nullptr_t) { add("null"); }
  void value(bool truth) { add(truth ? "true" : "false"); }
  void value(std::uint32_t number) { value(std::uint64_t{number}); }
  void value(std::uint64_t number);
  void value(std::string_view text);

 private:
  friend void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink);

  void enclose(char opener, auto fill, char closer) {
    add({&opener, 1});
    needs_comma_ = false;
    fill();
    buffer_.push_back(closer);
    needs_comma_ = true;
  }

  // Starts the next key, value or item with `json`.
  void add(std::string_view json);
  void add_quoted(std::string_view plain);
  void long_list(const LongList& items, const Sink& sink);
  [[nodiscard]] std::string_view text() const { return {buffer_.data(), buffer_.size()}; }

  fmt::memory_buffer buffer_;
  bool needs_comma_ = false;
};

// Writes `document` with its format number.
void write_document(Json document, const Sink& sink);

// The same with long lists after the members of `head`.
void write_document(Json head, const std::vector<LongList>& lists, const Sink& sink);

}  // namespace regbudget::tool
