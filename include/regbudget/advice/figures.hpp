// Opt-in: the answers as keys and values, for any format. The keys are those of `regbudget query`.
//
// `each_figure(answer, visit)` calls `visit(key, value)` for each member, and is the one list of them.
#pragma once

#include <array>
#include <regbudget/regbudget.hpp>
#include <regbudget/words.hpp>
#include <span>
#include <string_view>
#include <type_traits>

namespace regbudget {

///@{
/// Calls `visit(key, value)` for each figure of an answer, with its key in JSON.
constexpr void each_figure(const Target& target, auto visit) {
  visit("name", target.name());
  visit("wave_size", target.wave_size());
  visit("max_waves", target.max_waves());
  visit("simds", target.simds());
  visit("wgp_mode", target.wgp_mode());
  visit("lds_bytes", target.lds_bytes());
  visit("vgpr_file", target.vgpr_file());
  visit("vgpr_granule", target.vgpr_granule());
  visit("agpr_file", target.gpu().agpr_file);
  visit("addressable_vgprs", target.addressable_vgprs());
  visit("addressable_sgprs", target.addressable_sgprs());
}

constexpr void each_figure(const Card& card, auto visit) {
  visit("name", card.name);
  visit("compute_units", card.compute_units);
}

constexpr void each_figure(const Limits& most, auto visit) {
  visit("total_vgprs", most.total_vgprs);
  visit("sgprs", most.sgprs);
}

constexpr void each_figure(const Occupancy& printed, auto visit) {
  visit("waves", printed.waves);
  visit("total_vgprs", printed.total_vgprs);
  visit("by_vgprs", printed.by_vgprs);
  visit("by_sgprs", printed.by_sgprs);
  visit("by_workgroup", printed.by_workgroup);
}

constexpr void each_figure(const NextStep& step, auto visit) {
  visit("waves", step.waves);
  if (step.total_vgprs) visit("total_vgprs", step.total_vgprs);
  if (step.sgprs) visit("sgprs", step.sgprs);
  if (step.lds) visit("lds", step.lds);
}

constexpr void each_figure(const Headroom& room, auto visit) {
  visit("total_vgprs", room.total_vgprs);
  visit("sgprs", room.sgprs);
  visit("lds", room.lds);
}

constexpr void each_figure(const Residency& resident, auto visit) {
  visit("workgroups", resident.workgroups);
  visit("waves", resident.waves);
  visit("limited_by", resident.limited_by);
}

constexpr void each_figure(const DeviceFill& fill, auto visit) {
  visit("workgroups", fill.workgroups);
  visit("rounds", fill.rounds);
  visit("last_round", fill.last_round);
}

constexpr void each_figure(const WaveShare& share, auto visit) {
  visit("vgprs", share.vgprs);
  visit("padding", share.padding);
  visit("agprs", share.agprs);
  visit("unused", share.unused);
  visit("size", share.size);
}

constexpr void each_figure(const Note& note, auto visit) {
  visit("attribute", note.attribute);
  visit("ignored", note.ignored);
  visit("reason", describe(note.reason));
}

constexpr void each_figure(const Budget& allowed, auto visit) {
  visit("total_vgprs", allowed.total_vgprs);
  visit("vgprs", allowed.vgprs);
  visit("agprs", allowed.agprs);
  visit("sgprs", allowed.sgprs);
  visit("waves_per_eu", allowed.waves_per_eu);
  visit("workgroup", allowed.workgroup);
  visit("capped_by", allowed.capped_by);
  std::array<Attribute, detail::attribute_names.size()> ignored{};
  std::size_t count = 0;
  for (const Note& note : allowed.notes) {
    if (note.ignored) ignored[count++] = note.attribute;
  }
  visit("ignored", std::span{ignored}.first(count));
  visit("notes", allowed.notes);
}

constexpr void each_figure(const Excess& over, auto visit) {
  visit("sgprs", over.sgprs);
  visit("spill_vgprs", over.spill_vgprs);
  visit("vgprs", over.vgprs);
  visit("agprs", over.agprs);
  visit("total_vgprs", over.total_vgprs);
}

constexpr void each_figure(const Margin& margin, auto visit) {
  visit("vgprs", margin.vgprs);
  visit("agprs", margin.agprs);
  visit("total_vgprs", margin.total_vgprs);
}

constexpr void each_figure(const Forecast& ahead, auto visit) {
  visit("outcome", ahead.outcome);
  visit("tight", ahead.tight);
  visit("margin", ahead.margin);
}

constexpr void each_figure(const DescriptorFields& fields, auto visit) {
  visit("vgpr_field", fields.vgpr_field);
  visit("sgpr_field", fields.sgpr_field);
  visit("accum_field", fields.accum_field);
}

constexpr void each_figure(const Allocation& allocation, auto visit) {
  visit("total_vgprs", allocation.total_vgprs);
  visit("sgprs", allocation.sgprs);
  visit("accum_offset", allocation.accum_offset);
}
///@}

/// Advice that is written with the `code` and the `message` of each piece.
struct WordedAdvice {
  const Target* target;            ///< The target that the sentences speak of.
  std::span<const Advice> advice;  ///< The pieces, in order.
};

namespace detail {

template <class T>
concept HasFigures = requires(const T& whole) { each_figure(whole, [](std::string_view, const auto&) {}); };

template <class T, template <class> class Template>
inline constexpr bool is_instance = false;
template <class T, template <class> class Template>
inline constexpr bool is_instance<Template<T>, Template> = true;

template <class Kind>
void as_count(Count<Kind>);
template <class T>
concept Counting = requires(const T& count) { as_count(count); };

constexpr void each_worded_figure(const Target& target, const Advice& advice, auto visit) {
  std::array<char, words_buffer_size> message{};
  visit("code", advice.code);
  visit("message", std::string_view{message.data(), describe(target, advice, message)});
  each_figure(advice, visit);
}

}  // namespace detail

/// Passes `value` to a writer of some format, which has these members:
///   - `value(x)` for `nullptr`, a `bool`, a number or a `std::string_view`;
///   - `object(fill)` and `list(fill)`, which call `fill()` for the content;
///   - `key(name)` and `item()`, which give the writer for one member or item of those.
///
/// `value` may also be a function that takes the `visit` of `each_figure`, for an object that has no type.
template <class Writer, class T>
constexpr void write_figures(Writer&& out, const T& value) {  // NOLINT(misc-no-recursion): it ends with the type.
  const auto member = [&out](std::string_view key, const auto& figure) { write_figures(out.key(key), figure); };
  if constexpr (std::is_enum_v<T>) {
    out.value(name(value));
  } else if constexpr (std::is_arithmetic_v<T> || std::is_null_pointer_v<T>) {
    out.value(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    out.value(std::string_view{value});
  } else if constexpr (detail::Counting<T>) {
    out.value(value.value());
  } else if constexpr (detail::is_instance<T, Maybe>) {
    value ? write_figures(out, *value) : out.value(nullptr);
  } else if constexpr (detail::is_instance<T, Range>) {
    write_figures(out, std::array{value.min, value.max});
  } else if constexpr (std::is_same_v<T, ResourceSet>) {
    out.list([&] {
      for (const Resource resource : resources) {
        if (value.contains(resource)) out.item().value(name(resource));
      }
    });
  } else if constexpr (std::is_same_v<T, WordedAdvice>) {
    out.list([&] {
      for (const Advice& advice : value.advice)
        write_figures(out.item(), [&](auto visit) { detail::each_worded_figure(*value.target, advice, visit); });
    });
  } else if constexpr (detail::HasFigures<T>) {
    out.object([&] { each_figure(value, member); });
  } else if constexpr (requires { value.begin(); }) {
    out.list([&] {
      for (const auto& item : value) write_figures(out.item(), item);
    });
  } else {
    out.object([&] { value(member); });
  }
}

}  // namespace regbudget
