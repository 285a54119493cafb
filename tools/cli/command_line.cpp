// Flags and help. CLI11 is slow to compile, so only this file includes it.
#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "formats/project_file.hpp"
#include "support/typed_values.hpp"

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

// An empty value is mostly a shell variable that was not set.
std::string parse_name(std::string_view text) {
  if (trim(text).empty()) refuse("the value is empty");
  return std::string{text};
}

template <class Kind>
const char* form_of(Count<Kind>) {
  return std::is_same_v<Count<Kind>, Bytes> ? "BYTES" : "N";
}
template <class T>
const char* form_of(Range<T>) {
  return "N[:M]";
}
template <class T>
const char* form_of(Request<T>) {
  return std::is_integral_v<T> ? "N:M" : "N[,M]";
}
template <class T>
const char* form_of(Maybe<T>) {
  return form_of(T{});
}

// An option for one of the library's counts, or for a pair of them.
template <class Field>
CLI::Option* add_count(CLI::App& app, const std::string& names, Field& field, const std::string& help) {
  return add(app, names, form_of(field), field, parse_field<Field>, help);
}

bool parse_yes_or_no(std::string_view text) {
  if (!is_one_of(lowered(trim(text)), {"yes", "no"})) refuse("'{}' is neither yes nor no", text);
  return equal_folded(trim(text), "yes");
}

std::uint32_t parse_block(std::string_view text) {
  consume(text, "%");
  consume_folded(text, "bb.");
  return parse_number(text);
}

void add_mode(CLI::App& app, TargetChoice& choice) {
  add(app, "--rules", "SET", choice.rules, parse_rules,
      "Whose arithmetic: llvm23 (the default), llvm24, llvm22 or llvm19");
  add(app, "--wave-size", "N", choice.wave_size, parse_wave_size, "32 or 64, where the GPU has both");
  app.add_flag("--cu-mode", choice.cu_mode, "Place workgroups on a CU, not on a WGP");
  app.add_flag_callback(
      "--no-trap-handler", [&choice] { choice.trap_handler = false; },
      "Set no SGPRs aside for traps, as a graphics driver may");
  add(app, "--dynamic-vgpr-block", "N", choice.dynamic_vgpr_block, parse_number, "Dynamic VGPRs in blocks of 16 or 32");
}

void add_gpu(CLI::App& app, TargetChoice& choice) {
  app.add_option("GPU", choice.id,
                 "A processor (gfx942), a target ID (gfx90a:xnack-) or a card (MI300X, \"RX 7900 XTX\")")
      ->required();
  add_mode(app, choice);
}

void add_output_file(CLI::App& app, const std::string& names, Output& output, const std::string& help) {
  add(app, names, "FILE", output.file, parse_name, help + "; - is standard output");
}

void add_flags(CLI::App& app, TargetChoice& request, Output& /*output*/) { add_mode(app, request); }

void add_flags(CLI::App& app, LimitsRequest& request, Output& /*output*/) {
  add_gpu(app, request.gpu);
  add_count(app, "--waves", request.waves, "Only this count of waves per SIMD");
}

void add_flags(CLI::App& app, OccupancyRequest& request, Output& output) {
  each_field(request.launch, [&](std::string key, auto& field, const char* help) {
    std::ranges::replace(key, '_', '-');
    if (key == "workgroup") key += ",--wg-size";
    if (key == "compute-units") key += ",--cus";
    add_count(app, "--" + key, field, help);
  });
  add_output_file(app, "--svg", output, "Draw the waves against each resource");
  add_gpu(app, request.gpu);
}

void add_flags(CLI::App& app, BudgetRequest& request, Output& /*output*/) {
  Attributes& asked = request.attributes;
  add_count(app, "--workgroup,--wg-size", asked.workgroup, "amdgpu-flat-work-group-size: the launch bounds");
  add_count(app, "--waves-per-eu", asked.waves_per_eu, "amdgpu-waves-per-eu");
  add_count(app, "--agpr-alloc", asked.agpr_alloc, "amdgpu-agpr-alloc");
  add_count(app, "--lds", asked.lds, "amdgpu-lds-size");
  add_count(app, "--num-vgpr", asked.num_vgpr, "amdgpu-num-vgpr");
  add_count(app, "--num-sgpr", asked.num_sgpr, "amdgpu-num-sgpr");
  add_gpu(app, request.gpu);
}

