// The table of GPUs, and finding one by name.
#pragma once

#include <array>
#include <regbudget/base/maybe.hpp>
#include <regbudget/detail/families.hpp>
#include <regbudget/detail/text.hpp>
#include <regbudget/hardware/target.hpp>
#include <string_view>

namespace regbudget {

/// Every `gfx` processor of LLVM 24, and the retired gfx940 and gfx941. Later releases add rows, so find one by name.
inline constexpr std::array gpus{
    detail::row("gfx600", 0x20, detail::gfx6),
    detail::row("gfx601", 0x21, detail::gfx6),
    detail::row("gfx602", 0x3a, detail::gfx6),
    detail::row("gfx700", 0x22, detail::gfx7),
    detail::row("gfx701", 0x23, detail::gfx7),
    detail::row("gfx702", 0x24, detail::gfx7),
    detail::row("gfx703", 0x25, detail::gfx7),
    detail::row("gfx704", 0x26, detail::gfx7),
    detail::row("gfx705", 0x3b, detail::gfx7),
    detail::row("gfx801", 0x28, detail::gfx8_xnack),
    detail::row("gfx802", 0x29, detail::gfx8_fixed_sgprs),
    detail::row("gfx803", 0x2a, detail::gfx8),
    detail::row("gfx805", 0x3c, detail::gfx8_fixed_sgprs),
    detail::row("gfx810", 0x2b, detail::gfx8_xnack),
    detail::row("gfx900", 0x2c, detail::gfx9),
    detail::row("gfx902", 0x2d, detail::gfx9),
    detail::row("gfx904", 0x2e, detail::gfx9),
    detail::row("gfx906", 0x2f, detail::vega20),
    detail::row("gfx908", 0x30, detail::cdna1),
    detail::row("gfx909", 0x31, detail::gfx9),
    detail::row("gfx90a", 0x3f, detail::cdna2),
    detail::row("gfx90c", 0x32, detail::gfx9),
    detail::row("gfx940", 0x40, detail::cdna3),
    detail::row("gfx941", 0x4b, detail::cdna3),
    detail::row("gfx942", 0x4c, detail::cdna3),
    detail::row("gfx950", 0x4f, detail::cdna4),
    detail::row("gfx1010", 0x33, detail::rdna1),
    detail::row("gfx1011", 0x34, detail::rdna1),
    detail::row("gfx1012", 0x35, detail::rdna1),
    detail::row("gfx1013", 0x42, detail::rdna1),
    detail::row("gfx1030", 0x36, detail::rdna2_3),
    detail::row("gfx1031", 0x37, detail::rdna2_3),
    detail::row("gfx1032", 0x38, detail::rdna2_3),
    detail::row("gfx1033", 0x39, detail::rdna2_3),
    detail::row("gfx1034", 0x3e, detail::rdna2_3),
    detail::row("gfx1035", 0x3d, detail::rdna2_3),
    detail::row("gfx1036", 0x45, detail::rdna2_3),
    detail::row("gfx1100", 0x41, detail::rdna3_large),
    detail::row("gfx1101", 0x46, detail::rdna3_large),
    detail::row("gfx1102", 0x47, detail::rdna2_3),
    detail::row("gfx1103", 0x44, detail::rdna2_3),
    detail::row("gfx1150", 0x43, detail::rdna2_3),
    detail::row("gfx1151", 0x4a, detail::rdna3_large),
    detail::row("gfx1152", 0x55, detail::rdna2_3),
    detail::row("gfx1153", 0x58, detail::rdna2_3),
    detail::row("gfx1154", 0x57, detail::rdna2_3),
    detail::row("gfx1170", 0x5d, detail::rdna2_3),
    detail::row("gfx1171", 0x5e, detail::rdna2_3),
    detail::row("gfx1172", 0x5c, detail::rdna2_3),
    detail::row("gfx1200", 0x48, detail::rdna4),
    detail::row("gfx1201", 0x4e, detail::rdna4),
    detail::row("gfx1250", 0x49, detail::gfx125),
    detail::row("gfx1250-strict", 0xeb, detail::gfx125),
    detail::row("gfx1251", 0x5a, detail::gfx125),
    detail::row("gfx1310", 0x50, detail::gfx13),
    detail::row("gfx9-generic", 0x51, detail::gfx9),
    detail::row("gfx9-4-generic", 0x5f, detail::cdna3),
    detail::row("gfx10-1-generic", 0x52, detail::rdna1),
    detail::row("gfx10-3-generic", 0x53, detail::rdna2_3),
    detail::row("gfx11-generic", 0x54, detail::rdna2_3),
    detail::row("gfx11-7-generic", 0x62, detail::rdna2_3),
    detail::row("gfx12-generic", 0x59, detail::rdna4),
    detail::row("gfx12-5-generic", 0x5b, detail::gfx125),
    detail::row("gfx13-generic", 0x63, detail::gfx13),
};

/// A card as a program sees it. Each of the two dies of an MI250 is a device of this size.
struct Card {
  /// Such as "MI300X".
  std::string_view name{};
  /// Its processor, such as "gfx942".
  std::string_view gpu{};
  /// Absent where AMD gives no figure, or the name stands for two cards.
  Maybe<ComputeUnits> compute_units{};

