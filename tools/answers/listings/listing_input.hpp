// What `peak`, `pressure` and `spills` share: a report on each function that a request chooses, from any form of code.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "answers/kernels/inspect.hpp"
#include "answers/listings/finished_input.hpp"
#include "answers/listings/function_heading.hpp"
#include "answers/listings/mir_input.hpp"
#include "answers/listings/named_parts.hpp"

namespace regbudget::tool {

template <class Report>
struct FunctionReports {
  std::vector<Report> functions{};
  // More than the functions if only the worst of them are listed.
  std::size_t total = 0;
  std::vector<std::string> notes{};
  std::vector<std::string> errors{};

  [[nodiscard]] bool is_summary() const { return total > functions.size(); }

  // Of a long list, keeps the few for which `key` is least.
  template <class Key>
  void keep_worst(Key key) {
    if (total <= listed_whole) return;
    std::ranges::stable_sort(functions, {}, key);
    while (functions.size() > worst_few) functions.pop_back();
  }
};

class ListingInput {
 public:
  explicit ListingInput(const ListingRequest& request);

  [[nodiscard]] bool is_mir() const { return mir_.has_value(); }

  // `report` makes a `std::optional<Report>` of an Analysis, and is called on several threads.
  template <class Report, class Make>
  [[nodiscard]] FunctionReports<Report> report_each(Make report) const {
    std::vector<std::optional<Report>> made;
    FunctionReports<Report> all;
    if (mir_) {
      auto found = mir_->run([&](mir::MachineFunction& machine, std::size_t) {
        Listing listing = mir_->listing(machine);
        machine.discard_body();
        return std::optional{report(mir_->analysis(std::move(listing)))};
      });
      made = std::move(found.functions);
      all.notes = std::move(found.notes);
    } else {
      std::map<CodeAnalyst::Rank, std::optional<Report>> ranked;
      std::mutex mutex;
      finished_->each_analysis([&](const Analysis& analysis, CodeAnalyst::Rank rank) {
        std::optional<Report> one = report(analysis);
        const std::scoped_lock lock{mutex};
        ranked.emplace(rank, std::move(one));
      });
      for (auto& [rank, one] : ranked) made.push_back(std::move(one));
      all = {{}, finished_->total - finished_->size(), finished_->notes, finished_->errors};
    }
    for (std::optional<Report>& one : made) {
      if (one) all.functions.push_back(std::move(*one));
    }
    all.total += all.functions.size();
    if (has_launch_ && !mir_ &&
        std::ranges::none_of(all.functions, [](const Report& one) { return one.heading.allocated.has_value(); }))
      all.notes.emplace_back("--workgroup and --dynamic-lds do not apply to finished code without a descriptor");
    return all;
  }

 private:
  std::optional<InputFile> file_;
  std::optional<MirInput> mir_;
  std::optional<FinishedInput> finished_;
  bool has_launch_;
};

// Lower is worse: broken code, then by waves, then by spills, then by registers.
template <class Report>
auto by_occupancy(const Report& report) {
  const FunctionHeading& heading = report.heading;
  return std::tuple{!heading.is_broken(), heading.waves(), -static_cast<int>(heading.demand.forecast.outcome),
                    -std::int64_t{heading.demand.total_vgprs.value()}};
}

}  // namespace regbudget::tool