CLI::Option* add_paths(CLI::App& app, std::vector<Input>& inputs, const std::string& help) {
  const auto store = [&inputs](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) inputs.push_back({at_place("a path", [&] { return parse_name(path); })});
  };
  return app.add_option_function<std::vector<std::string>>("PATH", store, help)->required();
}

void add_functions(CLI::App& app, ListingRequest& input) {
  add(app, "--function,--name,--kernel", "NAME", input.function, parse_name,
      "Only this function, or those with this in their name");
  add(app, "--target,--gpu", "GPU", input.gpu.id, parse_name,
      "Only this GPU of a binary; for text, the GPU in place of the file's");
  add_mode(app, input.gpu);
}

void add_project(CLI::App& app, Project& project) {
  add(
      app, "--config", "FILE", project, [](std::string_view path) { return read_project(parse_name(path)); },
      "The project's settings, in place of the nearest regbudget.toml");
}

template <class AnyRequest>
void add_launch(CLI::App& app, AnyRequest& request) {
  add_count(app, "--workgroup,--wg-size", request.workgroup, "The launch size");
  add_count(app, "--dynamic-lds", request.dynamic_lds, "LDS added at launch");
  add_project(app, request.project);
}

void add_assembler(CLI::App& app, isa::AssemblerFlags& flags) {
  app.add_option("-I", flags.folders, "A further folder for the files that assembly includes")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option("--defsym", flags.symbols, "A symbol that assembly needs")
      ->type_name("NAME=N")
      ->allow_extra_args(false);
}

void add_mir(CLI::App& app, ListingRequest& input) {
  app.add_option("FILE", input.path, "Machine IR, or - for standard input")->required();
  add_functions(app, input);
}

void add_objdump(CLI::App& app, std::string& program) {
  add(app, "--objdump", "PROGRAM", program, parse_name,
      "The llvm-objdump for binaries, in place of the PATH's or ROCm's");
}

void add_code(CLI::App& app, ListingRequest& input) {
  input.brief = true;
  input.progress = show_progress;
  add_objdump(app, input.objdump);
  app.add_flag_callback("--all", [&input] { input.brief = false; }, "Report on every function, however many");
  add_launch(app, input);
  add_assembler(app, input.assembler);
  add_functions(app, input);
}

void add_listing(CLI::App& app, ListingRequest& input) {
  app.add_option("FILE", input.path, "Assembly, a binary, a folder, machine IR, or - for standard input")->required();
  add_code(app, input);
}

void add_flags(CLI::App& app, SpillsRequest& request, Output& /*output*/) {
  add_paths(app, request.paths, "Assembly, binaries, folders, or - for standard input");
  add_code(app, request.input);
}

void add_flags(CLI::App& app, PressureRequest& request, Output& output) {
  app.add_flag("--instructions", request.with_text, "List every instruction, and not only the blocks");
  app.add_flag("--source", request.with_source, "Print the source, with the live registers and spills of each line");
  add_output_file(app, "--svg", output, "Draw the pressure along each function");
  add_listing(app, request.input);
}

void add_flags(CLI::App& app, PeakRequest& request, Output& /*output*/) {
  const auto add_kinds = [&request](const std::vector<std::string>& kinds) {
    for (const std::string& kind : kinds) at_place("--kind", [&] { request.kinds.push_back(parse_peak_kind(kind)); });
  };
  app.add_option_function<std::vector<std::string>>(
         "--kind", add_kinds, "sgpr, vgpr, agpr, avgpr or total_vgpr; by default what limits occupancy")
      ->type_name("KIND")
      ->delimiter(',')
      ->allow_extra_args(false);
  CLI::Option* block = add(app, "--block", "N", request.block, parse_block, "Only in bb.N");
  CLI::Option* lines = add_count(app, "--lines", request.lines, "Only in these lines of the file");
  const auto set_place = [&request](const std::string& text) { at_place("--at", [&] { parse_place(text, request); }); };
  app.add_option_function<std::string>("--at", set_place,
                                       "At this line of the source, or of the file itself, whether or not it is a peak")
      ->type_name("[FILE:]LINE")
      ->excludes(block, lines);
  app.add_flag("--all-places", request.all_places, "List every place that reaches the maximum");
  app.add_flag("--values", request.with_values, "List every live value with its definitions and uses");
  add_listing(app, request.input);
}

