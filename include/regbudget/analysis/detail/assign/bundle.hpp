// A bundle is a value, or several that were coalesced, and gets one run of registers for its whole life.
#pragma once

#include <algorithm>
#include <regbudget/alignment.hpp>
#include <regbudget/analysis/detail/assign/segments.hpp>
#include <vector>

namespace regbudget::detail {

using BundleId = Id<struct BundleKind>;

struct Bundle {
  RegisterKind kind = RegisterKind::avgpr;
  u32 width = 0;
  u32 alignment = 1;
  // One more than its highest register that an operand names. The kernel's count leaves out the rest of a tuple.
  u32 named = 0;
  Maybe<u32> fixed{};
  // Its first register is below this.
  u32 first_below = u32_max;
  // It stands for reserved registers, which a value that is fixed there may have.
  bool admits_fixed = false;
  // `Problem` works out the last three. The area is the sum over its registers of the points at which each is live.
  ProgPoint start = u32_max;
  ProgPoint stop = 0;
  u64 area = 0;
};

constexpr Bundle bundle_for(const Target& target, const Value& value) {
  const bool is_bound = value.kind == RegisterKind::avgpr && value.fixed;
  const RegisterKind kind = is_bound ? RegisterKind::vgpr : value.kind;
  const u32 width = width_of(value);
  return {.kind = kind,
          .width = width,
          .alignment = greater(value.alignment, alignment(target, kind, width)),
          .named = value.argument ? width : 0,
          .fixed = value.fixed,
          .first_below = value.highest ? saturate(saturating_sub<u64>(u64{*value.highest} + 2, width)) : u32_max};
}

// The bundle that has `lower` at its start and `upper` from its register `offset` on, if one can keep the rules of
// both.
constexpr Maybe<Bundle> joined(Bundle lower, const Bundle& upper, u32 offset) {
  if (lower.kind == RegisterKind::avgpr) lower.kind = upper.kind;
  lower.width = greater(lower.width, offset + upper.width);
  lower.alignment = greater(lower.alignment, upper.alignment);
  if (upper.named != 0) lower.named = greater(lower.named, offset + upper.named);
  if (upper.first_below != u32_max)
    lower.first_below = lesser(lower.first_below, saturating_sub(upper.first_below, offset));
  if (upper.fixed && !lower.fixed) lower.fixed = saturating_sub(*upper.fixed, offset);
  const u32 first = lower.fixed.value_or(0);
  if ((upper.kind != lower.kind && upper.kind != RegisterKind::avgpr) || lower.width > 32 ||
      offset % upper.alignment != 0 || first % lower.alignment != 0 || first >= lower.first_below ||
      (upper.fixed && *upper.fixed != first + offset))
    return {};
  return lower;
}

// A register of a bundle, or the first of several.
struct BundleRegister {
  BundleId bundle{};
  u32 offset = 0;

  friend constexpr BundleRegister operator+(BundleRegister first, u32 more) {
    return {first.bundle, first.offset + more};
  }
  friend constexpr bool operator==(BundleRegister, BundleRegister) = default;
};

// As a `LiveSegment`, of a bundle.
struct BundleSegment {
  BundleId bundle{};
  ProgPoint start = 0;
  ProgPoint stop = 0;
  RegisterMask registers = 0;
  bool is_certain = true;
};

// A copy disappears if `bundle` begins `distance` registers above `other`, in the same bank.
struct CopyHint {
  BundleId bundle{};
  BundleId other{};
  int distance = 0;
  // Higher for a copy that runs more often.
  u32 weight = 1;
};

// The bundles of one register file, and where they are live.
struct LiveBundles {
  std::vector<Bundle> bundles;
  std::vector<BundleSegment> segments;
  // By value, where it begins. Nothing for a value of the other file.
  std::vector<Maybe<BundleRegister>> of_value;

  // `leader` gives the value that stands for all those in one bundle.
  static LiveBundles of(const Target& target, const Function& function, File file,
                        std::span<const LiveSegment> segments, auto leader) {
    LiveBundles live{{}, {}, std::vector<Maybe<BundleRegister>>(function.values().size())};
    std::vector<u64> named(function.values().size());
    for (const Operand& operand : function.operands()) named[operand.value.index] |= operand.parts.mask;
    for (const ValueId id : function.values()) {
      if (file_of(function.value(id).kind) != file) continue;
      Bundle own = bundle_for(target, function.value(id));
      own.named = greater(own.named, divide_up(bits_needed(named[id.index]), 2));
      Maybe<BundleRegister>& shared = live.of_value[leader(id).index];
      if (shared) {
        live.bundles[shared->bundle.index] = *joined(live.bundles[shared->bundle.index], own, 0);
      } else {
        shared = BundleRegister{{size_of(live.bundles)}};
        live.bundles.push_back(own);
      }
      live.of_value[id.index] = shared;
    }
    live.segments.reserve(segments.size());
    for (const LiveSegment& segment : segments) {
      live.segments.push_back({live.of_value[segment.value.index]->bundle, segment.start, segment.stop,
                               segment.registers, segment.is_certain});
    }
    return live;
  }
};

// Joins the segments of a bundle that differ only in their registers, from number `first` on.
inline void join_registers(std::vector<BundleSegment>& segments, std::size_t first = 0) {
  const auto key = [](const BundleSegment& segment) {
    return std::pair{segment.bundle.index, (u64{segment.start} << 32) | segment.stop};
  };
  std::ranges::sort(std::span{segments}.subspan(first), {}, key);
  std::size_t kept = first;
  for (const BundleSegment& segment : std::span{segments}.subspan(first)) {
    if (kept > first && key(segments[kept - 1]) == key(segment)) {
      segments[kept - 1].registers |= segment.registers;
    } else {
      segments[kept++] = segment;
    }
  }
  segments.resize(kept);
}

}  // namespace regbudget::detail
