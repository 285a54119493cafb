// The C interface. It only checks arguments and copies figures, and without exceptions it needs no C++ runtime.
#undef _GLIBCXX_ASSERTIONS
#if defined(__GNUC__) && !defined(__clang__) && defined(__EXCEPTIONS)
#pragma GCC optimize("no-exceptions")
#endif

#include "include/regbudget/regbudget.h"

#include <regbudget/alignment.hpp>
#include <regbudget/cards.hpp>
#include <regbudget/directives.hpp>
#include <regbudget/what_if.hpp>

#include "arguments.hpp"

namespace {

using namespace regbudget;
using namespace regbudget::c;

template <class AnyCount>
Maybe<AnyCount> unless_zero(std::uint32_t count) {
  return count == 0 ? Maybe<AnyCount>{} : AnyCount{count};
}

template <class AnyCount>
std::uint32_t or_none(const Maybe<AnyCount>& count) {
  return count ? count->value() : REGBUDGET_NONE;
}

std::uint32_t flag(bool truth) { return truth ? 1 : 0; }

std::uint32_t bits_of(ResourceSet set) {
  std::uint32_t bits = 0;
  for (const Resource resource : resources) bits |= flag(set.contains(resource)) << static_cast<int>(resource);
  return bits;
}

LaunchRequest request_of(const regbudget_launch& in) {
  LaunchRequest request{.vgprs = Vgprs{in.vgprs},
                        .agprs = Agprs{in.agprs},
                        .total_vgprs = unless_zero<TotalVgprs>(in.total_vgprs),
                        .sgprs = Sgprs{in.sgprs},
                        .lds = Bytes{in.lds},
                        .dynamic_lds = Bytes{in.dynamic_lds},
                        .grid = unless_zero<Workgroups>(in.grid),
                        .compute_units = unless_zero<ComputeUnits>(in.compute_units)};
  if (in.workgroup != 0 || in.min_workgroup != 0)
    request.workgroup = Range{Threads{in.min_workgroup != 0 ? in.min_workgroup : in.workgroup}, Threads{in.workgroup}};
  if (in.min_waves_per_eu != 0 || in.max_waves_per_eu != 0)
    request.waves_per_eu = Request<Waves>{Waves{in.min_waves_per_eu}, unless_zero<Waves>(in.max_waves_per_eu)};
  return request;
}

template <class Then>
regbudget_status with_answer(const regbudget_target* target, const regbudget_launch* given, Then then) {
  return with_sealed<Device>(target, [&](const Device& device) {
    return with_request(given, [&](const regbudget_launch& in) -> regbudget_status {
      const Result<Launch> launch = make_launch(device.target, request_of(in), device.card);
      return launch ? then(what_if(device.target, *launch)) : status_of(launch.error().code);
    });
  });
}

template <class Then>
regbudget_status with_waves(const regbudget_target* given, std::uint32_t count, Then then) {
  return with_target(given, [&](const Target& target) {
    const Maybe<Error> error = validate(target, Waves{count});
    return error ? status_of(error) : then(target, Waves{count});
  });
}

template <class Then>
regbudget_status with_attribute_list(const regbudget_target* given, const regbudget_attribute* list, std::size_t count,
                                     Then then) {
  Attributes attributes;
  for (std::size_t i = 0; i < count; ++i) {
    if (list == nullptr || list[i].name == nullptr || list[i].value == nullptr) return REGBUDGET_NULL_ARGUMENT;
    if (const Maybe<Error> error = set_attribute(attributes, list[i].name, list[i].value)) return status_of(error);
  }
  return with_target(given, [&](const Target& target) { return then(target, attributes); });
}

template <class Then>
regbudget_status with_pressure(const Target& target, const regbudget_pressure* given, Then then) {
  return with_request(given, [&](const regbudget_pressure& in) {
    const Pressure pressure{Sgprs{in.sgprs},       Vgprs{in.vgprs},        Agprs{in.agprs},
                            Avgprs{in.avgprs},     Sgprs{in.sgpr_tuples},  Vgprs{in.vgpr_tuples},
                            Agprs{in.agpr_tuples}, Avgprs{in.avgpr_tuples}};
    const Maybe<Error> error = validate(target, pressure);
    return error ? status_of(error) : then(pressure);
  });
}

template <class Then>
regbudget_status with_usage(const regbudget_target* target, const regbudget_usage* given, Then then) {
  return with_target(target, [&](const Target& it) {
    return with_request(given, [&](const regbudget_usage& in) {
      return then(it, Usage{Vgprs{in.vgprs}, Agprs{in.agprs}, Sgprs{in.sgprs}},
                  SpecialSgprs{in.no_vcc == 0, in.no_flat_scratch == 0});
    });
  });
}

template <class Struct>
void set_next(const Maybe<NextStep>& step, Struct& out) {
  const NextStep limits = step.value_or({});
  out.next_waves = step ? step->waves.value() : REGBUDGET_NONE;
  out.next_total_vgprs = or_none(limits.total_vgprs);
  out.next_sgprs = or_none(limits.sgprs);
  out.next_lds = or_none(limits.lds);
}

regbudget_status deliver_budget(const Target& target, const Budget& allowed, regbudget_budget* out) {
  return deliver({0, c_string(name(allowed.capped_by)), allowed.total_vgprs.value(), allowed.vgprs.value(),
                  allowed.agprs.value(), allowed.sgprs.value(), allowed.waves_per_eu.min.value(),
                  allowed.waves_per_eu.max.value(), allowed.workgroup.min.value(), allowed.workgroup.max.value(),
                  allowed.lds.value(), flag(allowed.free_split), target.mode().dynamic_vgpr_block},
                 out);
}

regbudget_figure figure_of(std::uint32_t value) { return {nullptr, nullptr, value}; }
regbudget_figure figure_of(ResourceSet set) { return figure_of(bits_of(set)); }
regbudget_figure figure_of(std::string_view text) { return {nullptr, c_string(text), 0}; }

regbudget_status deliver_advice(const Target& target, const AdviceList& list, std::size_t index,
                                regbudget_advice* out) {
  if (index >= list.size()) return REGBUDGET_END;
  const Advice& advice = list.begin()[index];
  regbudget_advice result{0, c_string(name(advice.code)), {}, 0, {}};
  static_assert(sizeof result.message >= words_buffer_size);
  describe(target, advice, result.message);
  each_figure(advice, [&](std::string_view key, const auto& value) {
    (result.figures[result.figure_count++] = figure_of(value)).key = c_string(key);
  });
  return deliver(result, out);
}

regbudget_status find_in_mode(const char* id, const regbudget_mode& in, regbudget_target* out) {
  const Maybe<Rules> rules = in.rules == nullptr ? Mode{}.rules : find_rules(in.rules);
  if (!rules) return REGBUDGET_UNKNOWN_RULES;
  const Result<Target> target = find_card_or_target(id, {.rules = *rules,
                                                         .wave_size = in.wave_size,
                                                         .cu_mode = in.cu_mode != 0,
                                                         .dynamic_vgpr_block = in.dynamic_vgpr_block,
                                                         .trap_handler = in.no_trap_handler == 0});
  return target ? seal(Device{*target, find_card(id).value_or({})}, out) : status_of(target.error().code);
}

}  // namespace

