// The function attributes that shape a budget.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <regbudget/detail/text.hpp>
#include <regbudget/hardware/count.hpp>
#include <string_view>

namespace regbudget {

/// An attribute that the budget depends on.
enum class Attribute : std::uint8_t {
  workgroup,           ///< amdgpu-flat-work-group-size
  waves_per_eu,        ///< amdgpu-waves-per-eu
  lds,                 ///< amdgpu-lds-size
  num_vgpr,            ///< amdgpu-num-vgpr
  num_sgpr,            ///< amdgpu-num-sgpr
  agpr_alloc,          ///< amdgpu-agpr-alloc
  dynamic_vgpr_block,  ///< amdgpu-dynamic-vgpr-block-size
};

/// The form "min[,max]".
template <class T>
struct Request {
  T min{};         ///< The least that is asked for.
  Maybe<T> max{};  ///< The most, if the attribute gives it.

  friend constexpr bool operator==(const Request&, const Request&) = default;
};

/// A kernel's attributes as it asks for them. Any value is allowed; `budget` says which the compiler drops.
struct Attributes {
  /// amdgpu-flat-work-group-size
  Maybe<Range<Threads>> workgroup{};
  /// amdgpu-waves-per-eu
  Maybe<Request<Waves>> waves_per_eu{};
  /// The first number of amdgpu-lds-size.
  Maybe<Bytes> lds{};
  /// amdgpu-num-vgpr, which counts double on a shared file.
  Maybe<Vgprs> num_vgpr{};
  /// amdgpu-num-sgpr, which includes the special SGPRs.
  Maybe<Sgprs> num_sgpr{};
  /// amdgpu-agpr-alloc
  Maybe<Request<Agprs>> agpr_alloc{};
  /// amdgpu-dynamic-vgpr-block-size
  Maybe<std::uint32_t> dynamic_vgpr_block{};

  friend constexpr bool operator==(const Attributes&, const Attributes&) = default;
};

namespace detail {

inline constexpr std::array<std::string_view, 7> attribute_names{"amdgpu-flat-work-group-size",
                                                                 "amdgpu-waves-per-eu",
                                                                 "amdgpu-lds-size",
                                                                 "amdgpu-num-vgpr",
                                                                 "amdgpu-num-sgpr",
                                                                 "amdgpu-agpr-alloc",
                                                                 "amdgpu-dynamic-vgpr-block-size"};

constexpr Maybe<Request<u32>> parse_request(std::string_view text) {
  const Maybe<u32> first = parse_attribute_integer(take_until(text, ','));
  if (!first) return {};
  if (trim(text).empty()) return Request<u32>{*first};
  const Maybe<u32> second = parse_attribute_integer(text);
  if (!second) return {};
  return Request<u32>{*first, second};
}

template <class T>
constexpr Request<T> typed(const Request<u32>& request) {
  return {T{request.min}, request.max ? Maybe<T>{T{*request.max}} : Maybe<T>{}};
}

}  // namespace detail

/// LLVM's name for `attribute`.
constexpr std::string_view name(Attribute attribute) {
  return detail::attribute_names[static_cast<std::uint8_t>(attribute)];
}

/// The attribute of that LLVM name, or nothing if it has no bearing on a budget. The earlier spellings
/// amdgpu-num-agpr and amdgpu-no-agpr give `Attribute::agpr_alloc`.
constexpr Maybe<Attribute> find_attribute(std::string_view llvm_name) {
  if (llvm_name == "amdgpu-num-agpr" || llvm_name == "amdgpu-no-agpr") return Attribute::agpr_alloc;
  for (detail::u32 i = 0; i < detail::attribute_names.size(); ++i) {
    if (llvm_name == detail::attribute_names[i]) return static_cast<Attribute>(i);
  }
  return {};
}

/// Reads one attribute of LLVM IR into `attributes`, passing over those with no bearing on a budget.
/// A malformed value is an error, and changes nothing.
[[nodiscard]] constexpr Maybe<Error> set_attribute(Attributes& attributes, std::string_view llvm_name,
                                                   std::string_view value) {
  const Maybe<Attribute> attribute = find_attribute(llvm_name);
  if (!attribute) return {};
  const Error malformed{ErrorCode::malformed_attribute, llvm_name};
  const auto request = detail::parse_request(llvm_name == "amdgpu-no-agpr" ? "0" : value);
  if (!request) return malformed;
  const bool is_single = *attribute == Attribute::num_vgpr || *attribute == Attribute::num_sgpr ||
                         *attribute == Attribute::dynamic_vgpr_block;
  if (is_single && request->max) return malformed;
  switch (*attribute) {
    case Attribute::workgroup:
      if (!request->max) return malformed;
      attributes.workgroup = Range<Threads>{Threads{request->min}, Threads{*request->max}};
      break;
    case Attribute::waves_per_eu: attributes.waves_per_eu = detail::typed<Waves>(*request); break;
    case Attribute::lds: attributes.lds = Bytes{request->min}; break;
    case Attribute::num_vgpr: attributes.num_vgpr = Vgprs{request->min}; break;
    case Attribute::num_sgpr: attributes.num_sgpr = Sgprs{request->min}; break;
    case Attribute::dynamic_vgpr_block: attributes.dynamic_vgpr_block = request->min; break;
    case Attribute::agpr_alloc:
      // Today's spelling wins over an earlier one, in whichever order they come.
      if (!attributes.agpr_alloc || llvm_name == name(*attribute))
        attributes.agpr_alloc = detail::typed<Agprs>(*request);
      break;
  }
  return {};
}

}  // namespace regbudget
