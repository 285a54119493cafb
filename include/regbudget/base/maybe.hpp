// Each std::optional<T> costs 9 ms of compile time, and the twenty that the core needs would double it.
#pragma once

#include <regbudget/detail/fail.hpp>

namespace regbudget {

/// A `T` or nothing, used as `std::optional` is. `{}` is nothing. Reading nothing is a caller's bug.
template <class T>
class Maybe {
 public:
  constexpr Maybe() = default;
  /// Holds `value`.
  constexpr Maybe(T value) : value_(static_cast<T&&>(value)), present_(true) {}

  ///@{
  /// True if it holds a value.
  [[nodiscard]] constexpr bool has_value() const { return present_; }
  constexpr explicit operator bool() const { return present_; }
  ///@}

  ///@{
  /// The value, which must be there.
  constexpr const T& operator*() const {
    if (!present_) detail::fail("there is no value");
    return value_;
  }
  constexpr const T* operator->() const { return &**this; }
  [[nodiscard]] constexpr const T& value() const { return **this; }
  ///@}
  /// The value, or else `otherwise`.
  [[nodiscard]] constexpr T value_or(const T& otherwise) const { return present_ ? value_ : otherwise; }

  /// To `std::optional<T>`, which is known by its shape so that its header is not needed.
  template <template <class> class Optional>
    requires requires(Optional<T> optional) { optional.value_or(*optional), optional.reset(); }
  constexpr operator Optional<T>() const {
    return present_ ? Optional<T>{value_} : Optional<T>{};
  }

  friend constexpr bool operator==(const Maybe& a, const Maybe& b) {
    return a.present_ == b.present_ && (!a.present_ || a.value_ == b.value_);
  }

 private:
  T value_{};
  bool present_ = false;
};

}  // namespace regbudget
