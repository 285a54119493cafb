// Applies the rules of `check` to the kernels of a survey.
#pragma once

#include "answers/kernels/check.hpp"
#include "answers/kernels/comparison.hpp"
#include "answers/kernels/kernel_code.hpp"

namespace regbudget::tool {

// True if only its code can tell whether `kernel` keeps the rules.
bool needs_code(const CheckRequest& rules, const Kernel& kernel);

class Gate {
 public:
  // It judges `verdict.survey`, and fills in the rest.
  Gate(const CheckRequest& rules, CheckAnswer& verdict);

  // First, if there is a baseline.
  void compare_with(const KernelSurvey& baseline);
  void apply_rules();

 private:
  [[nodiscard]] const KernelRow& row_at(std::size_t index) const { return verdict_->survey.rows[index]; }
  // True if the baseline accepts what the kernel has of these figures.
  [[nodiscard]] bool is_accepted(std::size_t index, std::initializer_list<Guarded> figures) const;
  [[nodiscard]] bool accepts_code(std::size_t index) const;

  void judge_change(const KernelChange& change, const KernelRow& before);
  void check_min_waves(std::size_t index, Waves least);
  void check_spills(std::size_t index, std::string_view rule, Guarded figure, std::uint32_t most);
  void check_loops(std::size_t index);
  void check_scratch(std::size_t index, std::string_view rule, std::uint32_t most);
  void fail(std::size_t index, std::string_view rule, std::string_view figure, std::uint32_t limit, std::uint32_t value,
            std::string message);
  void lacks(std::size_t index, std::string_view what);
  void cannot_tell(std::size_t index, std::string_view what);

  const CheckRequest* rules_;
  CheckAnswer* verdict_;
  std::vector<std::string> origins_;
  // For each row that has a counterpart, a bit for each guarded figure that got worse.
  std::vector<Maybe<std::uint8_t>> worsened_;
  KernelCodes codes_;
  std::vector<std::string> smaller_launches_;
};

}  // namespace regbudget::tool
