// Bad input is std::invalid_argument everywhere, as in <regbudget/json.hpp>; the command prints it and exits with 2.
#pragma once

#include <fmt/format.h>

#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <stdexcept>
#include <string>
#include <utility>

namespace regbudget::tool {

using BadInput = std::invalid_argument;

// Bad input at a line of a file. The caller knows the file's name.
struct LineError : BadInput {
  LineError(std::uint32_t at, const std::string& why) : BadInput{why}, line{at} {}
  std::uint32_t line;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw BadInput{fmt::format(format, std::forward<Args>(args)...)};
}

inline void require_valid(const Maybe<Error>& error) {
  if (error) {
    refuse("{}: {}{}", error->subject, describe(error->code),
           error->value ? fmt::format(" (got {})", *error->value) : "");
  }
}

template <class T>
T require_value(Result<T> result) {
  if (result) return *std::move(result);
  const Error& error = result.error();
  refuse("{}{}: {}", error.subject, error.block ? fmt::format(" of block {}", *error.block) : "", describe(error.code));
}

// Runs `action`, and puts `place` in front of whatever it refuses.
template <class Action>
decltype(auto) at_place(std::string_view place, Action action) {
  try {
    return action();
  } catch (const LineError& error) {
    refuse("{}:{}: {}", place, error.line, error.what());
  } catch (const BadInput& error) {
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace regbudget::tool