#define REGBUDGET_QUOTED(number) #number
#define REGBUDGET_DOTTED(major, minor, patch) \
  REGBUDGET_QUOTED(major) "." REGBUDGET_QUOTED(minor) "." REGBUDGET_QUOTED(patch)

const char* regbudget_version() {
  return REGBUDGET_DOTTED(REGBUDGET_VERSION_MAJOR, REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH);
}

const char* regbudget_message(regbudget_status status) {
  switch (status) {
    case REGBUDGET_OK: return "no error";
    case REGBUDGET_END: return "the list has no more entries";
    case REGBUDGET_NULL_ARGUMENT: return "an argument is null";
    case REGBUDGET_BAD_SIZE: return "a struct's size is not its sizeof, or it sets a member that this release lacks";
    case REGBUDGET_NOT_INITIALIZED: return "the target or rank was never filled in";
    case REGBUDGET_UNKNOWN_RULES: return "the rules are llvm24, llvm23, llvm22 or llvm19";
    case REGBUDGET_TOTAL_AND_BANKS: return c_string(describe(ErrorCode::total_and_banks));
    case REGBUDGET_NO_WORKGROUP: return "what is resident depends on the workgroup size, which is not given";
    case REGBUDGET_UNKNOWN_KIND: return "no such kind: those of registers are sgpr, vgpr, agpr and avgpr";
    case REGBUDGET_OUT_OF_MEMORY: return "out of memory";
    case REGBUDGET_BAD_DEPENDENCE: return "a dependence is on an earlier instruction of the same block";
    default: break;
  }
  const bool is_the_librarys = status >= first_library_status && status - first_library_status <= UINT8_MAX;
  return c_string(describe(static_cast<ErrorCode>(is_the_librarys ? status - first_library_status : UINT8_MAX)));
}