void add_flags(CLI::App& app, PlanRequest& request, Output& output) {
  add_count(app, "--waves", request.waves, "Aim at this count of waves, and not at the function's budget");
  app.add_flag_callback(
      "--vectors-fit", [&request] { request.goal = Goal::vectors_fit; }, "Let SGPRs spill to lanes that are free");
  app.add_flag_callback(
         "--no-scratch", [&request] { request.goal = Goal::no_scratch; }, "Aim only at no spill to memory")
      ->excludes("--vectors-fit");
  add(app, "--profile", "FILE.json", request.profile, parse_name, "Weigh the moves by measured wave counts");
  add_output_file(app, "-o,--output", output, "Write the rewritten MIR");
  add_launch(app, request.input);
  add_mir(app, request.input);
}

void add_flags(CLI::App& app, AssignRequest& request, Output& output) {
  add_count(app, "--waves", request.waves, "Stop at this count of waves, and leave a function that misses it");
  add_output_file(app, "-o,--output", output, "Write the MIR with physical vector registers");
  add_launch(app, request.input);
  add_mir(app, request.input);
}

void add_flags(CLI::App& app, PadRequest& request, Output& output) {
  add_count(app, "--wait-states", request.wait_states, "Before every instruction")->required();
  add_output_file(app, "-o,--output", output, "Write the padded MIR");
  add_mir(app, request.input);
}

void add_kernels(
    CLI::App& app, KernelRequest& input,
    const std::string& help = "Binaries, archives, assembly, logs, profiles, folders, or - for standard input") {
  input.progress = show_progress;
  add_paths(app, input.paths, help);
  add(app, "--name,--kernel", "TEXT", input.name, parse_name, "Only kernels with this in their name");
  add(app, "--target,--gpu", "GPU", input.gpu.id, parse_name,
      "Only this GPU; for a file that names none, the GPU that it is for");
  add_launch(app, input);
  add_assembler(app, input.assembler);
  add(app, "--halved-vgprs", "yes|no", input.halved_vgprs, parse_yes_or_no,
      "Whether a profile from gfx950 has half the VGPRs, where it does not show that");
  const auto exclude = [&input](const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns)
      input.exclude.push_back(at_place("--exclude", [&] { return parse_name(pattern); }));
  };
  app.add_option_function<std::vector<std::string>>("--exclude", exclude,
                                                    "Leave out the files, folders and members that match")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_mode(app, input.gpu);
}

void add_flags(CLI::App& app, InspectRequest& request, Output& output) {
  request.brief = true;
  add_kernels(app, request.input);
  add(app, "--sort", "KEY", request.order, parse_kernel_order,
      "waves, registers, spills, time, or next: the fewest registers from a wave");
  CLI::Option* top = add(app, "--top", "N", request.top, parse_number, "Only the first N in that order");
  app.add_flag_callback(
         "--all", [&request] { request.brief = false; }, "List every kernel, however many")
      ->excludes(top);
  app.add_flag("--read-code", request.reads_binaries,
               "For a baseline of binaries: also record the spills in loops and in callees")
      ->needs("--json");
  add_objdump(app, request.input.objdump);
  app.add_flag("--csv", output.csv, "Print CSV")->excludes("--json");
}

