#pragma once

#include <regbudget/detail/arithmetic.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

inline constexpr u32 none = u32_max;

template <class Container>
u32 size_of(const Container& container) {
  return static_cast<u32>(container.size());
}

// Many short lists in two arrays.
template <class T>
class Lists {
 public:
  Lists() = default;

  // Sorts `items` into `count` lists by `key`, keeping their order. The key `none` leaves an item out.
  template <class Items, class Key, class Project>
  Lists(u32 count, const Items& items, Key key, Project project) : starts_(u64{count} + 2) {
    for (const auto& item : items) {
      if (const u64 list = key(item); list != none) ++starts_[list + 2];
    }
    for (u32 i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    items_.resize(starts_.back());
    for (const auto& item : items) {
      if (const u64 list = key(item); list != none) items_[starts_[list + 1]++] = project(item);
    }
    starts_.pop_back();
  }

  // Growing: add items, then close their list.
  void add(const T& item) { items_.emplace_back() = item; }
  void close() { starts_.push_back(size_of(items_)); }
  void add_list(std::span<const T> items) {
    items_.insert(items_.end(), items.begin(), items.end());
    close();
  }
  void clear() {
    starts_.resize(1);
    items_.clear();
  }
  void reserve(u32 lists, u32 items) {
    starts_.reserve(u64{lists} + 1);
    items_.reserve(items);
  }

  [[nodiscard]] u32 size() const { return size_of(starts_) - 1; }
  [[nodiscard]] u32 start(u32 list) const { return starts_[list]; }
  [[nodiscard]] std::span<const T> operator[](u32 list) const {
    return all().subspan(start(list), start(list + 1) - start(list));
  }
  [[nodiscard]] std::span<T> operator[](u32 list) { return all().subspan(start(list), start(list + 1) - start(list)); }
  [[nodiscard]] std::span<const T> all() const { return items_; }
  [[nodiscard]] std::span<T> all() { return items_; }

 private:
  std::vector<u32> starts_{0};
  std::vector<T> items_;
};

}  // namespace regbudget::detail
