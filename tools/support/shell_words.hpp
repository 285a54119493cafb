// Words as a shell quotes them. No shell is run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

std::vector<std::string> split_words(std::string_view line);

// A line to paste into a shell.
std::string join_words(const std::vector<std::string>& words);

}  // namespace regbudget::tool