void add_flags(CLI::App& app, CheckRequest& request, Output& output) {
  KernelSettings& rules = request.rules;
  const auto add_rule = [&](const char* flag, Maybe<bool>& rule, const char* help) {
    app.add_flag_callback(flag, [&rule] { rule = true; }, help);
  };
  add_count(app, "--min-waves", rules.min_waves, "Fail below this many resident waves per SIMD");
  add_rule("--no-spills", rules.no_spills, "Fail on a spilled VGPR or SGPR, also in a callee");
  add(app, "--max-spills", "N", rules.max_spills, parse_number, "Fail above this many spilled VGPRs");
  add_rule("--no-loop-spills", rules.no_loop_spills, "Fail on a spill to memory or a reload in a loop");
  add_rule("--no-scratch", rules.no_scratch, "Fail on any scratch");
  add_count(app, "--max-scratch", rules.max_scratch, "Fail above this much scratch");
  add(app, "--baseline", "FILE", request.baseline, parse_name,
      "Fail on what got worse since this output of inspect --json");
  app.add_flag("--strict", request.strict, "Also fail on a kernel that was added or removed since the baseline");
  app.add_flag("--only-new", request.only_new, "Let a kernel break a rule as far as it does in the baseline");
  add_output_file(app, "--sarif", output, "Write the violations with their source lines, for a code review");
  add_objdump(app, request.input.objdump);
  add_kernels(app, request.input);
}

void add_flags(CLI::App& app, DiffRequest& request, Output& output) {
  request.brief = true;
  add_kernels(app, request.input, "OLD and NEW: anything that inspect reads, or a baseline");
  app.add_flag("--source", request.with_source, "Show the spills in loops, and the source lines that gained registers");
  add_objdump(app, request.input.objdump);
  app.add_flag("--markdown", output.markdown, "Print Markdown, for a pull request")->excludes("--json");
  app.add_flag_callback("--all", [&request] { request.brief = false; }, "List every change, however many");
}

void add_flags(CLI::App& app, TuneRequest& request, Output& output) {
  app.add_option("COMMAND", request.command, "After --, the compiler and its arguments; with -p, the source file");
  add(app, "-p", "BUILD", request.build, parse_name, "The folder with compile_commands.json");
  app.add_option("--define", request.defines, "Also tune with each of these values of a macro")
      ->type_name("NAME=A,B,...")
      ->allow_extra_args(false);
  add(app, "--name,--kernel", "TEXT", request.name, parse_name, "Only kernels with this in their name");
  add_count(app, "--workgroup,--wg-size", request.workgroup, "The launch size, which allows a smaller launch bound");
  add_count(app, "--dynamic-lds", request.dynamic_lds, "LDS added at launch");
  add_project(app, request.project);
  add(app, "-o,--output", "FILE", request.output, parse_name,
      "Write one recipe for the whole file, to give the compiler as @FILE");
  add(app, "--run", "COMMAND", request.script, parse_name,
      "Time each recipe with this script, which builds with $REGBUDGET_FLAGS and runs");
  add(app, "--repeat", "N", request.repeats, parse_number, "Runs of the script for each recipe; 3 by default");
  add(app, "--plugin", "FILE", request.plugin, parse_name,
      "The plug-in to try, in place of the one that is installed with this command");
  add(app, "--keep", "DIR", request.keep, parse_name, "Keep the code object of each variant in the table");
  add(app, "-j,--jobs", "N", request.jobs, parse_number, "Builds at once; by default one for each core");
  add(app, "--timeout", "SECONDS", request.timeout, parse_number,
      "For each build or run; by default ten times the original's time, and at least 20");
  add_output_file(app, "--svg", output, "Draw the waves against the spills");
}

