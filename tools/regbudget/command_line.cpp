// Flags and help. CLI11 is slow to compile, so only this file includes it.
#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "arguments.hpp"
#include "bad_input.hpp"
#include "commands/commands.hpp"

namespace regbudget::tool {
namespace {

// An option whose text goes through `parse` into `out`.
template <class Out, class Parse>
CLI::Option* add(CLI::App& app, const std::string& names, const char* form, Out& out, Parse parse,
                 const std::string& help) {
  const auto store = [&out, parse, flag = names.substr(0, names.find(','))](const std::string& text) {
    out = at_place(flag, [&] { return parse(text); });
  };
  return app.add_option_function<std::string>(names, store, help)->type_name(form);
}

template <class T>
T parse_count(std::string_view text) {
  return T{parse_number(text)};
}

template <class T>
Request<T> parse_counts(std::string_view text) {
  return detail::typed<T>(parse_request(text));
}

void add_mode(CLI::App& app, CommonOptions& options) {
  add(app, "--rules", "SET", options.rules, parse_rules, "Whose arithmetic: llvm23 (the default) or llvm22");
  add(app, "--wave-size", "N", options.flags.wave_size, parse_wave_size, "32 or 64, where the GPU has both");
  app.add_flag("--cu-mode", options.flags.cu_mode, "Place workgroups on a CU, not on a WGP");
  add(app, "--dynamic-vgpr-block", "N", options.flags.dynamic_vgpr_block, parse_number,
      "Dynamic VGPRs in blocks of 16 or 32");
  app.add_flag("--json", options.json, "Print one JSON document");
}

void add_gpu(CLI::App& app, CommonOptions& options) {
  app.add_option("GPU", options.target, "A processor (gfx942), a target ID (gfx90a:xnack-) or a card (MI300X)")
      ->required();
  add_mode(app, options);
}

void add_limits(CLI::App& app, LimitsOptions& options) {
  add_gpu(app, options);
  add(app, "--waves", "N", options.waves, parse_count<Waves>, "Only this count of waves per SIMD");
}

void add_occupancy(CLI::App& app, OccupancyOptions& options) {
  add(app, "--vgprs", "N", options.usage.vgprs, parse_count<Vgprs>, "ArchVGPRs, without the AGPRs");
  add(app, "--agprs", "N", options.usage.agprs, parse_count<Agprs>, "AGPRs");
  add(app, "--sgprs", "N", options.usage.sgprs, parse_count<Sgprs>, "SGPRs, with the special ones");
  add(app, "--lds", "BYTES", options.usage.lds, parse_bytes, "Static LDS of a workgroup: 16384, 16K or 16KiB");
  add(app, "--dynamic-lds", "BYTES", options.usage.dynamic_lds, parse_bytes, "LDS added at launch");
  add(app, "--workgroup,--wg-size", "N[:M]", options.workgroup, parse_workgroup,
      "Threads in a workgroup, or their range");
  add(app, "--waves-per-eu", "N[,M]", options.waves_per_eu, parse_counts<Waves>, "Say whether this target is met");
  app.add_option("--svg", options.svg, "Draw the waves against each resource")->type_name("FILE");
  add_gpu(app, options);
}

void add_budget(CLI::App& app, BudgetOptions& options) {
  Attributes& asked = options.attributes;
  add(app, "--workgroup,--wg-size", "N[:M]", asked.workgroup, parse_workgroup,
      "amdgpu-flat-work-group-size: the launch bounds");
  add(app, "--waves-per-eu", "N[,M]", asked.waves_per_eu, parse_counts<Waves>, "amdgpu-waves-per-eu");
  add(app, "--agpr-alloc", "N[,M]", asked.agpr_alloc, parse_counts<Agprs>, "amdgpu-agpr-alloc");
  add(app, "--lds", "BYTES", asked.lds, parse_bytes, "amdgpu-lds-size");
  add(app, "--num-vgpr", "N", asked.num_vgpr, parse_count<Vgprs>, "amdgpu-num-vgpr");
  add(app, "--num-sgpr", "N", asked.num_sgpr, parse_count<Sgprs>, "amdgpu-num-sgpr");
  add_gpu(app, options);
}

void add_mir(CLI::App& app, MirOptions& options) {
  app.add_option("FILE", options.path, "Machine IR, or - for standard input")->required();
  app.add_option("--function", options.function, "Only this function, or those with this in their name")
      ->type_name("NAME");
  app.add_option("--target", options.target, "The GPU, in place of the file's")->type_name("GPU");
  add_mode(app, options);
}

void add_pressure(CLI::App& app, PressureOptions& options) {
  app.add_flag("--instructions", options.instructions, "List every instruction, and not only the blocks");
  app.add_option("--svg", options.svg, "Draw the pressure along each function")->type_name("FILE");
  add_mir(app, options);
}

std::uint32_t parse_block(std::string_view text) {
  detail::consume_folded(text, "%");
  detail::consume_folded(text, "bb.");
  return parse_number(text);
}

void add_peak(CLI::App& app, PeakOptions& options) {
  app.add_option("--kind", options.kinds, "sgpr, vgpr, agpr, avgpr or total_vgpr; by default what limits occupancy")
      ->type_name("KIND")
      ->delimiter(',')
      ->allow_extra_args(false);
  CLI::Option* block = add(app, "--block", "N", options.block, parse_block, "Only in bb.N");
  CLI::Option* lines = add(app, "--lines", "N:M", options.lines, parse_request, "Only in these lines of the file");
  add(app, "--at", "LINE", options.at, parse_number, "At this line, whether or not it is a peak")
      ->excludes(block, lines);
  app.add_flag("--all-places", options.all_places, "List every place that reaches the maximum");
  app.add_flag("--values", options.values, "List every live value with its definitions and uses");
  add_mir(app, options);
}

void add_plan(CLI::App& app, PlanOptions& options) {
  add(app, "--waves", "N", options.waves, parse_count<Waves>,
      "Aim at this count of waves, and not at the function's budget");
  app.add_flag("--vectors-fit", options.vectors_fit, "Let SGPRs spill to lanes that are free");
  app.add_option("--profile", options.profile, "Weigh the moves by measured wave counts")->type_name("FILE.json");
  app.add_option("-o,--output", options.output, "Write the rewritten MIR")->type_name("FILE.mir");
  add_mir(app, options);
}

void add_pad(CLI::App& app, PadOptions& options) {
  add(app, "--wait-states", "N", options.wait_states, parse_count<WaitStates>, "Before every instruction")->required();
  app.add_option("-o,--output", options.output, "Write the padded MIR")->type_name("FILE.mir");
  add_mir(app, options);
}

void add_kernels(CLI::App& app, KernelOptions& options) {
  app.add_option("PATH", options.paths, "Binaries, assembly, build logs, folders, or - for standard input")->required();
  app.add_option("--name,--kernel", options.name, "Only kernels with this in their name")->type_name("TEXT");
  app.add_option("--target,--gpu", options.target, "Only this GPU; for remarks, the GPU that they are for")
      ->type_name("GPU");
  add(app, "--workgroup,--wg-size", "N[:M]", options.workgroup, parse_workgroup, "The launch size");
  add(app, "--dynamic-lds", "BYTES", options.dynamic_lds, parse_bytes, "LDS added at launch");
  add_mode(app, options);
}

void add_inspect(CLI::App& app, InspectOptions& options) {
  add_kernels(app, options);
  app.add_option("--sort", options.sort, "waves, registers, spills, or next: the fewest registers from a wave")
      ->type_name("KEY");
  CLI::Option* top = add(app, "--top", "N", options.top, parse_number, "Only the first N in that order");
  app.add_flag("--all", options.all, "List every kernel, however many")->excludes(top);
  app.add_flag("--csv", options.csv, "Print CSV")->excludes("--json");
}

void add_check(CLI::App& app, CheckOptions& options) {
  add(app, "--min-waves", "N", options.min_waves, parse_count<Waves>, "Fail below this many waves per SIMD");
  app.add_flag("--no-spills", options.no_spills, "Fail on a spilled VGPR or SGPR");
  app.add_option("--baseline", options.baseline, "Fail on what got worse since this output of inspect --json")
      ->type_name("FILE");
  add_kernels(app, options);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("regbudget {}.{}.{}", REGBUDGET_VERSION_MAJOR,
                                                   REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH));
    app_.require_subcommand(0, 1);
    app_.footer(
        "Examples:\n"
        "  regbudget occupancy gfx942 --vgprs 130 --workgroup 256\n"
        "  regbudget budget MI300X\n  regbudget inspect libkernels.so\n  regbudget peak kernel.mir\n\n"
        "'regbudget COMMAND --help' has more. Exit status: 0, or 1 for a failed check, or 2 for bad input.");
    command("occupancy", "Waves for a kernel's counts, what limits them and what to change", add_occupancy,
            run_occupancy,
            "regbudget occupancy gfx942 --vgprs 130 --workgroup 256\n"
            "  regbudget occupancy MI250X --vgprs 64 --agprs 128 --lds 16K --waves-per-eu 2");
    command("budget", "The registers that a kernel's attributes let it use", add_budget, run_budget,
            "regbudget budget gfx942\n  regbudget budget gfx90a --workgroup 256 --waves-per-eu 2 --agpr-alloc 0");
    command("inspect", "The kernels in binaries, assembly, build logs and Triton caches", add_inspect, run_inspect,
            "regbudget inspect libkernels.so --target gfx942 --sort spills\n  regbudget inspect ~/.triton/cache\n"
            "  make 2>&1 | regbudget inspect - --target MI300X --workgroup 256");
    command("check", "Fail if kernels lose waves or spill: a gate for CI", add_check, run_check,
            "regbudget check libkernels.so --min-waves 4 --no-spills\n  regbudget check libkernels.so --baseline "
            "kernels.json");
    command("peak", "The values that make the peak of register pressure in machine IR", add_peak, run_peak,
            "clang -x hip --offload-arch=gfx942 --cuda-device-only -O3 -g -S -mllvm -stop-before=machine-scheduler "
            "k.hip -o k.mir\n"
            "  regbudget peak k.mir\n  regbudget peak k.mir --function gemm --kind sgpr --values");
    command("pressure", "Register pressure along the functions of machine IR", add_pressure, run_pressure,
            "regbudget pressure k.mir --function gemm --instructions");
    command("plan", "Values to recompute so that the pressure fits", add_plan, run_plan,
            "regbudget plan k.mir\n  regbudget plan k.mir --waves 4 --output planned.mir");
    command(
        "pad", "Put wait states before every instruction, to expose a missed hazard", add_pad, run_pad,
        "llc -stop-before=post-RA-hazard-rec k.ll -o k.mir\n  regbudget pad k.mir --wait-states 8 --output padded.mir");
    command("limits", "The most registers for each count of waves, and LDS for workgroups", add_limits, run_limits,
            "regbudget limits gfx908\n  regbudget limits gfx1100 --wave-size 64 --waves 8");
    command("targets", "The GPUs that it knows", add_mode, run_targets, "regbudget targets --json");
    app_.add_subcommand("query", "Answer JSON requests, one a line, from standard input")
        ->footer(R"(Examples:
  echo '{"op": "limits", "target": "gfx942", "waves": 4}' | regbudget query)")
        ->callback([this] { status_ = run_query(); });
  }

  int run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& done) {
      return app_.exit(done);
    } catch (const CLI::ParseError& error) {
      refuse("{} (see --help)", error.what());
    }
    if (app_.get_subcommands().empty()) refuse("name a command, such as occupancy or budget (see --help)");
    return status_;
  }

 private:
  template <class Options>
  void command(const char* name, const char* summary, void (*add_flags)(CLI::App&, Options&),
               int (*run_it)(const Options&), const std::string& examples) {
    auto options = std::make_shared<Options>();
    CLI::App& command = *app_.add_subcommand(name, summary);
    add_flags(command, *options);
    command.footer("Examples:\n  " + examples);
    command.callback([this, options, run_it] { status_ = run_it(*options); });
  }

  CLI::App app_{"Register budgets and occupancy of AMD GPU kernels.", "regbudget"};
  int status_ = 0;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) { return CommandLine{}.run(argc, argv); }

}  // namespace regbudget::tool
