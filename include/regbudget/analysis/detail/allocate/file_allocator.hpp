// Allocates one register file: it packs the variables, and spills until they pack.
//
// Idea: the spiller brings the pressure within the budget, but tuples leave gaps. Wherever a piece ends up too high,
// the next round keeps more registers free. At the widest margin all that can be is spilled, and the rest is split at
// each gap. Invariant: margins only grow, so the rounds end.
#pragma once

#include <memory>
#include <regbudget/analysis/detail/allocate/parallel_move.hpp>
#include <regbudget/analysis/detail/allocate/spiller.hpp>
#include <regbudget/analysis/detail/assign/search.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

// The moves of one gap, or of one copy.
struct MoveGroup {
  InstructionId instruction{};
  bool is_copy = false;
  std::vector<MachineStep> steps{};
};

class FileAllocator {
 public:
  FileAllocator(const FileTask& task, Variables variables)
      : task_(task), variables_(std::move(variables)), pieces_(task_, variables_) {
    if (!pack(/*is_first=*/true).empty()) spill();
    if (obstacle) return;
    places_ = std::make_unique<Places>(task_, variables_, pieces_, map_);
    sequence_moves();
  }

  // Its members point at each other.
  FileAllocator(const FileAllocator&) = delete;
  FileAllocator& operator=(const FileAllocator&) = delete;
  FileAllocator(FileAllocator&&) = delete;
  FileAllocator& operator=(FileAllocator&&) = delete;
  ~FileAllocator() = default;

  // The rest is only for a file without an obstacle.
  [[nodiscard]] MachinePlace place(const Operand& operand, ProgPoint point) const {
    return places_->of(pieces_.at(*variables_.live.of_value[operand.value.index] + first_register(operand), point));
  }
  [[nodiscard]] u32 lane_vgpr(u32 number) const {
    return places_->of(pieces_.at({variables_.lane_vgprs[number]}, 0)).first;
  }
  [[nodiscard]] bool is_idle(InstructionId transfer) const {
    return std::ranges::binary_search(variables_.idle_transfers, transfer);
  }
  [[nodiscard]] bool has_spills() const { return pieces_.slot_count != 0; }
  [[nodiscard]] ByBank used() const { return places_->used; }
  // The slots of scratch, or the lanes.
  [[nodiscard]] u32 memory() const { return places_->memory; }

  // The lowered instruction at which it does not fit.
  Maybe<InstructionId> obstacle;
  // In order.
  std::vector<MoveGroup> moves;

 private:
  static constexpr u32 widest_margin = 2048;

  // Returns the pieces that are in the way, if there are any.
  std::vector<bool> pack(bool is_first) {
    const Banks& banks = task_.banks;
    const Problem problem{pieces_.bundles, pieces_.segments, pieces_.hints(), point_count(task_.function()),
                          banks.count()};
    FirstFit first_fit{problem, banks, {}};
    std::vector<bool> is_in_the_way(problem.bundles.size());
    const std::vector<BundleId> clashes = first_fit.clashes();
    for (const BundleId id : clashes) is_in_the_way[id.index] = true;
    if (!clashes.empty()) return is_in_the_way;
    const bool is_hopeless = first_fit.least > banks.allowed || first_fit.least_used[0] > banks.sizes[0] ||
                             first_fit.least_used[1] > banks.sizes[1];
    if (is_hopeless && is_first) return {true};
    const u32 enough = is_first ? lesser(banks.same_waves_up_to(first_fit.least), banks.allowed) : banks.allowed;
    map_ = Search{problem, banks, first_fit}.run(enough, is_hopeless ? 1 : task_.options->effort, enough);
    if (banks.holds(map_)) return {};
    for (const BundleId id : problem.ids())
      is_in_the_way[id.index] = banks.is_above(banks.allowed, map_, problem[id], map_.regs[id.index]);
    return is_in_the_way;
  }

  void spill() {
    constexpr u32 most_rounds = 40;
    spans_ = std::make_unique<Spans>(task_, variables_);
    Spiller spiller{task_, variables_, *spans_};
    std::vector<u32> margins(point_count(task_.function()));
    for (u32 round = 0;; ++round) {
      spiller.run(margins);
      pieces_ = {task_, variables_, *spans_,
                 [&](ProgPoint gap) { return greater(margins[gap - 1], margins[gap]) == widest_margin; }};
      const std::vector<bool> is_in_the_way = pack(/*is_first=*/false);
      if (is_in_the_way.empty()) return;
      Intervals crowded;
      for (const BundleSegment& segment : pieces_.segments) {
        if (is_in_the_way[segment.bundle.index]) crowded.add({segment.start, segment.stop});
      }
      // A piece that is only named has no segment, and the one in its way may be anywhere.
      const Interval all{0, size_of(margins)};
      if (round < most_rounds && widen(margins, crowded.all(), 1)) continue;
      if (widen(margins, std::array{all}, widest_margin)) continue;
      obstacle = spans_->instruction_at(spiller.tightest(crowded.all().empty() ? all : crowded.all().front()));
      return;
    }
  }

  static bool widen(std::vector<u32>& margins, std::span<const Interval> crowded, u32 least) {
    bool has_grown = false;
    for (const Interval points : crowded) {
      for (u32& margin : std::span{margins}.subspan(points.start, points.stop - points.start)) {
        has_grown |= margin != widest_margin;
        margin = within(2 * margin, least, widest_margin);
      }
    }
    return has_grown;
  }

  void sequence_moves() {
    const auto key = [](const PieceMove& move) { return std::pair{move.instruction, move.is_copy}; };
    sort_stably(pieces_.moves, key);
    for (auto next = pieces_.moves.begin(); next != pieces_.moves.end() && !obstacle;) {
      MoveGroup& group = moves.emplace_back(MoveGroup{next->instruction, next->is_copy});
      const ProgPoint after = task_.reads(group.instruction) + (group.is_copy ? 1 : 0);
      ParallelMove parallel{*task_.target, *places_, {after - 1, after + 1}};
      for (const auto own = key(*next); next != pieces_.moves.end() && key(*next) == own; ++next)
        parallel.add(places_->of(next->from), places_->of(next->to));
      const auto is_forbidden = [&](const MachineStep& step) {
        return step.to.kind == PlaceKind::scratch && !task_.options->allows_scratch;
      };
      if (!std::move(parallel).sequence(group.steps)) obstacle = group.instruction;
      if (std::ranges::any_of(group.steps, is_forbidden)) obstacle = next_staying(group.instruction);
    }
  }

  [[nodiscard]] InstructionId next_staying(InstructionId id) const {
    const Region rest{id, task_.function().instructions(task_.function().instruction(id).block).last};
    const auto found =
        std::ranges::find(rest, Opcode::instruction, [&](InstructionId later) { return task_[later].opcode; });
    return found == rest.end() ? id : *found;
  }

  FileTask task_;
  Variables variables_;
  std::unique_ptr<Spans> spans_;
  Pieces pieces_;
  RegMap map_;
  std::unique_ptr<Places> places_;
};

}  // namespace regbudget::detail