const char* regbudget_gpu_name(size_t index) { return index < gpus.size() ? c_string(gpus[index].name) : nullptr; }
const char* regbudget_card_name(size_t index) { return index < cards.size() ? c_string(cards[index].name) : nullptr; }

regbudget_status regbudget_find_target(const char* name, const regbudget_mode* mode, regbudget_target* target) {
  if (name == nullptr) return REGBUDGET_NULL_ARGUMENT;
  const auto find = [&](const regbudget_mode& in) { return find_in_mode(name, in, target); };
  return mode == nullptr ? find({}) : with_request(mode, find);
}

regbudget_status regbudget_get_target_info(const regbudget_target* target, regbudget_target_info* info) {
  return with_sealed<Device>(target, [&](const Device& device) {
    const Target& it = device.target;
    const Gpu& gpu = it.gpu();
    return deliver({.size = 0,
                    .name = c_string(it.name()),
                    .card = device.card.name.empty() ? nullptr : c_string(device.card.name),
                    .agpr_file = c_string(name(gpu.agpr_file)),
                    .compute_units = or_none(device.card.compute_units),
                    .wave_size = it.wave_size(),
                    .max_waves = it.max_waves().value(),
                    .simds = it.simds(),
                    .wgp_mode = flag(it.wgp_mode()),
                    .lds_bytes = it.lds_bytes().value(),
                    .vgpr_file = it.vgpr_file().value(),
                    .vgpr_granule = it.vgpr_granule().value(),
                    .addressable_vgprs = it.addressable_vgprs().value(),
                    .addressable_sgprs = it.addressable_sgprs().value(),
                    .bank_vgprs = gpu.bank_vgprs.value(),
                    .allocatable_sgprs = gpu.allocatable_sgprs.value(),
                    .addressable_lds = max_lds(it, Workgroups{1}).value(),
                    .max_workgroup = any_workgroup.max.value(),
                    .has_both_wave_sizes = flag(gpu.has_wave32 && gpu.has_wave64),
                    .has_wgp = flag(gpu.has_wgp),
                    .has_dynamic_vgprs = flag(gpu.has_dynamic_vgprs)},
                   info);
  });
}

regbudget_status regbudget_get_occupancy(const regbudget_target* target, const regbudget_launch* launch,
                                         regbudget_occupancy* occupancy) {
  return with_answer(target, launch, [&](const WhatIf& answer) {
    const Occupancy& now = answer.occupancy;
    const Headroom& room = answer.headroom;
    regbudget_occupancy result{};
    result.waves = now.waves.max.value();
    result.min_waves = now.waves.min.value();
    result.limited_by = bits_of(answer.limited_by);
    result.can_launch = flag(answer.can_launch);
    result.meets_waves_per_eu = flag(answer.meets_waves_per_eu.value_or(false));
    result.total_vgprs = now.total_vgprs.value();
    result.by_vgprs = now.by_vgprs.value();
    result.by_sgprs = now.by_sgprs.value();
    result.by_workgroup = now.by_workgroup.max.value();
    result.headroom_total_vgprs = room.total_vgprs.value();
    result.headroom_sgprs = room.sgprs.value();
    result.headroom_lds = room.lds.value();
    set_next(answer.next, result);
    return deliver(result, occupancy);
  });
}

