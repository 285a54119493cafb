#include "formats/mir/registers.hpp"

#include <array>
#include <bit>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {

Value parse_class(std::string_view name) {
  using enum RegisterKind;
  constexpr std::array<std::pair<std::string_view, RegisterKind>, 12> banks{{{"vgpr_", vgpr},
                                                                             {"vreg_", vgpr},
                                                                             {"sreg_", sgpr},
                                                                             {"sgpr_", sgpr},
                                                                             {"av_", avgpr},
                                                                             {"agpr_", agpr},
                                                                             {"areg_", agpr},
                                                                             {"ccr_sgpr_", sgpr},
                                                                             {"gfx_ccr_sgpr_", sgpr},
                                                                             {"ttmp_", sgpr},
                                                                             {"vs_", vgpr},
                                                                             {"vregorlds_", vgpr}}};
  if (name == "_" || name == "vgpr" || name == "sgpr" || name == "agpr" || name == "vcc") {
    refuse("a generic register has no class yet; take the MIR after instruction selection");
  }
  for (const auto& [prefix, kind] : banks) {
    std::string_view rest = name;
    if (!consume(rest, prefix)) continue;
    if (!consume(rest, "lo")) consume(rest, "hi");
    const std::uint32_t bits = leading_number(rest).value_or(0);
    // A one-bit class is a placeholder that becomes one register.
    if (bits == 1) return {kind, 32};
    if (bits != 0 && bits % 16 == 0 && bits <= 1024) return {kind, bits};
  }
  refuse("'{}' is not an AMDGPU register class", name);
}

Parts parse_subregister(std::string_view name) {
  if (name.empty()) return Parts::all();
  Parts parts;
  for (std::string_view rest = name; !rest.empty();) {
    const Maybe<std::uint32_t> index = consume(rest, "sub") ? take_number(rest) : Maybe<std::uint32_t>{};
    if (index) consume(rest, "_");
    const bool low = consume(rest, "lo16");
    const bool high = !low && consume(rest, "hi16");
    if (low || high) consume(rest, "_");
    if (index.value_or(0) >= 32 || (!index && !low && !high)) refuse("'{}' is not an AMDGPU subregister", name);
    parts = parts | Parts::halves((2 * index.value_or(0)) + (high ? 1 : 0), low || high ? 1 : 2);
  }
  return parts;
}

std::string subregister_words(const Value& value, Parts parts) {
  if (parts == Parts::halves(0, value.bits / 16)) return "";
  constexpr std::array<std::string_view, 4> halves{"", "_lo16", "_hi16", ""};
  std::string words;
  for (std::uint32_t index = 0; index < 32; ++index) {
    const std::uint64_t pair = (parts.mask >> (2 * index)) & 3;
    if (pair != 0) words += fmt::format("{}sub{}{}", words.empty() ? "" : " ", index, halves[pair]);
  }
  return words;
}

bool is_vector_name(std::string_view name) { return starts_with_any(name, {"vgpr", "agpr"}); }

std::vector<Register> parse_vector_name(std::string_view name) {
  std::vector<Register> units;
  while (!name.empty()) {
    std::string_view word = take_until(name, '_');
    if (!is_vector_name(word)) return {};
    const RegisterKind kind = word.starts_with('a') ? RegisterKind::agpr : RegisterKind::vgpr;
    word.remove_prefix(4);
    const Maybe<std::uint32_t> number = take_number(word);
    if (!number || !word.empty()) return {};
    units.push_back({kind, *number});
  }
  return units;
}

std::string vector_name(Register place, Parts parts) {
  const std::string_view bank = place.kind == RegisterKind::agpr ? "agpr" : "vgpr";
  const auto start = static_cast<std::uint32_t>(std::countr_zero(parts.mask));
  const auto halves = static_cast<std::uint32_t>(std::popcount(parts.mask));
  const std::uint32_t first = place.first + (start / 2);
  if (halves == 1 && place.kind == RegisterKind::vgpr)
    return fmt::format("{}{}_{}16", bank, first, start % 2 == 0 ? "lo" : "hi");
  const std::uint32_t width = halves / 2;
  if (start % 2 != 0 || halves % 2 != 0 || parts != Parts::halves(start, halves) ||
      (width > 12 && width != 16 && width != 32))
    return "";
  std::string name;
  for (std::uint32_t i = 0; i < width; ++i) name += fmt::format("{}{}{}", i == 0 ? "" : "_", bank, first + i);
  return name;
}

bool class_allows(std::string_view name, Register place) {
  if (!is_one_of(take_until(name, '_'), {"vgpr", "vreg", "agpr", "areg", "av"})) return false;
  const std::uint32_t bits = take_number(name).value_or(0);
  if (bits < 16) return false;
  if (consume(name, "_lo") && place.first + ((bits + 31) / 32) > take_number(name).value_or(0)) return false;
  if (consume(name, "_align2") && place.first % 2 != 0) return false;
  return name.empty();
}

}  // namespace regbudget::tool::mir
