#include "render/kernels/kernels.hpp"

namespace regbudget::tool {

std::string kernel_title(const KernelKey& key) {
  return kernel_words(key.name) + (key.target.empty() ? "" : " on " + printable(key.target)) +
         (key.origin.empty() ? "" : " (" + printable(key.origin) + ")");
}

std::string text_report(const CheckAnswer& answer, Style style) {
  if (answer.survey.rows.empty()) return "";
  std::string text;
  Maybe<std::size_t> last_row;
  for (const Violation& violation : answer.violations) {
    if (violation.row && violation.row == last_row) {
      text.replace(text.size() - 1, 1, "; ");
    } else {
      text += fmt::format("{} {}: ", style.alert("FAIL"), kernel_title(violation.kernel));
    }
    text += printable(violation.message) + "\n";
    last_row = violation.row;
  }
  // Under --strict, these have had their lines.
  if (std::ranges::count(answer.violations, "strict", &Violation::rule) == 0) {
    for (const KernelKey& key : answer.added) text += fmt::format("added {}\n", kernel_title(key));
    for (const KernelKey& key : answer.removed) text += fmt::format("removed {}\n", kernel_title(key));
  }
  return text + fmt::format("{} in {}{}.\n", counted(answer.violations.size(), "violation"),
                            counted(answer.survey.rows.size(), "kernel"),
                            answer.complete() ? "" : ", but the check is incomplete");
}

}  // namespace regbudget::tool