  friend constexpr bool operator==(const Card&, const Card&) = default;
};

namespace detail {

// Whether a triple that starts with "amdgpu" and `version` is for the processor `name`. "9.42" is for gfx942, "9.4" for
// gfx9-4-generic, "9" for gfx9-generic, and "12.50s" for gfx1250-strict.
constexpr bool is_subarch_of(std::string_view version, std::string_view name) {
  const std::string_view major = take_until(version, '.');
  if (!consume_folded(name, "gfx") || !consume_folded(name, major)) return false;
  if (version.empty()) return name == "-generic";
  if (version.size() == 1) return consume_folded(name, "-") && consume_folded(name, version) && name == "-generic";
  const bool is_strict = lower_case(version.back()) == 's';
  version.remove_suffix(is_strict ? 1 : 0);
  return consume_folded(name, version) && name == (is_strict ? "-strict" : "");
}

}  // namespace detail

/// `id` without what tools print before a name: a triple, or the brand of a card. It need not name a known GPU. A
/// triple of LLVM 24 that stands alone, such as "amdgpu9.42-amd-amdhsa", gives the processor that it is for.
constexpr std::string_view bare_target_id(std::string_view id) {
  id = detail::trim(id);
  if (detail::starts_folded(id, "amdgcn-") || detail::starts_folded(id, "amdgpu")) {
    std::string_view version = detail::take_until(id, '-');
    while (!id.empty() && !detail::starts_folded(id, "gfx")) detail::take_until(id, '-');
    if (!id.empty() || !detail::consume_folded(version, "amdgpu")) return id;
    for (const Gpu& gpu : gpus) {
      if (detail::is_subarch_of(version, gpu.name)) return gpu.name;
    }
  }
  detail::consume_folded(id, "AMD ");
  detail::consume_folded(id, "Instinct ");
  return id;
}

namespace detail {

// The Instinct cards that `find_target` knows. cards.hpp adds the rest.
inline constexpr std::array core_cards{
    Card{"MI355X", "gfx950", ComputeUnits{256}}, Card{"MI350X", "gfx950", ComputeUnits{256}},
    Card{"MI325X", "gfx942", ComputeUnits{304}}, Card{"MI300X", "gfx942", ComputeUnits{304}},
    Card{"MI300A", "gfx942", ComputeUnits{228}}, Card{"MI250X", "gfx90a", ComputeUnits{110}},
    Card{"MI250", "gfx90a", ComputeUnits{104}},  Card{"MI210", "gfx90a", ComputeUnits{104}},
    Card{"MI100", "gfx908", ComputeUnits{120}},  Card{"MI60", "gfx906", ComputeUnits{64}},
    Card{"MI50", "gfx906", ComputeUnits{60}},    Card{"MI25", "gfx900", ComputeUnits{64}},
};

// The driver's gfx_target_version, or 0 for a generic processor. A name has the minor and the stepping in hexadecimal.
constexpr u32 target_version(std::string_view name) {
  if (!consume_folded(name, "gfx") || name.size() < 3) return 0;
  const Maybe<u32> major = parse_digits({name.begin(), name.end() - 2}, 10);
  const Maybe<u32> rest = parse_digits({name.end() - 2, name.end()}, 16);
  return major && rest ? (*major * 10000) + (*rest / 16 * 100) + (*rest % 16) : 0;
}

constexpr Maybe<Gpu> find_gpu(std::string_view name) {
  name = bare_target_id(name);
  const u32 version = parse_digits(name, 10).value_or(0);
  for (const Card& card : core_cards) {
    if (equal_folded(name, card.name)) name = card.gpu;
  }
  for (const Gpu& gpu : gpus) {
    if (version != 0 ? version == target_version(gpu.name) : equal_folded(name, gpu.name)) return gpu;
  }
  return {};
}

// Reads "xnack+" or the like into `mode`. False if it is none such, or contradicts what `mode` holds.
constexpr bool read_feature(std::string_view text, Mode& mode) {
  const bool is_xnack = consume_folded(text, "xnack");
  if ((!is_xnack && !consume_folded(text, "sramecc")) || (text != "+" && text != "-")) return false;
  Feature& feature = is_xnack ? mode.xnack : mode.sramecc;
  const Feature wanted = text == "+" ? Feature::on : Feature::off;
  if (feature != Feature::any && feature != wanted) return false;
  feature = wanted;
  return true;
}

constexpr Result<Target> find_with_features(std::string_view name, std::string_view features, Mode mode) {
  const Maybe<Gpu> gpu = find_gpu(name);
  if (!gpu) return Error{ErrorCode::unknown_gpu, name};
  while (!features.empty()) {
    const std::string_view feature = trim(take_until(features, ':'));
    if (!read_feature(feature, mode)) return Error{ErrorCode::bad_target_feature, feature};
  }
  return make_target(*gpu, mode);
}

// By number, because matching names here would slow down every source file that includes the core.
constexpr Target headline_target(u8 elf_machine) {
  const Gpu* gpu = gpus.data();
  while (gpu->elf_machine != elf_machine) ++gpu;
  return *make_target(*gpu);
}

}  // namespace detail

/// The target for a processor ("gfx942"), a target ID ("gfx90a:sramecc+:xnack-", with or without its triple), the
/// driver's gfx_target_version ("90402") or an Instinct card ("MI300X"), in any letter case.
constexpr Result<Target> find_target(std::string_view id, Mode mode = {}) {
  const std::string_view name = detail::take_until(id, ':');
  return detail::find_with_features(name, id, mode);
}

/// Every set of rules, the newest first.
inline constexpr std::array rule_sets{Rules::llvm24, Rules::llvm23, Rules::llvm22, Rules::llvm19};

/// The rules of that name, such as "llvm22", in any letter case.
constexpr Maybe<Rules> find_rules(std::string_view text) {
  for (const Rules rules : rule_sets) {
    if (detail::equal_folded(detail::trim(text), name(rules))) return rules;
  }
  return {};
}

/// The headline targets, in their default mode. Any other is `constexpr Target t = *find_target("gfx1100");`.
inline constexpr Target gfx900 = detail::headline_target(0x2c);
/// The MI100.
inline constexpr Target gfx908 = detail::headline_target(0x30);
/// The MI200 series.
inline constexpr Target gfx90a = detail::headline_target(0x3f);
/// The MI300 series.
inline constexpr Target gfx942 = detail::headline_target(0x4c);

}  // namespace regbudget
