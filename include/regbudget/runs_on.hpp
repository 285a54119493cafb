// Opt-in: which code a GPU can run.
#pragma once

#include <array>
#include <regbudget/targets.hpp>
#include <string_view>

namespace regbudget {

/// The generic processor whose code runs on `processor`, such as "gfx11-generic" for "gfx1100"; or empty.
constexpr std::string_view generic_processor(std::string_view processor) {
  // The first prefix that matches counts.
  constexpr std::array<std::array<std::string_view, 2>, 14> by_prefix{{{"gfx1250-strict", ""},
                                                                       {"gfx908", ""},
                                                                       {"gfx90a", ""},
                                                                       {"gfx90", "gfx9-generic"},
                                                                       {"gfx942", "gfx9-4-generic"},
                                                                       {"gfx950", "gfx9-4-generic"},
                                                                       {"gfx101", "gfx10-1-generic"},
                                                                       {"gfx103", "gfx10-3-generic"},
                                                                       {"gfx110", "gfx11-generic"},
                                                                       {"gfx115", "gfx11-generic"},
                                                                       {"gfx117", "gfx11-7-generic"},
                                                                       {"gfx120", "gfx12-generic"},
                                                                       {"gfx125", "gfx12-5-generic"},
                                                                       {"gfx131", "gfx13-generic"}}};
  for (const auto& [prefix, generic] : by_prefix) {
    if (processor.starts_with(prefix)) return generic;
  }
  return {};
}

namespace detail {

// Code objects of version 3 write "gfx906+xnack".
constexpr Feature feature_in(std::string_view id, std::string_view feature) {
  const std::size_t at = id.find(feature);
  if (at == std::string_view::npos) return Feature::any;
  return id.substr(at + feature.size()).starts_with('-') ? Feature::off : Feature::on;
}

}  // namespace detail

/// True if code for the target ID `code` runs on `device`. Both are in lower case and without a triple, and need not
/// name a known GPU. A feature that either leaves out fits both of its settings.
constexpr bool runs_on(std::string_view code, std::string_view device) {
  const std::string_view built_for = code.substr(0, code.find_first_of(":+"));
  const std::string_view processor = device.substr(0, device.find(':'));
  const auto fits = [&](std::string_view feature) {
    const Feature needed = detail::feature_in(code, feature);
    const Feature given = detail::feature_in(device, feature);
    return needed == given || needed == Feature::any || given == Feature::any;
  };
  return !built_for.empty() && (built_for == processor || built_for == generic_processor(processor)) && fits("xnack") &&
         fits("sramecc");
}

}  // namespace regbudget
