// Opt-in: graphics cards with their CUs, found by the names that people and rocminfo use.
#pragma once

#include <array>
#include <regbudget/targets.hpp>
#include <string_view>

namespace regbudget {

namespace detail {

// Those that would only slow the core's compilation down.
inline constexpr std::array further_cards{
    Card{"MI308X", "gfx942"},
    Card{"MI250X/MI250", "gfx90a"},
    Card{"MI50/MI60", "gfx906"},
    Card{"Radeon VII", "gfx906", ComputeUnits{60}},
    Card{"MI8", "gfx803", ComputeUnits{64}},
    Card{"MI6", "gfx803", ComputeUnits{36}},
    Card{"R9700", "gfx1201", ComputeUnits{64}},
    Card{"R9700S", "gfx1201", ComputeUnits{64}},
    Card{"R9600D", "gfx1201", ComputeUnits{48}},
    Card{"RX 9070 XT", "gfx1201", ComputeUnits{64}},
    Card{"RX 9070", "gfx1201", ComputeUnits{56}},
    Card{"RX 9070 GRE", "gfx1201", ComputeUnits{48}},
    Card{"RX 9060 XT", "gfx1200", ComputeUnits{32}},
    Card{"RX 9060 XT LP", "gfx1200", ComputeUnits{32}},
    Card{"RX 9060", "gfx1200", ComputeUnits{28}},
    Card{"W7900", "gfx1100", ComputeUnits{96}},
    Card{"W7900D", "gfx1100"},
    Card{"W7800", "gfx1100", ComputeUnits{70}},
    Card{"RX 7900 XTX", "gfx1100", ComputeUnits{96}},
    Card{"RX 7900 XT", "gfx1100", ComputeUnits{84}},
    Card{"RX 7900 GRE", "gfx1100", ComputeUnits{80}},
    Card{"V710", "gfx1101", ComputeUnits{54}},
    Card{"W7700", "gfx1101", ComputeUnits{48}},
    Card{"RX 7800 XT", "gfx1101", ComputeUnits{60}},
    Card{"RX 7700 XT", "gfx1101", ComputeUnits{54}},
    Card{"RX 7700", "gfx1101", ComputeUnits{40}},
    Card{"RX 7600", "gfx1102", ComputeUnits{32}},
    Card{"8065S", "gfx1151", ComputeUnits{40}},
    Card{"8060S", "gfx1151", ComputeUnits{40}},
    Card{"8050S", "gfx1151", ComputeUnits{32}},
    Card{"8040S", "gfx1151", ComputeUnits{16}},
    Card{"890M", "gfx1150", ComputeUnits{16}},
    Card{"880M", "gfx1150", ComputeUnits{12}},
    Card{"860M", "gfx1152", ComputeUnits{8}},
    Card{"840M", "gfx1152", ComputeUnits{4}},
    Card{"820M", "gfx1152", ComputeUnits{2}},
    Card{"780M", "gfx1103", ComputeUnits{12}},
    Card{"760M", "gfx1103", ComputeUnits{8}},
    Card{"740M", "gfx1103", ComputeUnits{4}},
    Card{"Ryzen AI Max+ 395", "gfx1151", ComputeUnits{40}},
    Card{"Ryzen AI 9 HX 375", "gfx1150", ComputeUnits{16}},
    Card{"Ryzen AI 7 350", "gfx1152", ComputeUnits{8}},
    Card{"Ryzen 9 270", "gfx1103", ComputeUnits{12}},
    Card{"Ryzen 7 7840U", "gfx1103", ComputeUnits{12}},
    Card{"V620", "gfx1030", ComputeUnits{72}},
    Card{"W6800", "gfx1030", ComputeUnits{60}},
    Card{"W6600", "gfx1032", ComputeUnits{28}},
    Card{"W5500", "gfx1012", ComputeUnits{22}},
    Card{"RX 6950 XT", "gfx1030", ComputeUnits{80}},
    Card{"RX 6900 XT", "gfx1030", ComputeUnits{80}},
    Card{"RX 6800 XT", "gfx1030", ComputeUnits{72}},
    Card{"RX 6800", "gfx1030", ComputeUnits{60}},
    Card{"RX 6750 XT", "gfx1031", ComputeUnits{40}},
    Card{"RX 6700 XT", "gfx1031", ComputeUnits{40}},
    Card{"RX 6700", "gfx1031", ComputeUnits{36}},
    Card{"RX 6650 XT", "gfx1032", ComputeUnits{32}},
    Card{"RX 6600 XT", "gfx1032", ComputeUnits{32}},
    Card{"RX 6600", "gfx1032", ComputeUnits{28}},
};

// Removes what does not tell one card from another: spaces, punctuation, brands and form factors.
constexpr void skip_branding(std::string_view& text) {
  constexpr std::array<std::string_view, 21> noise{
      " ",   "\t", "\r", "\n",       "-",   "_",  "(tm)",        "\xE2\x84\xA2", "amd", "instinct", "radeon",
      "pro", "ai", "rx", "graphics", "oam", "vf", "accelerator", "dual slot",    "hf",  "48gb"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view word : noise) consume_folded(text, word);
  }
}

// What `name` has beyond `typed`, or nothing if it begins otherwise.
constexpr Maybe<std::string_view> rest_of_name(std::string_view typed, std::string_view name) {
  for (;; typed.remove_prefix(1), name.remove_prefix(1)) {
    skip_branding(typed);
    skip_branding(name);
    if (typed.empty()) return name;
    if (name.empty() || lower_case(typed.front()) != lower_case(name.front())) return {};
  }
}

}  // namespace detail

/// From ROCm's page of GPU specifications. Later releases add rows.
inline constexpr auto cards = [] {
  std::array<Card, detail::core_cards.size() + detail::further_cards.size()> all{};
  std::size_t size = 0;
  for (const Card& card : detail::core_cards) all[size++] = card;
  for (const Card& card : detail::further_cards) all[size++] = card;
  return all;
}();

/// The card of that name, such as "AMD Radeon RX 7900 XTX" or "7900xtx". Target features may follow a colon.
constexpr Maybe<Card> find_card(std::string_view id) {
  std::string_view name = detail::take_until(id, ':');
  // An APU's name ends in that of its graphics: "AMD Ryzen 7 7840U w/ Radeon 780M Graphics".
  for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(1)) {
    if (detail::consume_folded(rest, " w/ ")) name = rest;
    if (rest.empty()) break;
  }
  detail::skip_branding(name);
  for (const Card& card : cards) {
    if (const auto rest = detail::rest_of_name(name, card.name); rest && rest->empty()) return card;
  }
  return {};
}

/// True if `typed` is how a name of `card` begins, as "Radeon RX 7900" is for the RX 7900 XTX.
constexpr bool begins_name(std::string_view typed, const Card& card) {
  return detail::rest_of_name(typed, card.name).has_value();
}

/// As `find_target`, for every one of `cards` too.
constexpr Result<Target> find_card_or_target(std::string_view id, const Mode& mode = {}) {
  if (const Result<Target> target = find_target(id, mode); target || target.error().code != ErrorCode::unknown_gpu)
    return target;
  const Maybe<Card> card = find_card(id);
  const std::string_view name = detail::take_until(id, ':');
  return detail::find_with_features(card ? card->gpu : name, id, mode);
}

}  // namespace regbudget
