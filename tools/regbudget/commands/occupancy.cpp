#include <array>

#include "arguments.hpp"
#include "bad_input.hpp"
#include "commands/answers.hpp"
#include "commands/charts.hpp"
#include "commands/commands.hpp"
#include "render/output_file.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

Usage launched_with(Usage usage, Threads size) {
  usage.workgroup = exactly(size);
  return usage;
}

void print_advice(const Target& target, const Usage& usage) {
  const ResourceSet limiters = limited_by(target, usage);
  if (limiters.contains(Resource::slots)) {
    fmt::print("Every wave slot is filled.\n");
    return;
  }
  fmt::print("Limited by {}.\n", limiter_words(limiters));
  if (const Maybe<NextStep> step = next_wave(target, usage)) {
    fmt::print("For {}, use {}.\n", counted(step->waves, "wave"), saving_words(target, usage, *step, usage.lds));
  } else {
    fmt::print("No saving of registers or LDS gains a wave.\n");
  }
}

void print_wave_request(const Request<Waves>& wanted, Waves waves) {
  if (waves < wanted.min) {
    fmt::print("{}\n", alert(fmt::format("This misses the target of amdgpu-waves-per-eu: it asks for {} and gets {}.",
                                         counted(wanted.min, "wave"), waves)));
    return;
  }
  fmt::print("This meets the target of {}.\n", counted(wanted.min, "wave"));
  if (wanted.max && waves > *wanted.max)
    fmt::print("The compiler pads the descriptor to hold it to the maximum of {}.\n", *wanted.max);
}

void print_resources(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const Headroom room = headroom(target, usage);
  std::string detail;
  if (usage.agprs != Agprs{} && target.gpu().agpr_file == AgprFile::shared) {
    detail = fmt::format("{} ArchVGPRs, then {} AGPRs from accum_offset {}", usage.vgprs, usage.agprs,
                         accum_offset(usage.vgprs));
  } else if (usage.agprs != Agprs{}) {
    detail = fmt::format("the larger of {} ArchVGPRs and {} AGPRs", usage.vgprs, usage.agprs);
  }
  Table table{{"", ">Used", ">Headroom", ">Waves", ""}};
  table.add("VGPRs", now.total_vgprs, room.total_vgprs, now.by_vgprs, detail);
  table.add("SGPRs", usage.sgprs, room.sgprs, std::min(now.by_sgprs, target.max_waves()));
  table.add("LDS", usage.lds, room.lds, range_words(now.by_workgroup),
            fmt::format("with workgroups of {}", range_words(usage.workgroup)));
  table.print("  ");
}

// Why the hardware holds other than the printed figure, found by changing one thing at a time.
std::string difference_words(const Target& target, const Usage& usage) {
  const Residency resident = residency(target, usage);
  const Usage launch = launched_with(usage, usage.workgroup.max);
  Usage without_dynamic = launch;
  without_dynamic.dynamic_lds = {};
  const Occupancy at_launch = occupancy(target, launch);
  const Residency as_compiled = residency(target, without_dynamic);
  std::vector<std::string> reasons;
  if (at_launch.waves.max != occupancy(target, usage).waves.max)
    reasons.emplace_back("the compiler prints the best of the workgroup sizes");
  if (as_compiled.waves != resident.waves) reasons.emplace_back("the compiler cannot see dynamic LDS");
  if (as_compiled.waves == at_launch.waves.max * target.simds()) return listed(reasons);

  const Target hardware = *find_target(target.name());
  if (as_compiled.limited_by.contains(Resource::sgprs) && waves_by_sgprs(hardware, usage.sgprs) < at_launch.waves.max) {
    reasons.emplace_back("LLVM 22 leaves out the trap handler's 16 SGPRs");
  } else if (as_compiled.workgroups.value() != detail::groups_by_lds(target, usage.lds) &&
             as_compiled.limited_by.contains(Resource::lds)) {
    reasons.push_back(fmt::format("the hardware hands out {} bytes of LDS in steps of {}", detail::hardware_lds(target),
                                  target.gpu().hardware_lds_granule));
  } else if (as_compiled.waves > at_launch.waves.max * target.simds()) {
    reasons.emplace_back("the compiler assumes less LDS or fewer SGPRs than the hardware has");
  } else {
    reasons.emplace_back("only whole workgroups are resident");
  }
  return listed(reasons);
}