regbudget_status regbudget_get_residency(const regbudget_target* target, const regbudget_launch* launch,
                                         regbudget_residency* residency) {
  return with_answer(target, launch, [&](const WhatIf& answer) -> regbudget_status {
    if (!answer.resident) return REGBUDGET_NO_WORKGROUP;
    const Residency& now = *answer.resident;
    const DeviceFill fill = answer.device.value_or({});
    regbudget_residency result{};
    result.workgroups = now.workgroups.value();
    result.waves = now.waves.value();
    result.limited_by = bits_of(now.limited_by);
    set_next(answer.next_workgroup, result);
    result.compute_units = or_none(answer.launch.compute_units);
    result.device_workgroups = answer.device ? fill.workgroups.value() : REGBUDGET_NONE;
    result.rounds = fill.rounds.value_or(REGBUDGET_NONE);
    result.last_round = or_none(fill.last_round);
    return deliver(result, residency);
  });
}

regbudget_status regbudget_get_wave_share(const regbudget_target* target, const regbudget_launch* launch,
                                          regbudget_wave_share* share) {
  return with_answer(target, launch, [&](const WhatIf& answer) {
    const WaveShare own = wave_share(answer.target, answer.launch.usage);
    return deliver({0, own.vgprs.value(), own.padding.value(), own.agprs.value(), own.unused.value(), own.size.value()},
                   share);
  });
}

regbudget_status regbudget_get_limits(const regbudget_target* target, uint32_t waves, regbudget_limits* limits) {
  return with_waves(target, waves, [&](const Target& it, Waves count) {
    const Limits most = regbudget::limits(it, count);
    return deliver({0, most.total_vgprs.value(), most.sgprs.value()}, limits);
  });
}

regbudget_status regbudget_get_max_lds(const regbudget_target* target, uint32_t workgroups, uint32_t* bytes) {
  return with_target(
      target, [&](const Target& it) { return deliver_number(max_lds(it, Workgroups{workgroups}).value(), bytes); });
}

regbudget_status regbudget_get_budget(const regbudget_target* target, const regbudget_attribute* attributes,
                                      size_t count, regbudget_budget* budget) {
  return with_attribute_list(target, attributes, count, [&](const Target& it, const Attributes& asked) {
    return deliver_budget(with_attributes(it, asked), regbudget::budget(it, asked), budget);
  });
}

regbudget_status regbudget_get_wave_budget(const regbudget_target* target, uint32_t waves, regbudget_budget* budget) {
  return with_waves(target, waves, [&](const Target& it, Waves count) {
    return deliver_budget(it, regbudget::budget(it, count), budget);
  });
}

regbudget_status regbudget_get_fit(const regbudget_target* target, const regbudget_budget* budget,
                                   const regbudget_pressure* pressure, regbudget_fit* fit) {
  return with_budget(target, budget, [&](const Target& it, const Budget& allowed) {
    return with_pressure(it, pressure, [&](const Pressure& live) {
      const Forecast ahead = forecast(it, allowed, live);
      const Excess over = excess(it, allowed, live);
      return deliver(
          {0, c_string(name(ahead.outcome)), flag(ahead.tight), ahead.margin.vgprs.value(), ahead.margin.agprs.value(),
           ahead.margin.total_vgprs.value(), flag(over.fits()), flag(over.vectors_fit()), over.sgprs.value(),
           over.spill_vgprs.value(), over.vgprs.value(), over.agprs.value(), over.total_vgprs.value()},
          fit);
    });
  });
}

regbudget_status regbudget_less(const regbudget_target* target, const regbudget_budget* budget,
                                const regbudget_pressure* a, const regbudget_pressure* b, uint32_t max_waves,
                                int32_t* is_less) {
  const Waves cap = unless_zero<Waves>(max_waves).value_or(no_wave_cap);
  return with_budget(target, budget, [&](const Target& it, const Budget& allowed) {
    return with_pressure(it, a, [&](const Pressure& first) {
      return with_pressure(it, b, [&](const Pressure& second) {
        return deliver_number(less(it, allowed, first, second, cap) ? 1 : 0, is_less);
      });
    });
  });
}

