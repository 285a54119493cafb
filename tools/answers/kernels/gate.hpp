// Applies the rules of `check` to the kernels of a survey.
#pragma once

#include "answers/kernels/check.hpp"
#include "answers/kernels/comparison.hpp"
#include "answers/kernels/kernel_code.hpp"

namespace regbudget::tool {

// True if its counts leave it open whether `kernel` spills in a callee or in a loop.
bool may_spill_unseen(const Kernel& kernel);

// True if only its code can tell whether `kernel` keeps the rules.
bool needs_code(const CheckRequest& request, const Kernel& kernel);

class Gate {
 public:
  // It judges `verdict.survey`, and fills in the rest.
  Gate(const CheckRequest& request, CheckAnswer& verdict);

  // First, if there is a baseline. It must outlive the gate.
  void compare_with(const KernelSurvey& baseline);
  void apply_rules();

 private:
  [[nodiscard]] const KernelRow& row_at(std::size_t index) const { return verdict_->survey.rows[index]; }
  // A rule is waived only as far as the baseline shows the same figure. This is that figure, or else 0.
  [[nodiscard]] std::uint32_t accepted(std::size_t index, MaybeNumber Kernel::* figure) const;
  // To end a message with: how to get a baseline that has the figure. Empty if that would change nothing.
  [[nodiscard]] std::string_view hint_for(std::size_t index, MaybeNumber Kernel::* figure) const;

  void judge_change(const KernelChange& change, const KernelRow& before);
  void check_min_waves(std::size_t index, Waves least);
  void check_spills(std::size_t index, std::string_view rule, Guarded figure, std::uint32_t most);
  void check_loops(std::size_t index);
  void check_scratch(std::size_t index, std::string_view rule, std::uint32_t most);
  void fail(std::size_t index, std::string_view rule, std::string_view figure, std::uint32_t limit, std::uint32_t value,
            std::string message);
  void lacks(std::size_t index, std::string_view what);
  void cannot_tell(std::size_t index, std::string_view what);

  const CheckRequest* request_;
  CheckAnswer* verdict_;
  std::vector<std::string> origins_;
  // With `only_new`, the counterpart of each row in the baseline. Otherwise null.
  std::vector<const KernelRow*> accepted_;
  KernelCodes codes_;
  std::vector<std::string> smaller_launches_;
};

}  // namespace regbudget::tool
