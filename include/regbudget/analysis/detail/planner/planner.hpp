// The search for a plan. docs/develop/planner.md explains its passes.
//
// Idea: sweep the function for remats that bring every instruction down to what the worst one can reach, and repeat
// while that helps. Then drop the remats that are not needed. For a small function, also try single candidates, prove
// each remat needed, and search best first for a cheaper plan.
// Invariant: estimates only propose remats. `best_` changes only when a fresh liveness analysis confirms them, so a
// plan is never worse than no plan.
// Cost: one rewrite and one analysis for each set of remats that is tried. For a large function their number is
// bounded.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/pruning.hpp>
#include <regbudget/analysis/detail/planner/sweep.hpp>
#include <set>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Planner {
 public:
  Planner(const PressureLimit& limit, const Liveness& liveness, std::span<const InstructionTraits> traits,
          std::span<const double> frequencies)
      : limit_(limit),
        first_(&liveness),
        remat_info_(liveness.function(), traits),
        rematerializer_(remat_info_, frequencies),
        best_(liveness),
        original_agprs_(best_.peaks().agprs) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  const Trial& plan() {
    const bool sgprs_may_spill = limit_.goal != Goal::fits;
    const Sgprs allowed = limit_.budget->sgprs;
    const Sgprs start = best_.peak_sgprs();
    // SGPRs come first, because fewer spilled SGPRs also free the VGPRs whose lanes hold them.
    reduce(limit_.with(sgprs_may_spill ? most_sgprs(allowed, start, vector_excess(best_, {})) : allowed), File::scalar);
    const Sgprs bound = sgprs_may_spill ? with_full_lanes(best_.peak_sgprs()) : greater(best_.peak_sgprs(), allowed);
    reduce(limit_.with(bound), File::vector);
    if (needs_split()) reduce_banks(limit_.with(bound, max_excess(best_, limit_.with(bound), File::vector).excess));
    PressureLimit reached = limit_.with(bound, vector_excess(best_, bound));
    // Dropping remats cannot take the AGPRs above their original peak, so the ArchVGPRs get the rest of the file.
    if (needs_split()) reached = reached.split_for(lesser(original_agprs_, reached.agprs_beside(best_.peaks().vgprs)));
    prune(best_, reached);
    search_cheaper(reached);
    if (sgprs_may_spill && start > bound) {
      // The vector registers may now have room for more spilled SGPRs, which makes some SGPR remats needless.
      reached.sgprs = most_sgprs(bound, start, reached.tolerated);
      prune(best_, reached);
    }
    return best_;
  }

  // Why each of `values` of the plan still lives at `point`.
  std::vector<Hindrance> hindrances(std::span<const TrialValue> values, TrialInst point) {
    UseDefLists use_defs{best_};
    CandidateFinder finder{remat_info_, rematerializer_, best_, use_defs};
    std::vector<Hindrance> found;
    for (const TrialValue value : values) {
      const Candidate candidate = finder.find(value, point).back();
      const Hindrance of_possible = candidate.extends.empty() ? Hindrance::no_gain : Hindrance::inputs_as_large;
      found.push_back(candidate.remats.empty() ? candidate.hindrance : of_possible);
    }
    return found;
  }

 private:
  static constexpr u32 small_size = 300;
  // Instructions that each exact search may analyse in all, which is enough to exhaust small functions.
  static constexpr u32 exact_effort = 60'000;
  static constexpr u32 most_rounds = 8;
  static constexpr u32 most_prunings = 4;

  [[nodiscard]] u32 size() const { return greater(remat_info_.function().instructions().size(), 1U); }

  Trial evaluate(Remats remats, const Remats& more = {}) {
    remats.insert(remats.end(), more.begin(), more.end());
    return remats.empty() ? Trial{*first_} : Trial{rematerializer_.apply(std::move(remats))};
  }

  // The most SGPRs that take no more spill VGPRs than `count` does.
  [[nodiscard]] Sgprs with_full_lanes(Sgprs count) const {
    const Sgprs allowed = limit_.budget->sgprs;
    return allowed + Sgprs{limit_.target->wave_size()} * spill_vgprs(*limit_.target, count - allowed).value();
  }

  // The most SGPRs from `low` to about `high` whose spill VGPRs keep the vector excess within `level`.
  [[nodiscard]] Sgprs most_sgprs(Sgprs low, Sgprs high, u32 level) const {
    const Sgprs lanes{limit_.target->wave_size()};
    for (u32 more = std::bit_floor((with_full_lanes(high) - low) / lanes); more > 0; more /= 2) {
      if (low < high && vector_excess(best_, low + lanes * more) <= level) low += lanes * more;
    }
    return low;
  }

  static MaxExcess max_excess(const Trial& trial, const PressureLimit& limit, File file) {
    MaxExcess worst;
    constexpr InstructionId nowhere{none};
    InstructionId counted = nowhere;
    for (const TrialInst inst : trial.insts()) {
      const u32 here = limit.excess_of(trial.pressure(inst), file);
      if (here > worst.excess) {
        worst = {here, 0, inst};
        counted = nowhere;
      }
      const InstructionId position = trial.position(inst);
      if (here != 0 && here == worst.excess && std::exchange(counted, position) != position) ++worst.positions;
    }
    return worst;
  }

  // True if the peaks of both banks add up, wherever they lie. They do not under `Goal::no_scratch`, which lets values
  // spill to the other bank.
  [[nodiscard]] bool needs_split() const {
    return limit_.target->gpu().agpr_file == AgprFile::shared && limit_.goal != Goal::no_scratch &&
           original_agprs_ != Agprs{};
  }

  [[nodiscard]] u32 vector_excess(const Trial& trial, Sgprs peak_sgprs) const {
    const PressureLimit limit = limit_.with(peak_sgprs);
    return greater(max_excess(trial, limit, File::vector).excess,
                   needs_split() ? limit.excess_of(bound_to_banks(trial.peaks()), File::vector) : 0);
  }

  [[nodiscard]] bool meets(const Trial& trial, const PressureLimit& limit) const {
    const Sgprs peak = trial.peak_sgprs();
    return peak <= limit.sgprs && vector_excess(trial, peak) <= limit.tolerated;
  }

  std::vector<Remats> candidates_at(const Trial& trial, TrialInst point, File file) {
    UseDefLists use_defs{trial};
    CandidateFinder finder{remat_info_, rematerializer_, trial, use_defs};
    std::vector<Remats> all;
    for (const TrialValue value : trial.values()) {
      if (file_of(trial.value(value).kind) != file || !finder.may_move(value) || !finder.lives_after(value, point))
        continue;
      for (Candidate& candidate : finder.find(value, point)) {
        if (!candidate.remats.empty()) all.push_back(std::move(candidate.remats));
      }
    }
    return all;
  }

  // Keeps `remats` if they lower the worst excess in `file`, or make it rarer, without harm to the other file.
  bool try_remats(const Remats& remats, const MaxExcess& worst, const PressureLimit& limit, File file) {
    if (remats.empty()) return false;
    Trial trial = evaluate(best_.remats(), remats);
    const bool harmless = file == File::scalar
                              ? vector_excess(trial, trial.peak_sgprs()) <= vector_excess(best_, best_.peak_sgprs())
                              : trial.peak_sgprs() <= limit.sgprs;
    if (!harmless || !max_excess(trial, limit, file).better_than(worst)) return false;
    // A remat that frees one bank may extend an input across the peak of the other.
    if (file == File::vector && needs_split() && vector_excess(trial, limit.sgprs) > vector_excess(best_, limit.sgprs))
      return false;
    best_ = std::move(trial);
    return true;
  }

  bool improve(const MaxExcess& worst, const PressureLimit& limit, File file) {
    UseDefLists use_defs{best_};
    const auto sweep = [&](InputGrowth growth) {
      return Sweep{{remat_info_, rematerializer_, best_, use_defs}, best_, limit, file, growth};
    };
    for (const InputGrowth growth : {InputGrowth::any, InputGrowth::even, InputGrowth::zero}) {
      const u32 level = sweep(growth).least_excess(worst.point);
      if (level >= worst.excess) break;
      if (try_remats(sweep(growth).remats_for(level), worst, limit, file)) return true;
    }
    const u32 level = sweep(InputGrowth::shared).least_excess(worst.point);
    if (level < worst.excess && try_remats(sweep(InputGrowth::shared).remats_for(level), worst, limit, file))
      return true;
    if (size() > small_size) return false;
    const std::vector<Remats> candidates = candidates_at(best_, worst.point, file);
    return std::any_of(candidates.begin(), candidates.end(),
                       [&](const Remats& remats) { return try_remats(remats, worst, limit, file); });
  }

  void reduce(const PressureLimit& limit, File file) {
    for (u32 round = 0; round < most_rounds || size() <= small_size; ++round) {
      const MaxExcess worst = max_excess(best_, limit, file);
      if (worst.excess == 0 || !improve(worst, limit, file)) return;
    }
  }

  // Reduces the ArchVGPRs to what the peak of the AGPRs leaves of the file, and then the other way round.
  void reduce_banks(const PressureLimit& limit) {
    const auto is_over = [&] { return limit.excess_of(bound_to_banks(best_.peaks()), File::vector) != 0; };
    if (is_over()) reduce(limit.split_for(best_.peaks().agprs), File::vector);
    if (is_over()) reduce(limit.split_for(limit.agprs_beside(best_.peaks().vgprs)), File::vector);
  }

  bool try_without(Trial& trial, std::span<const Remat> dropped, const PressureLimit& limit) {
    const std::set<Remat> gone{dropped.begin(), dropped.end()};
    Remats fewer = trial.remats();
    std::erase_if(fewer, [&](const Remat& remat) { return gone.contains(remat); });
    Trial smaller = evaluate(std::move(fewer));
    if (!meets(smaller, limit)) return false;
    trial = std::move(smaller);
    return true;
  }

  void prune(Trial& trial, const PressureLimit& limit) {
    // If a trial refutes the estimate, the next try drops only the first half as many.
    for (u32 tries = 0, share = 1; tries < most_prunings && !trial.remats().empty() && size() > small_size; ++tries) {
      const Remats spare = Pruning{remat_info_, trial, limit}.spare_remats();
      if (spare.size() < share) break;
      if (!try_without(trial, std::span{spare}.first(spare.size() / share), limit)) share *= 2;
    }
    if (size() <= small_size || trial.remats().size() * size() <= exact_effort / 2) prune_exactly(trial, limit);
  }

  // Drops every remat that `trial` can do without, the costliest first. After each success it tries twice as many at
  // once.
  void prune_exactly(Trial& trial, const PressureLimit& limit) {
    // Those that the trial needs as it is now.
    std::set<Remat> needed;
    for (std::size_t before = none; trial.remats().size() < before;) {
      Remats remats = trial.remats();
      before = remats.size();
      std::sort(remats.begin(), remats.end(), [&](const Remat& a, const Remat& b) {
        return std::pair{-rematerializer_.cost(a), a} < std::pair{-rematerializer_.cost(b), b};
      });
      for (std::size_t first = 0, count = remats.size(); first < remats.size();) {
        count = lesser(count, remats.size() - first);
        const bool is_known = count == 1 && !needed.insert(remats[first]).second;
        const bool dropped = !is_known && try_without(trial, std::span{remats}.subspan(first, count), limit);
        if (dropped) needed.clear();
        if (dropped || count == 1) first += count;
        count = dropped ? 2 * count : 1;
      }
    }
  }

  // Best first: any plan must free something at the worst instruction, so its candidates are the only branches.
  void search_cheaper(const PressureLimit& limit) {
    if (size() > small_size) return;
    std::set<std::pair<double, Remats>> open{{0, {}}};
    for (u32 effort = 0; effort < exact_effort && !open.empty() && open.begin()->first < best_.cost();
         effort += size()) {
      Trial trial = evaluate(open.extract(open.begin()).value().second);
      if (meets(trial, limit)) {
        prune(trial, limit);
        best_ = std::move(trial);
        return;
      }
      const File file = trial.peak_sgprs() > limit.sgprs ? File::scalar : File::vector;
      for (const Remats& candidate : candidates_at(trial, max_excess(trial, limit, file).point, file)) {
        std::set<Remat> remats{trial.remats().begin(), trial.remats().end()};
        remats.insert(candidate.begin(), candidate.end());
        double cost = 0;
        for (const Remat& remat : remats) cost += rematerializer_.cost(remat);
        if (remats.size() > trial.remats().size()) open.emplace(cost, Remats{remats.begin(), remats.end()});
      }
    }
  }

  PressureLimit limit_;
  const Liveness* first_;
  RematAnalysis remat_info_;
  Rematerializer rematerializer_;
  Trial best_;
  Agprs original_agprs_;
};

}  // namespace regbudget::detail
