// Idea: pair kernels in passes from the surest sign to the weakest: first by name, and then within a template or an
// overloaded function by the nearest name. Kernels of one name go by where they are and how they are launched, and
// last by their counts.
// Invariant: a pair is for one processor and is never undone, so each pass sees only what the earlier ones left. Only
// the further entries of a Triton cache share an old kernel.
// Cost: sorting, and a number of name comparisons for each template that is capped, or else linear in its kernels.
#include "answers/kernels/pairing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <tuple>

#include "answers/kernels/made_up_names.hpp"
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
  // Those of its `LastingName`.
  std::string_view lasting;
  std::uint32_t number;
  std::size_t hash;
  bool paired = false;
  NameParts name{};
};

using Group = std::span<Entrant*>;

// The processor of all that name one, or empty if there are several.
std::string_view sole_processor(const KernelSurvey& before, const KernelSurvey& after) {
  std::string_view sole;
  for (const KernelSurvey* survey : {&before, &after}) {
    for (const KernelRow& row : survey->rows) {
      const std::string_view own = processor_of(row.kernel->target);
      if (!own.empty() && !sole.empty() && own != sole) return {};
      sole = std::max(sole, own);
    }
  }
  return sole;
}

// A kernel that names no GPU is taken to be for `assumed`.
void enter(const KernelSurvey& survey, bool is_new, std::string_view assumed, std::deque<LastingName>& names,
           std::vector<Entrant>& entrants) {
  std::string_view shared = survey.found.sources.empty() ? std::string_view{} : survey.found.sources.front().file;
  for (const Source& source : survey.found.sources) {
    shared =
        shared.substr(0, static_cast<std::size_t>(std::ranges::mismatch(shared, source.file).in1 - shared.begin()));
  }
  const std::size_t folder = shared.find_last_of("/\\") + 1;
  for (std::size_t i = 0; i < survey.rows.size(); ++i) {
    const KernelRow& row = survey.rows[i];
    const Kernel& kernel = *row.kernel;
    const LastingName* made_up = may_be_made_up(kernel.name) ? &names.emplace_back(lasting_name(kernel.name)) : nullptr;
    const std::string_view name = made_up != nullptr ? made_up->text : kernel.name;
    entrants.push_back({&row, &survey.source(row), std::string_view{survey.source(row).file}.substr(folder),
                        kernel.target.empty() ? assumed : processor_of(kernel.target), i, is_new, name,
                        made_up != nullptr ? made_up->number : 0, std::hash<std::string_view>{}(name)});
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

// Calls `visit` with all the old and the new entrants that are left, if both builds have some.
template <class Visit>
void with_the_rest(Group group, Visit visit) {
  each_match(group, [](const Entrant&) { return 0; }, visit);
}

// What two kernels of one name must share to pair, each from the most exact to the least.
enum class SameLaunch : std::uint8_t { specialization, configuration_and_sizes, configuration, sizes, any };
enum class SamePlace : std::uint8_t { member, file, file_name, any };
enum class SameTarget : std::uint8_t { features, processor };

struct Likeness {
  SameLaunch launch;
  SamePlace place;
  SameTarget target;
};

// The target's features give way first, then the place, and the launch last.
constexpr auto strictest_first = [] {
  std::array<Likeness, 40> all{};
  std::size_t next = 0;
  // A baseline of the first release has the sizes of a launch, but no configuration.
  for (const SameLaunch launch : {SameLaunch::specialization, SameLaunch::configuration_and_sizes,
                                  SameLaunch::configuration, SameLaunch::sizes, SameLaunch::any}) {
    for (const SamePlace place : {SamePlace::member, SamePlace::file, SamePlace::file_name, SamePlace::any}) {
      for (const SameTarget target : {SameTarget::features, SameTarget::processor})
        all[next++] = {launch, place, target};
    }
  }
  return all;
}();

std::array<std::uint32_t, 3> launch_sizes(const Kernel& kernel) {
  const MaybeNumber grid = kernel.dispatches ? maybe_number(kernel.dispatches->grid) : MaybeNumber{};
  return {kernel.dynamic_lds.value_or(0), grid.value_or(0),
          kernel.dynamic_lds || grid ? kernel.required_workgroup.value_or(0) : 0};
}

// Equal for the entrants that have `likeness`.
auto likeness_key(const Entrant& entrant, Likeness likeness) {
  const auto only_if = [](bool counts, std::string_view text) { return counts ? text : std::string_view{}; };
  const auto [launch, place, target] = likeness;
  const bool with_both = launch == SameLaunch::configuration_and_sizes;
  const bool is_exact = launch == SameLaunch::specialization;
  const Kernel& kernel = *entrant.row->kernel;
  return std::tuple{
      only_if(target == SameTarget::features, kernel.target),
      place == SamePlace::file_name ? file_name(entrant.place) : only_if(place != SamePlace::any, entrant.place),
      only_if(place == SamePlace::member, entrant.source->member),
      only_if(is_exact || with_both || launch == SameLaunch::configuration, entrant.source->configuration),
      only_if(is_exact, entrant.source->specialization),
      (is_exact && entrant.source->specialization.empty()) || with_both || launch == SameLaunch::sizes
          ? launch_sizes(kernel)
          : std::array{0U, 0U, 0U}};
}

class Matcher {
 public:
  // The first pass.
  void pair_by_name(Group all) {
    const auto name = [](const Entrant& entrant) { return std::pair{entrant.processor, entrant.lasting}; };
    // The hash spares the sort from comparing long names.
    std::ranges::sort(all, {}, &Entrant::hash);
    for (auto first = all.begin(); first != all.end();) {
      const auto last =
          std::find_if(first, all.end(), [&](const Entrant* entrant) { return entrant->hash != (*first)->hash; });
      each_match(Group{first, last}, name, [&](Group olds, Group news) { pair_namesakes(olds, news); });
      first = last;
    }
  }

  // The second pass, for those that are left. Kin have the same name but for template arguments and parameters.
  void pair_by_stem(Group left) {
    parallel_for(left.size(), [&](std::size_t i) { left[i]->name = parts_of_name(left[i]->lasting); });
    const auto stem = [](const Entrant& entrant) {
      return std::pair{entrant.processor, std::string_view{entrant.name.stem}};
    };
    each_match(left, stem, [&](Group olds, Group news) { pair_kin(olds, news); });
  }

  Pairing result;

 private:
  // Namesakes pair by what tells them apart, the most exact first.
  void pair_namesakes(Group olds, Group news) {
    const Group all{olds.begin(), news.end()};
    if (all.size() == 2) pair(*olds.front(), *news.front());
    for (const Likeness likeness : strictest_first) {
      if (!waits(all, true) || !waits(all, false)) break;
      const auto key = [&](const Entrant& entrant) { return likeness_key(entrant, likeness); };
      each_match(all, key, [&](Group some_olds, Group some_news) { pair_alike(some_olds, some_news); });
    }
    for (Entrant* entrant : all) {
      if (entrant->is_new && !entrant->paired && !entrant->source->configuration.empty())
        pair_further_entry(*entrant, all);
    }
  }

  // After an edit, a Triton cache has the new entry of a configuration beside the old one. It is held against the
  // worst of the old build that is most like it.
  void pair_further_entry(Entrant& entry, Group all) {
    const Source& own = *entry.source;
    const auto tiles = [](const Source& source) { return before_any(source.specialization, " "); };
    const auto fitness = [&](const Entrant* old) {
      const Source& other = *old->source;
      // A baseline of release 1.1 has no tiles, but they show in the launch.
      const bool has_same_tiles =
          tiles(other) == tiles(own) ||
          (other.specialization.empty() && launch_sizes(*old->row->kernel) == launch_sizes(*entry.row->kernel));
      return std::tuple{!old->is_new && other.configuration == own.configuration && has_same_tiles,
                        other.specialization == own.specialization, rank(*old)};
    };
    if (Entrant* old = std::ranges::max(all, {}, fitness); std::get<0>(fitness(old))) pair(*old, entry);
  }

  // Higher is worse.
  static std::pair<std::int64_t, KernelCounts> rank(const Entrant& entrant) {
    return {entrant.row->waves ? -std::int64_t{entrant.row->waves->max.value()} : 1, counts_of(*entrant.row)};
  }

  // Takes the nearest names first. Among very many, each looks only at its neighbours in the order of their words.
  void pair_kin(Group olds, Group news) {
    constexpr std::size_t most_candidates = 250'000;
    // These break ties between names that are about equally near.
    constexpr double other_target = 1e-4;
    constexpr double other_place = 1e-5;
    const std::size_t reach = std::max<std::size_t>(most_candidates / olds.size(), 8);
    const auto words = [](const Entrant* entrant) -> const auto& { return entrant->name.words; };
    std::ranges::stable_sort(news, {}, words);
    std::vector<std::tuple<double, Entrant*, Entrant*>> candidates;
    for (Entrant* old : olds) {
      const auto near = static_cast<std::size_t>(std::ranges::lower_bound(news, words(old), {}, words) - news.begin());
      for (std::size_t i = near - std::min(near, reach); i < std::min(near + reach, news.size()); ++i) {
        const Entrant& other = *news[i];
        const double elsewhere = (old->row->kernel->target != other.row->kernel->target ? other_target : 0) +
                                 (old->place != other.place ? other_place : 0);
        candidates.emplace_back(name_distance(old->name, other.name) + elsewhere, old, news[i]);
      }
    }
    std::ranges::sort(candidates);
    for (const auto& [distance, old, other] : candidates) {
      if (!old->paired && !other->paired) pair(*old, *other);
    }
    with_the_rest(Group{olds.begin(), news.end()}, [&](Group a, Group b) { pair_in_order(a, b); });
  }

  static bool waits(Group group, bool is_new) {
    return std::ranges::any_of(group,
                               [&](const Entrant* entrant) { return !entrant->paired && entrant->is_new == is_new; });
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
    // An edit moves the lines that OpenMP puts in names, but keeps their order.
    if (olds.size() == news.size() && olds.front()->number != 0) {
      for (const Group side : {olds, news}) std::ranges::stable_sort(side, {}, &Entrant::number);
      pair_in_order(olds, news);
    }
    each_match(all, rank, [&](Group a, Group b) { pair_in_order(a, b); });
    with_the_rest(all, [&](Group a, Group b) {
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
  std::deque<LastingName> names;
  const std::string_view assumed = sole_processor(before, after);
  enter(before, false, assumed, names, entrants);
  enter(after, true, assumed, names, entrants);
  std::vector<Entrant*> left;
  left.reserve(entrants.size());
  for (Entrant& entrant : entrants) left.push_back(&entrant);

  Matcher matcher;
  matcher.pair_by_name(left);
  std::erase_if(left, [](const Entrant* entrant) { return entrant->paired; });
  matcher.pair_by_stem(left);

  Pairing& result = matcher.result;
  std::ranges::sort(result.pairs, {}, [](const auto& pair) { return pair.second; });
  for (const Entrant& entrant : entrants) {
    if (!entrant.paired) (entrant.is_new ? result.added : result.removed).push_back(entrant.index);
  }
  return std::move(result);
}

}  // namespace regbudget::tool
