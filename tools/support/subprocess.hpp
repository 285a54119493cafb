// Running another program, without a shell. Its files have no names, so an interrupted run leaves none behind.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

// The path at which a program finds `Feed::attachment`.
inline constexpr std::string_view attachment_path = "/dev/fd/3";

struct Feed {
  std::string_view input{};
  std::string_view attachment{};
  // The input can make the program run or write without end, so it gets the limits of input_limits.hpp.
  bool is_limited = false;
};

// For a program that starts others, and may hang. All of them end with it.
struct Supervision {
  // Empty for the working folder.
  std::string folder{};
  // Each is NAME=VALUE.
  std::vector<std::string> environment{};
  std::chrono::duration<double> time_limit{};
  // It is called now and then, and ends the program by throwing.
  std::function<void()> watch{};
};

struct Completed {
  bool succeeded = false;
  bool passed_limit = false;
  std::string output{};
  // Its standard error, or why it could not start.
  std::string errors{};
};

// A `program` without a slash is looked for on the PATH.
Completed run_program(const std::string& program, std::vector<std::string> arguments, const Feed& feed,
                      const Supervision* supervision = nullptr);

}  // namespace regbudget::tool
