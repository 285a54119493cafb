#include "answers/kernels/pairing.hpp"

#include <algorithm>
#include <span>

#include "answers/kernels/name_distance.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// A kernel of either build.
struct Entrant {
  const KernelRow* row;
  const Source* source;
  // Its file, below the folder that all files of its build share.
  std::string_view place;
  std::string_view processor;
  std::size_t index;
  bool is_new;
  std::size_t hash;
  bool paired = false;
  NameParts name{};
};

using Group = std::span<Entrant*>;

void enter(const KernelSurvey& survey, bool is_new, std::vector<Entrant>& entrants) {
  std::string_view shared = survey.found.sources.empty() ? std::string_view{} : survey.found.sources.front().file;
  for (const Source& source : survey.found.sources) {
    shared =
        shared.substr(0, static_cast<std::size_t>(std::ranges::mismatch(shared, source.file).in1 - shared.begin()));
  }
  const std::size_t folder = shared.find_last_of("/\\") + 1;
  for (std::size_t i = 0; i < survey.rows.size(); ++i) {
    const KernelRow& row = survey.rows[i];
    entrants.push_back({&row, &survey.source(row), std::string_view{survey.source(row).file}.substr(folder),
                        before_any(row.kernel->target, ":+"), i, is_new, std::hash<std::string>{}(row.kernel->name)});
  }
}

// Calls `visit` with the old and the new entrants of each key that both builds have, among those that are left.
template <class Key, class Visit>
void each_match(Group group, Key key, Visit visit) {
  group = {group.begin(),
           std::ranges::partition(group, [](const Entrant* entrant) { return !entrant->paired; }).begin()};
  std::ranges::sort(group, {},
                    [&](const Entrant* entrant) { return std::tuple{key(*entrant), entrant->is_new, entrant->index}; });
  for (auto first = group.begin(); first != group.end();) {
    const auto last =
        std::find_if(first, group.end(), [&](const Entrant* entrant) { return key(*entrant) != key(**first); });
    const auto middle = std::find_if(first, last, [](const Entrant* entrant) { return entrant->is_new; });
    if (first != middle && middle != last) visit(Group{first, middle}, Group{middle, last});
    first = last;
  }
}

class Matcher {
 public:
  // Namesakes pair by what tells them apart, the most exact first.
  void pair_namesakes(Group olds, Group news) {
    const Group all{olds.begin(), news.end()};
    if (all.size() == 2) pair(*olds.front(), *news.front());
    constexpr int by_target = 2;
    constexpr int by_place = 4;
    constexpr int by_launch = 4;
    for (int step = 0; step < by_target * by_place * by_launch && has_both(all); ++step) {
      const auto key = [&](const Entrant& entrant) {
        const std::array<std::string_view, by_place> places{entrant.place, entrant.place, file_name(entrant.place), ""};
        const int place = step / by_target % by_place;
        const int launch = step / by_target / by_place;
        const Kernel& kernel = *entrant.row->kernel;
        const MaybeNumber grid = kernel.dispatches ? maybe_number(kernel.dispatches->grid) : MaybeNumber{};
        // A baseline of the first release has a launch, but no configuration.
        const bool with_launch = launch == 0 || launch == 2;
        return std::tuple{
            step % by_target == 0 ? std::string_view{kernel.target} : "", places[static_cast<std::size_t>(place)],
            place == 0 ? std::string_view{entrant.source->member} : "",
            launch < 2 ? std::string_view{entrant.source->configuration} : "",
            with_launch ? std::array{kernel.dynamic_lds.value_or(0), grid.value_or(0),
                                     kernel.dynamic_lds || grid ? kernel.required_workgroup.value_or(0) : 0}
                        : std::array{0U, 0U, 0U}};
      };
      each_match(all, key, [&](Group some_olds, Group some_news) { pair_alike(some_olds, some_news); });
    }
  }

