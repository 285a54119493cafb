#include "render/kernels/kernels.hpp"

namespace regbudget::tool {

std::string text_report(const CheckAnswer& answer, Style style) {
  if (answer.survey.rows.empty()) return "";
  const auto words = [](const KernelKey& key) {
    return kernel_words(key.name) + (key.target.empty() ? "" : " on " + printable(key.target)) +
           (key.origin.empty() ? "" : " (" + printable(key.origin) + ")");
  };
  std::string text;
  for (const Violation& violation : answer.violations)
    text += fmt::format("{} {}: {}\n", style.alert("FAIL"), words(violation.kernel), printable(violation.message));
  for (const KernelKey& key : answer.added) text += fmt::format("added {}\n", words(key));
  for (const KernelKey& key : answer.removed) text += fmt::format("removed {}\n", words(key));
  return text + fmt::format("{} in {}{}.\n", counted(answer.violations.size(), "violation"),
                            counted(answer.survey.rows.size(), "kernel"),
                            answer.complete() ? "" : ", but the check is incomplete");
}

}  // namespace regbudget::tool