template <class AnyRequest>
void set_project([[maybe_unused]] AnyRequest& request, [[maybe_unused]] const Project& project) {
  if constexpr (requires { request.project; }) request.project = project;
  if constexpr (requires { request.input; }) set_project(request.input, project);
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
        "  regbudget budget MI300X\n  regbudget inspect libkernels.so\n  regbudget peak kernel.s\n\n"
        "'regbudget COMMAND --help' has more. Exit status: 0, or 1 for a failed check, or 2 for bad input.");
    command<OccupancyRequest>("occupancy", "Waves for a kernel's counts, what limits them and what to change",
                              "regbudget occupancy gfx942 --vgprs 130 --workgroup 256\n"
                              "  regbudget occupancy MI300X --vgprs 130 --workgroup 256 --grid 1000\n"
                              "  regbudget occupancy MI250X --vgprs 64 --agprs 128 --lds 16K --waves-per-eu 2");
    command<BudgetRequest>(
        "budget", "The registers that a kernel's attributes let it use",
        "regbudget budget gfx942\n  regbudget budget gfx90a --workgroup 256 --waves-per-eu 2 --agpr-alloc 0");
    command<InspectRequest>(
        "inspect", "The kernels in binaries, assembly, build logs, profiles and Triton caches",
        "regbudget inspect libkernels.so --target gfx942 --sort spills\n  regbudget inspect ~/.triton/cache\n"
        "  make 2>&1 | regbudget inspect - --target MI300X --workgroup 256");
    command<CheckRequest>(
        "check", "Fail if kernels lose waves or spill: a gate for CI",
        "regbudget check libkernels.so --min-waves 4 --no-spills\n  regbudget check libkernels.so --baseline "
        "kernels.json");
    command<DiffRequest>(
        "diff", "What a change or a new compiler did to the kernels",
        "regbudget diff old/libkernels.so new/libkernels.so\n  regbudget diff kernels.json build --markdown");
    command<PeakRequest>("peak", "The values that make the peak of register pressure, in finished code or machine IR",
                         "clang -x hip --offload-arch=gfx942 --cuda-device-only -O3 -g -S k.hip -o k.s\n"
                         "  regbudget peak k.s\n  regbudget peak k.s --at k.hip:53\n"
                         "  regbudget peak libkernels.so --function gemm --target gfx942 --kind sgpr --values\n"
                         "For machine IR, compile with -mllvm -stop-after=machine-scheduler too.");
    command<PressureRequest>(
        "pressure", "The live registers along each function, or beside its source",
        "regbudget pressure k.s --source\n  regbudget pressure k.s --function gemm --svg gemm.svg");
    command<SpillsRequest>("spills", "Where finished code spills, by loop and by source line",
                           "regbudget spills k.s\n  regbudget spills libkernels.so --function gemm --target gfx942");
    command<TuneRequest>("tune", "Try the remedies with your compiler, and report what they gave",
                         "regbudget tune -- hipcc --offload-arch=gfx942 -O3 -c k.hip\n"
                         "  regbudget tune --define TILE=32,64 --keep variants -p build src/k.hip\n"
                         "  regbudget tune --run ./benchmark.sh --output k.recipe -p build src/k.hip");
    command<PlanRequest>("plan", "Values to recompute so that the pressure fits",
                         "regbudget plan k.mir\n  regbudget plan k.mir --waves 4 --output planned.mir");
    command<AssignRequest>("assign", "A tight assignment of vector registers, beside what LLVM is expected to take",
                           "llc -stop-after=machine-scheduler k.ll -o k.mir\n"
                           "  regbudget assign k.mir --output assigned.mir\n"
                           "  llc -mcpu=gfx942 -start-after=machine-scheduler assigned.mir -o k.s");
    command<PadRequest>(
        "pad", "Put wait states before every instruction, to expose a missed hazard",
        "llc -stop-before=post-RA-hazard-rec k.ll -o k.mir\n  regbudget pad k.mir --wait-states 8 --output padded.mir");
    command<LimitsRequest>("limits", "The most registers for each count of waves, and LDS for workgroups",
                           "regbudget limits gfx908\n  regbudget limits gfx1100 --wave-size 64 --waves 8");
    command<TargetChoice>("targets", "The GPUs that it knows", "regbudget targets --json");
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
  template <class CommandRequest>
  void command(const char* name, const char* summary, const std::string& examples) {
    auto request = std::make_shared<CommandRequest>();
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.add_flag("--json", output_.json, "Print one JSON document");
    add_flags(command, *request, output_);
    command.footer("Examples:\n  " + examples);
    command.callback([this, request, &command] {
      if (const CLI::Option* config = command.get_option_no_throw("--config"); config != nullptr && config->empty())
        set_project(*request, find_project());
      status_ = tool::run(*request, output_);
    });
  }

  Output output_;
  CLI::App app_{"Register budgets and occupancy of AMD GPU kernels.", "regbudget"};
  int status_ = 0;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) { return CommandLine{}.run(argc, argv); }

}  // namespace regbudget::tool
