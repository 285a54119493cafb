#pragma once

#include <regbudget/analysis/detail/lists.hpp>
#include <regbudget/analysis/ir/ids.hpp>
#include <vector>

namespace regbudget::detail {

template <class Kind>
constexpr Id<Kind> next_of(Id<Kind> id) {
  return {id.index + 1};
}

template <class Kind>
constexpr Id<Kind> previous_of(Id<Kind> id) {
  return {id.index - 1};
}

// A vector that only one sort of id can index.
template <class AnyId, class T>
class Table {
 public:
  Table() = default;
  explicit Table(std::size_t size) : items_(size) {}

  decltype(auto) operator[](AnyId id) { return items_[id.index]; }
  decltype(auto) operator[](AnyId id) const { return items_[id.index]; }
  [[nodiscard]] IdRange<AnyId> ids() const { return {{0}, {size_of(items_)}}; }

  void add(const T& item) { items_.push_back(item); }
  void reset(std::size_t size = 0) { items_.assign(size, T{}); }

 private:
  std::vector<T> items_;
};

}  // namespace regbudget::detail
