// A set of program points, as LLVM's LiveRange is.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/segments.hpp>
#include <vector>

namespace regbudget::detail {

struct Interval {
  ProgPoint start = 0;
  ProgPoint stop = 0;
};

// Its intervals are in order, and no two touch.
class Intervals {
 public:
  // It costs least near the end.
  void add(Interval added) {
    const auto first = std::ranges::lower_bound(all_, added.start, {}, &Interval::stop);
    auto last = first;
    for (; last != all_.end() && last->start <= added.stop; ++last)
      added = {lesser(added.start, last->start), greater(added.stop, last->stop)};
    if (first == last) {
      all_.insert(first, added);
    } else {
      *first = added;
      all_.erase(first + 1, last);
    }
  }

  // From the first interval that has `point` or lies after it.
  [[nodiscard]] std::span<const Interval> from(ProgPoint point) const {
    return {std::ranges::upper_bound(all_, point, {}, &Interval::stop), all_.end()};
  }

  [[nodiscard]] bool contains(ProgPoint point) const {
    const std::span<const Interval> rest = from(point);
    return !rest.empty() && rest.front().start <= point;
  }

  [[nodiscard]] std::span<const Interval> all() const { return all_; }

 private:
  std::vector<Interval> all_;
};

}  // namespace regbudget::detail
