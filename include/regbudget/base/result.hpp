// How bad outside input is reported, without exceptions.
#pragma once

#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/detail/fail.hpp>
#include <string_view>

namespace regbudget {

/// What was wrong with an input. `describe` gives the words. Later releases add codes at the end.
enum class ErrorCode : std::uint8_t {
  unknown_gpu,
  bad_target_feature,
  bad_gpu_description,
  unsupported_wave_size,
  unsupported_dynamic_vgprs,
  unsupported_agprs,
  bad_workgroup,
  bad_waves,
  malformed_attribute,
  too_many_registers,
  unknown_block,
  unknown_value,
  bad_value,
  bad_parts,
  bad_operand,
  bad_phi,
  too_large,
  bad_frequency,
  wrong_size,
  bad_wave_range,
  empty_grid,
  too_few_compute_units,
  total_and_banks,
  not_a_count,
  negative_count,
  count_too_large,
  bad_fixed_register,
  unassignable,
  needs_allocate,
  impossible_move,
};

/// One line of English for `code`.
constexpr std::string_view describe(ErrorCode code) {
  switch (code) {
    case ErrorCode::unknown_gpu: return "unknown GPU";
    case ErrorCode::bad_target_feature: return "a feature is xnack or sramecc, then + or -, once, on a GPU that has it";
    case ErrorCode::bad_gpu_description: return "the GPU's description is inconsistent";
    case ErrorCode::unsupported_wave_size: return "this GPU does not run that wave size";
    case ErrorCode::unsupported_dynamic_vgprs: return "dynamic VGPRs need gfx12 or later and a block of 16 or 32";
    case ErrorCode::unsupported_agprs: return "this GPU has no AGPRs";
    case ErrorCode::bad_workgroup: return "workgroup sizes must satisfy 1 <= min <= max <= 1024";
    case ErrorCode::bad_waves: return "waves must be from 1 to the GPU's wave slots";
    case ErrorCode::malformed_attribute: return "malformed attribute";
    case ErrorCode::too_many_registers: return "more registers than a wave can address";
    case ErrorCode::unknown_block: return "no such block";
    case ErrorCode::unknown_value: return "no such value";
    case ErrorCode::bad_value:
      return "a value has a register kind and a multiple of 16 bits, from 16 to 1024; its alignment is a power of two, "
             "up to 32";
    case ErrorCode::bad_parts: return "an operand names parts that its register lacks";
    case ErrorCode::bad_operand:
      return "only a definition can be early-clobber or in flight, a tie or same_or_apart joins one use to one "
             "definition of its width and kind, one bank must suit all with same_bank, and a copy has just a plain "
             "definition and use";
    case ErrorCode::bad_phi:
      return "a phi comes first in its block, defines one value that no other there does, and reads only from "
             "predecessors";
    case ErrorCode::too_large: return "too many values are live across too many blocks";
    case ErrorCode::bad_frequency: return "a frequency or cost cannot be negative, or above 1e100";
    case ErrorCode::wrong_size: return "the list needs one entry for each block or instruction";
    case ErrorCode::bad_wave_range: return "the minimum is above the maximum";
    case ErrorCode::empty_grid: return "a grid has at least 1 workgroup";
    case ErrorCode::too_few_compute_units: return "a device has at least one CU, or one WGP of 2 CUs";
    case ErrorCode::total_and_banks: return "give the total of VGPRs, or the VGPRs and AGPRs, but not both";
    case ErrorCode::not_a_count: return "not a whole number";
    case ErrorCode::negative_count: return "negative";
    case ErrorCode::count_too_large: return "too large";
    case ErrorCode::bad_fixed_register:
      return "a fixed value must be aligned, and lie within its bank and its other rules";
    case ErrorCode::unassignable: return "a value would be overwritten wherever the others go, so it needs a copy";
    case ErrorCode::needs_allocate: return "only allocate keeps the rules same_bank and fixed of an operand";
    case ErrorCode::impossible_move:
      return "this needs a move that cannot be: of a load in flight, among attached instructions, of half a register, "
             "or "
             "into an SGPR from a vector register";
  }
  return "unknown error";
}

/// A code and the place that it refers to.
struct Error {
  /// What is wrong. `describe` gives the words.
  ErrorCode code{};
  /// The name or field at fault. It may point into the text that the caller passed.
  std::string_view subject{};
  /// For a fault in a function or a graph, the index of the block.
  Maybe<std::uint32_t> block{};
  /// The index of the instruction.
  Maybe<std::uint32_t> instruction{};
  /// The number at fault. In a function it is the index of a value.
  Maybe<std::uint32_t> value{};

  friend constexpr bool operator==(const Error&, const Error&) = default;
};

/// A value, or the error that prevented it. Asking for the one that is absent is a caller's bug.
template <class T>
class [[nodiscard]] Result {
 public:
  // Implicit, so that a function returns either one plainly.
  /// Holds a copy of `value`.
  constexpr Result(const T& value) : value_(value), ok_(true) {}
  /// Holds `value`.
  constexpr Result(T&& value) : value_(static_cast<T&&>(value)), ok_(true) {}
  /// Holds `error`.
  constexpr Result(const Error& error) : error_(error) {}

  /// True if it holds a value.
  [[nodiscard]] constexpr bool has_value() const { return ok_; }
  /// The same as `has_value`.
  constexpr explicit operator bool() const { return ok_; }

  ///@{
  /// The value, which must be there.
  constexpr const T& operator*() const& {
    if (!ok_) detail::fail("the result holds an error", &describe(error_.code).front());
    return value_;
  }
  constexpr T operator*() && {
    if (!ok_) detail::fail("the result holds an error", &describe(error_.code).front());
    return static_cast<T&&>(value_);
  }
  constexpr const T* operator->() const { return &**this; }
  [[nodiscard]] constexpr const T& value() const& { return **this; }
  [[nodiscard]] constexpr T value() && { return *static_cast<Result&&>(*this); }
  ///@}
  /// The value, or else `otherwise`.
  [[nodiscard]] constexpr T value_or(const T& otherwise) const { return ok_ ? value_ : otherwise; }

  /// To `std::optional<T>`, as `Maybe` converts. The error is dropped.
  template <template <class> class Optional>
    requires requires(Optional<T> optional) { optional.value_or(*optional), optional.reset(); }
  constexpr operator Optional<T>() const {
    return ok_ ? Optional<T>{value_} : Optional<T>{};
  }

  friend constexpr bool operator==(const Result& a, const Result& b)
    requires requires(const T& value) { value == value; }
  {
    return a.ok_ == b.ok_ && (a.ok_ ? a.value_ == b.value_ : a.error_ == b.error_);
  }

  /// Why there is no value.
  [[nodiscard]] constexpr const Error& error() const {
    if (ok_) detail::fail("the result holds a value");
    return error_;
  }

 private:
  T value_{};
  Error error_;
  bool ok_ = false;
};

}  // namespace regbudget
