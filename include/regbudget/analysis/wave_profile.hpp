// Block frequencies from measured wave counts. A wave pays for a divergent block in full, however few lanes are active.
#pragma once

#include <algorithm>
#include <cstdint>
#include <regbudget/analysis/frequency.hpp>
#include <string_view>
#include <vector>

namespace regbudget {

/// What was measured, on the blocks of the source function.
struct WaveProfile {
  /// The graph of the source function.
  ControlFlow source{};
  /// The waves that entered the function; 0 means no profile.
  std::uint64_t entry_waves = 0;
  /// For each source block, the waves that ran it, if measured.
  std::vector<Maybe<std::uint64_t>> waves{};
};

/// Why a measured count does not carry over to a machine block.
enum class Mismatch : std::uint8_t { no_machine_block, split_block, predecessors_differ, successors_differ };

/// One line of English for `mismatch`.
constexpr std::string_view describe(Mismatch mismatch) {
  switch (mismatch) {
    case Mismatch::no_machine_block: return "no machine block came from it";
    case Mismatch::split_block: return "several machine blocks came from it";
    case Mismatch::predecessors_differ: return "its predecessors changed";
    case Mismatch::successors_differ: return "its successors changed";
  }
  return "unknown mismatch";
}

/// A measured source block that was left out.
struct Rejection {
  BlockId source{};   ///< The block of the source function.
  Mismatch reason{};  ///< Why it was left out.

  friend constexpr bool operator==(const Rejection&, const Rejection&) = default;
};

/// Frequencies of the machine blocks, with what the profile did to them.
struct ProfiledFrequencies {
  /// One for each machine block.
  std::vector<double> frequencies{};
  /// False if there was no profile.
  bool profiled = false;
  /// Counts that were taken.
  std::uint32_t accepted = 0;
  /// Those of `accepted` that changed a frequency.
  std::uint32_t changed = 0;
  std::vector<Rejection> rejections{};  ///< The counts that were not taken.
};

namespace detail {

// Which machine block stands for each source block.
class BlockMapping {
 public:
  BlockMapping(const ControlFlow& source, const ControlFlow& machine, std::span<const Maybe<BlockId>> sources)
      : source_(&source), machine_(&machine), only_(source.blocks().size(), none) {
    for (const BlockId block : machine.blocks()) {
      if (const Maybe<BlockId> from = sources[block.index])
        only_[from->index] = only_[from->index] == none ? block.index : several;
    }
  }

  [[nodiscard]] BlockId machine_block(BlockId source) const { return {only_[source.index]}; }

  [[nodiscard]] Maybe<Mismatch> mismatch(BlockId source) const {
    const BlockId block = machine_block(source);
    if (block.index == none) return Mismatch::no_machine_block;
    if (block.index == several) return Mismatch::split_block;
    if (!correspond(source_->edges_to(source), machine_->edges_to(block), &Edge::from))
      return Mismatch::predecessors_differ;
    if (!correspond(source_->edges_from(source), machine_->edges_from(block), &Edge::to))
      return Mismatch::successors_differ;
    return {};
  }

 private:
  static constexpr u32 several = none - 1;

  // As sets, since a switch may name one block twice.
  [[nodiscard]] bool correspond(std::span<const Edge> source, std::span<const Edge> machine,
                                BlockId Edge::* end) const {
    std::vector<BlockId> expected;
    std::vector<BlockId> found;
    for (const Edge& edge : source) expected.push_back(machine_block(edge.*end));
    for (const Edge& edge : machine) found.push_back(edge.*end);
    for (std::vector<BlockId>* blocks : {&expected, &found}) {
      std::sort(blocks->begin(), blocks->end());
      blocks->erase(std::unique(blocks->begin(), blocks->end()), blocks->end());
    }
    return expected == found;
  }

  const ControlFlow* source_;
  const ControlFlow* machine_;
  std::vector<u32> only_;
};

}  // namespace detail

/// Replaces the static `frequencies` of the blocks of `machine` where a count carries over. `sources` has the source
/// block of each, if any. A count is taken only if one machine block came from its block, and the same holds for all
/// its neighbours, which must not have changed.
inline Result<ProfiledFrequencies> apply_profile(const WaveProfile& profile, const ControlFlow& machine,
                                                 std::span<const Maybe<BlockId>> sources,
                                                 std::span<const double> frequencies) {
  if (const auto error = detail::check_frequencies(machine, frequencies)) return *error;
  if (sources.size() != frequencies.size()) return Error{ErrorCode::wrong_size, "sources"};
  if (profile.waves.size() != profile.source.blocks().size()) return Error{ErrorCode::wrong_size, "waves"};
  const bool has_source = profile.entry_waves != 0 || !profile.waves.empty();
  for (const BlockId block : machine.blocks()) {
    const Maybe<BlockId> source = sources[block.index];
    if (has_source && source && !profile.source.blocks().contains(*source))
      return Error{ErrorCode::unknown_block, "source", block.index};
  }
  ProfiledFrequencies result{{frequencies.begin(), frequencies.end()}, profile.entry_waves != 0};
  if (!result.profiled) return result;

  const detail::BlockMapping mapping{profile.source, machine, sources};
  for (const BlockId source : profile.source.blocks()) {
    const Maybe<std::uint64_t> waves = profile.waves[source.index];
    if (!waves) continue;
    if (const Maybe<Mismatch> mismatch = mapping.mismatch(source)) {
      result.rejections.push_back({source, *mismatch});
      continue;
    }
    // A block that ran must not look free, even beside an entry of frequency 0.
    const double scaled = static_cast<double>(*waves) / static_cast<double>(profile.entry_waves) * frequencies.front();
    const double measured = *waves == 0 ? 0 : detail::within(scaled, 1e-300, max_frequency);
    double& frequency = result.frequencies[mapping.machine_block(source).index];
    ++result.accepted;
    if (frequency != measured) ++result.changed;
    frequency = measured;
  }
  return result;
}

}  // namespace regbudget