  // Takes the nearest names first. Among very many, each looks only at its neighbours in the order of their words.
  void pair_kin(Group olds, Group news) {
    constexpr std::size_t most_candidates = 250'000;
    const std::size_t reach = std::max<std::size_t>(most_candidates / olds.size(), 8);
    const auto words = [](const Entrant* entrant) -> const auto& { return entrant->name.words; };
    std::ranges::stable_sort(news, {}, words);
    std::vector<std::tuple<double, Entrant*, Entrant*>> candidates;
    for (Entrant* old : olds) {
      const auto near = static_cast<std::size_t>(std::ranges::lower_bound(news, words(old), {}, words) - news.begin());
      for (std::size_t i = near - std::min(near, reach); i < std::min(near + reach, news.size()); ++i) {
        const Entrant& other = *news[i];
        const double elsewhere =
            (old->row->kernel->target != other.row->kernel->target ? 1e-4 : 0) + (old->place != other.place ? 1e-5 : 0);
        candidates.emplace_back(name_distance(old->name, other.name) + elsewhere, old, news[i]);
      }
    }
    std::ranges::sort(candidates);
    for (const auto& [distance, old, other] : candidates) {
      if (!old->paired && !other->paired) pair(*old, *other);
    }
    each_match(
        Group{olds.begin(), news.end()}, [](const Entrant&) { return 0; },
        [&](Group a, Group b) { pair_in_order(a, b); });
  }

  Pairing result;

 private:
  static bool has_both(Group group) {
    const auto waits = [&](bool is_new) {
      return std::ranges::any_of(group,
                                 [&](const Entrant* entrant) { return !entrant->paired && entrant->is_new == is_new; });
    };
    return waits(false) && waits(true);
  }

  void pair(Entrant& old, Entrant& other) {
    old.paired = other.paired = true;
    result.pairs.emplace_back(old.index, other.index);
  }

  void pair_in_order(Group olds, Group news) {
    for (std::size_t i = 0; i < std::min(olds.size(), news.size()); ++i) pair(*olds[i], *news[i]);
  }

  // Nothing tells these apart. Equal ones pair first, and the rest by rank, so that the worst meets the worst.
  void pair_alike(Group olds, Group news) {
    const Group all{olds.begin(), news.end()};
    const auto rank = [](const Entrant& entrant) {
      return std::pair{entrant.row->waves ? -std::int64_t{entrant.row->waves->max.value()} : 1,
                       counts_of(*entrant.row)};
    };
    each_match(all, rank, [&](Group a, Group b) { pair_in_order(a, b); });
    each_match(
        all, [](const Entrant&) { return 0; },
        [&](Group a, Group b) {
          for (const Group side : {a, b})
            std::ranges::stable_sort(side, std::greater{}, [&](const Entrant* entrant) { return rank(*entrant); });
          pair_in_order(a, b);
        });
  }
};

}  // namespace

Pairing pair_kernels(const KernelSurvey& before, const KernelSurvey& after) {
  std::vector<Entrant> entrants;
  entrants.reserve(before.rows.size() + after.rows.size());
  enter(before, false, entrants);
  enter(after, true, entrants);
  std::vector<Entrant*> left;
  left.reserve(entrants.size());
  for (Entrant& entrant : entrants) left.push_back(&entrant);

  Matcher matcher;
  // The hash spares the sort from comparing long names.
  std::ranges::sort(left, {}, &Entrant::hash);
  for (auto first = left.begin(); first != left.end();) {
    const auto last =
        std::find_if(first, left.end(), [&](const Entrant* entrant) { return entrant->hash != (*first)->hash; });
    each_match(
        Group{first, last},
        [](const Entrant& entrant) {
          return std::pair{entrant.processor, std::string_view{entrant.row->kernel->name}};
        },
        [&](Group olds, Group news) { matcher.pair_namesakes(olds, news); });
    first = last;
  }
  std::erase_if(left, [](const Entrant* entrant) { return entrant->paired; });
  parallel_for(left.size(), [&](std::size_t i) { left[i]->name = parts_of_name(left[i]->row->kernel->name); });
  each_match(
      left, [](const Entrant& entrant) { return std::pair{entrant.processor, std::string_view{entrant.name.stem}}; },
      [&](Group olds, Group news) { matcher.pair_kin(olds, news); });

  Pairing& result = matcher.result;
  std::ranges::sort(result.pairs, {}, [](const auto& pair) { return pair.second; });
  for (const Entrant& entrant : entrants) {
    if (!entrant.paired) (entrant.is_new ? result.added : result.removed).push_back(entrant.index);
  }
  return std::move(result);
}

}  // namespace regbudget::tool