regbudget_status regbudget_get_rank(const regbudget_target* target, const regbudget_budget* budget,
                                    const regbudget_pressure* pressure, uint32_t max_waves, regbudget_rank* rank) {
  const Waves cap = unless_zero<Waves>(max_waves).value_or(no_wave_cap);
  return with_budget(target, budget, [&](const Target& it, const Budget& allowed) {
    return with_pressure(it, pressure,
                         [&](const Pressure& live) { return seal(regbudget::rank(it, allowed, live, cap), rank); });
  });
}

regbudget_status regbudget_compare_ranks(const regbudget_rank* a, const regbudget_rank* b, int32_t* order) {
  return with_sealed<Rank>(a, [&](const Rank& first) {
    return with_sealed<Rank>(
        b, [&](const Rank& second) { return deliver_number(int{first > second} - int{first < second}, order); });
  });
}

regbudget_status regbudget_get_alignment(const regbudget_target* target, const char* kind, uint32_t count,
                                         uint32_t* alignment) {
  if (kind == nullptr) return REGBUDGET_NULL_ARGUMENT;
  return with_target(target, [&](const Target& it) -> regbudget_status {
    using enum RegisterKind;
    for (const RegisterKind known : {sgpr, vgpr, agpr, avgpr}) {
      if (name(known) == kind) return deliver_number(regbudget::alignment(it, known, count), alignment);
    }
    return REGBUDGET_UNKNOWN_KIND;
  });
}

regbudget_status regbudget_encode_descriptor(const regbudget_target* target, const regbudget_usage* usage,
                                             regbudget_descriptor* descriptor) {
  return with_usage(target, usage, [&](const Target& it, const Usage& counts, SpecialSgprs /*used*/) {
    const Result<DescriptorFields> fields = encode_descriptor(it, counts);
    if (!fields) return status_of(fields.error().code);
    return deliver({0, fields->vgpr_field, fields->sgpr_field, fields->accum_field}, descriptor);
  });
}

regbudget_status regbudget_decode_descriptor(const regbudget_target* target, const regbudget_descriptor* descriptor,
                                             regbudget_allocation* allocation) {
  return with_target(target, [&](const Target& it) {
    return with_request(descriptor, [&](const regbudget_descriptor& in) {
      const DescriptorFields fields{in.vgpr_field, in.sgpr_field, in.accum_field};
      if (const Maybe<Error> error = validate(fields)) return status_of(error);
      const Allocation counts = decode_descriptor(it, fields);
      return deliver({0, counts.total_vgprs.value(), or_none(counts.sgprs), or_none(counts.accum_offset)}, allocation);
    });
  });
}

regbudget_status regbudget_get_directive(const regbudget_target* target, const regbudget_usage* usage, size_t index,
                                         regbudget_directive* directive) {
  return with_usage(target, usage, [&](const Target& it, const Usage& counts, SpecialSgprs used) -> regbudget_status {
    const Result<Directives> lines = directives(it, counts, used);
    if (!lines) return status_of(lines.error().code);
    if (index >= lines->size()) return REGBUDGET_END;
    const Directive& line = lines->begin()[index];
    return deliver({0, c_string(line.name), line.value}, directive);
  });
}

regbudget_status regbudget_get_launch_advice(const regbudget_target* target, const regbudget_launch* launch,
                                             size_t index, regbudget_advice* advice) {
  return with_answer(target, launch, [&](const WhatIf& answer) {
    return deliver_advice(answer.target, answer.advice(), index, advice);
  });
}

regbudget_status regbudget_get_budget_advice(const regbudget_target* target, const regbudget_attribute* attributes,
                                             size_t count, size_t index, regbudget_advice* advice) {
  return with_attribute_list(target, attributes, count, [&](const Target& it, const Attributes& asked) {
    return deliver_advice(it, advise(it, asked), index, advice);
  });
}

size_t regbudget_describe_resources(uint32_t limited_by, char* buffer, size_t capacity) {
  ResourceSet set;
  for (const Resource resource : resources) {
    if ((limited_by & bits_of({resource})) != 0) set.insert(resource);
  }
  return describe(set, {buffer, buffer == nullptr ? 0 : capacity});
}
