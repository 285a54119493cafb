// How every function of the C interface checks its arguments and delivers its result.
#pragma once

#include <cstring>
#include <new>
#include <regbudget/cards.hpp>
#include <regbudget/rules/budget.hpp>
#include <type_traits>

#include "include/regbudget/regbudget.h"

namespace regbudget::c {

// The library's own codes follow from here.
constexpr regbudget_status first_library_status = REGBUDGET_UNKNOWN_GPU;

constexpr regbudget_status status_of(ErrorCode code) {
  return code == ErrorCode::total_and_banks ? REGBUDGET_TOTAL_AND_BANKS : first_library_status + static_cast<int>(code);
}
constexpr regbudget_status status_of(const Maybe<Error>& error) {
  return error ? status_of(error->code) : REGBUDGET_OK;
}

static_assert(status_of(ErrorCode::malformed_attribute) == REGBUDGET_MALFORMED_ATTRIBUTE &&
              status_of(ErrorCode::too_many_registers) == REGBUDGET_TOO_MANY_REGISTERS &&
              status_of(ErrorCode::bad_wave_range) == REGBUDGET_BAD_WAVE_RANGE &&
              status_of(ErrorCode::too_few_compute_units) == REGBUDGET_TOO_FEW_COMPUTE_UNITS &&
              status_of(ErrorCode::bad_frequency) == REGBUDGET_BAD_FREQUENCY &&
              status_of(ErrorCode::bad_fixed_register) == REGBUDGET_BAD_FIXED_REGISTER &&
              status_of(ErrorCode::impossible_move) == REGBUDGET_IMPOSSIBLE_MOVE);

// The contents of an opaque struct. The seal tells one that we filled from one that nobody did.
template <class Content>
struct Sealed {
  static constexpr std::uint64_t intact = 0x7265'6762'7564'6700 + sizeof(Content);
  std::uint64_t seal;
  Content content;
};

struct Device {
  Target target;
  Card card;
};

template <class Content, class Opaque>
regbudget_status seal(const Content& content, Opaque* out) {
  static_assert(sizeof(Sealed<Content>) <= sizeof(Opaque) && std::is_trivially_copyable_v<Content>);
  if (out == nullptr) return REGBUDGET_NULL_ARGUMENT;
  new (out) Sealed<Content>{Sealed<Content>::intact, content};
  return REGBUDGET_OK;
}

// Each of these passes a checked argument to `then`, or returns what is wrong with it.

template <class Content, class Opaque, class Then>
regbudget_status with_sealed(const Opaque* opaque, Then then) {
  if (opaque == nullptr) return REGBUDGET_NULL_ARGUMENT;
  const auto* sealed = std::launder(reinterpret_cast<const Sealed<Content>*>(opaque));
  return sealed->seal == Sealed<Content>::intact ? then(sealed->content) : REGBUDGET_NOT_INITIALIZED;
}

template <class Struct>
regbudget_status check_size(const Struct* given) {
  // Anything larger is a size that nobody set.
  constexpr std::size_t largest = 4096;
  if (given == nullptr) return REGBUDGET_NULL_ARGUMENT;
  return given->size > sizeof(std::size_t) && given->size <= largest && given->size % 4 == 0 ? REGBUDGET_OK
                                                                                             : REGBUDGET_BAD_SIZE;
}

// An older host's struct lacks our last members. A newer host's may have more, but must not set them.
template <class Struct, class Then>
regbudget_status with_request(const Struct* given, Then then) {
  if (const regbudget_status status = check_size(given); status != REGBUDGET_OK) return status;
  for (std::size_t i = sizeof(Struct); i < given->size; ++i) {
    if (reinterpret_cast<const unsigned char*>(given)[i] != 0) return REGBUDGET_BAD_SIZE;
  }
  Struct whole{};
  std::memcpy(&whole, given, given->size < sizeof whole ? given->size : sizeof whole);
  return then(whole);
}

template <class Struct>
regbudget_status deliver(Struct result, Struct* out) {
  if (const regbudget_status status = check_size(out); status != REGBUDGET_OK) return status;
  result.size = out->size;
  std::memset(out, 0, result.size);
  std::memcpy(out, &result, result.size < sizeof result ? result.size : sizeof result);
  return REGBUDGET_OK;
}

template <class Number>
regbudget_status deliver_number(Number result, Number* out) {
  if (out == nullptr) return REGBUDGET_NULL_ARGUMENT;
  *out = result;
  return REGBUDGET_OK;
}

// The library's names are string literals, so each ends with a zero.
inline const char* c_string(std::string_view literal) { return &literal.front(); }

template <class Then>
regbudget_status with_target(const regbudget_target* target, Then then) {
  return with_sealed<Device>(target, [&](const Device& device) { return then(device.target); });
}

template <class Then>
regbudget_status with_budget(const regbudget_target* given, const regbudget_budget* allowed, Then then) {
  return with_target(given, [&](const Target& target) {
    return with_request(allowed, [&](const regbudget_budget& in) {
      const Budget budget{.sgprs = Sgprs{in.sgprs},
                          .total_vgprs = TotalVgprs{in.total_vgprs},
                          .vgprs = Vgprs{in.vgprs},
                          .agprs = Agprs{in.agprs},
                          .waves_per_eu = {Waves{in.min_waves_per_eu}, Waves{in.max_waves_per_eu}},
                          .workgroup = {Threads{in.min_workgroup}, Threads{in.max_workgroup}},
                          .lds = Bytes{in.lds},
                          .free_split = in.free_split != 0};
      if (in.dynamic_vgpr_block == target.mode().dynamic_vgpr_block) return then(target, budget);
      return then(with_attributes(target, {.dynamic_vgpr_block = in.dynamic_vgpr_block}), budget);
    });
  });
}

}  // namespace regbudget::c
