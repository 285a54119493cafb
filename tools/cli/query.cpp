#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "render/json.hpp"
#include "render/what_if/what_if.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"
#include "support/text_decoder.hpp"

namespace regbudget::tool {
namespace {

// Gathers lines from chunks of input, and answers each.
class Conversation {
 public:
  void feed(std::string_view text) {
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      append(text.substr(0, end));
      end_line();
      text.remove_prefix(end + 1);
    }
    append(text);
  }

  void end_line() {
    ++line_number_;
    try {
      if (line_.size() > limit::query_line) refuse("the line is longer than {} MiB", limit::query_line / limit::mib);
      if (!trim(line_).empty()) print_output(json_line(query_json(answer_query(parse_json(line_)))) + "\n");
    } catch (const BadInput& error) {
      print_output(json_line({{"error", error.what()}}) + "\n");
      if (bad_lines_++ == 0) first_error_ = fmt::format("line {}: {}", line_number_, error.what());
    }
    line_.clear();
  }

  void finish() {
    end_line();
    if (bad_lines_ > 1) refuse("{} (and {} more bad lines)", first_error_, bad_lines_ - 1);
    if (bad_lines_ == 1) refuse("{}", first_error_);
  }

 private:
  void append(std::string_view text) { line_.append(text.substr(0, limit::query_line + 1 - line_.size())); }

  std::string line_;
  std::size_t line_number_ = 0;
  std::size_t bad_lines_ = 0;
  std::string first_error_;
};

}  // namespace

int run_query() {
  // A reader that has seen enough is no failure.
  std::signal(SIGPIPE, [](int) { _exit(0); });
  Conversation conversation;
  TextDecoder decoder;
  std::string chunk(limit::mib / 16, '\0');
  // read() returns what has arrived, so every answer is out before the next wait.
  while (const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size())) {
    if (size < 0) refuse("cannot read standard input: {}", std::strerror(errno));
    conversation.feed(decoder.decode({chunk.data(), static_cast<std::size_t>(size)}));
    flush_output();
  }
  conversation.finish();
  return 0;
}

}  // namespace regbudget::tool