void print_launch(const Target& target, const Usage& usage) {
  const Residency resident = residency(target, usage);
  const Waves printed = occupancy(target, usage).waves.max * target.simds();
  if (resident.workgroups != Workgroups{}) {
    fmt::print("Resident with {}: {}, {} per {}, limited by {}.\n", counted(usage.workgroup.max, "thread"),
               counted(resident.workgroups, "workgroup"), counted(resident.waves, "wave"), unit_word(target),
               limiter_words(resident.limited_by));
  }
  if (resident.workgroups != Workgroups{} && resident.waves != printed) {
    fmt::print("The printed occupancy would be {} per {}, but {}.\n", counted(printed, "wave"), unit_word(target),
               difference_words(target, usage));
  }
  const Maybe<NextStep> step = next_workgroup(target, usage);
  if (step && resident.waves != printed) {
    fmt::print("For {} per {}, use {}.\n", counted(step->waves, "resident wave"), unit_word(target),
               saving_words(target, usage, *step, usage.lds + usage.dynamic_lds));
  }
  Usage any_size = usage;
  any_size.workgroup = any_workgroup;
  if (const Maybe<Threads> best = best_workgroup(target, any_size)) {
    const Waves most = residency(target, launched_with(usage, *best)).waves;
    if (most > resident.waves)
      fmt::print("Workgroups of {} threads with the same LDS would keep {} resident.\n", *best, counted(most, "wave"));
  }
}

void print_usual_launches(const Target& target, const Usage& usage) {
  fmt::print("Resident per {} (the printed figure is a best case, and counts parts of workgroups):\n",
             unit_word(target));
  Table table{{">Threads", ">Workgroups", ">Waves", "Limited by"}};
  for (const int size : {64, 128, 256, 512, 1024}) {
    const Residency resident = residency(target, launched_with(usage, Threads{size}));
    table.add(size, resident.workgroups, resident.waves,
              limiter_words(resident.limited_by) + (resident.workgroups == Workgroups{} ? ": cannot launch" : ""));
  }
  table.print("  ");
}

void print_text(const Target& target, const Usage& usage, const OccupancyOptions& options) {
  const Waves waves = occupancy(target, usage).waves.max;
  fmt::print("{}\n", headline(fmt::format("{} per SIMD, of {}, on {}", counted(waves, "wave"), target.max_waves(),
                                          target_words(target))));
  const Usage launch = options.workgroup ? usage : launched_with(usage, Threads{1});
  if (const Residency resident = residency(target, launch); resident.workgroups == Workgroups{}) {
    fmt::print("{}\n", alert(fmt::format("It cannot launch: there is no room for the {} of one workgroup{}.",
                                         limiter_words(resident.limited_by),
                                         options.workgroup ? " of " + counted(usage.workgroup.max, "thread") : "")));
  }
  if (target.gpu().agpr_file == AgprFile::shared && usage.vgprs > target.gpu().bank_vgprs) {
    fmt::print("A wave addresses {} ArchVGPRs. If this count includes AGPRs, give those with --agprs.\n",
               target.gpu().bank_vgprs);
  }
  print_advice(target, usage);
  if (options.waves_per_eu) print_wave_request(*options.waves_per_eu, waves);
  fmt::print("\n");
  print_resources(target, usage);
  fmt::print("\n");
  if (options.workgroup) {
    print_launch(target, usage);
  } else {
    print_usual_launches(target, usage);
  }
}

}  // namespace

int run_occupancy(const OccupancyOptions& options) {
  const Target target = choose_target(options.target, options.mode());
  Usage usage = options.usage;
  usage.workgroup = options.workgroup.value_or(any_workgroup);
  require_valid(validate(target, usage));
  if (const auto& wanted = options.waves_per_eu; wanted && wanted->max && *wanted->max < wanted->min) {
    refuse("--waves-per-eu: the minimum is above the maximum");
  }
  if (!options.svg.empty()) write_file(options.svg, occupancy_chart(target, usage));
  if (!options.json) {
    print_text(target, usage, options);
    return 0;
  }
  Json document = occupancy_answer(target, usage, options.workgroup.has_value());
  document["target"] = target.name();
  if (options.waves_per_eu)
    document["meets_waves_per_eu"] = occupancy(target, usage).waves.max >= options.waves_per_eu->min;
  print_document(std::move(document));
  return 0;
}

}  // namespace regbudget::tool
