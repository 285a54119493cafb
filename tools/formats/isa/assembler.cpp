#include "formats/isa/assembler.hpp"

#include <regbudget/targets.hpp>

#include "formats/isa/directives.hpp"
#include "formats/isa/includes.hpp"
#include "formats/isa/llvm_programs.hpp"
#include "formats/isa/statements.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"
#include "support/subprocess.hpp"

namespace regbudget::tool::isa {
namespace {

// Blanks each .amdgcn_target, whose spelling differs between versions of LLVM. Returns the ID for `wanted`, or else
// the first.
std::string take_target(std::string& text, std::string_view wanted) {
  std::string chosen;
  Statement statement;
  for (StatementReader reader{text, 1}; reader.next(statement);) {
    const std::string id = stated_target(statement);
    if (chosen.empty() || (!id.empty() && processor_of(id) == wanted && processor_of(chosen) != wanted)) chosen = id;
    if (statement.word == ".amdgcn_target")
      std::fill_n(text.begin() + (start_of(statement.code) - text.data()), statement.code.size(), ' ');
  }
  return chosen;
}

std::string processor_named(const std::string& id) {
  const Result<Target> target = find_target(id);
  return std::string{target ? target->name() : before_any(id, ":+")};
}

std::string features_of(std::string_view id) {
  std::string features;
  for (const std::string feature : {"xnack", "sramecc"}) {
    if (contains(id, feature)) features += fmt::format("{}{},", contains(id, feature + "-") ? '-' : '+', feature);
  }
  return features;
}

struct Complaint {
  // In the text that the assembler read, or 0.
  std::uint32_t line = 0;
  std::string reason;
  bool is_about_xnack = false;
};

// "<stdin>:12:3: error: ...". In a macro or an included file, a line before or after it names the user's line.
Complaint complaint_in(std::string_view errors) {
  const std::size_t at = errors.find("error: ");
  if (at == std::string_view::npos) return {0, std::string{before_any(trim(errors), "\n").substr(0, 200)}};
  std::string_view from = errors.substr(errors.rfind('\n', at) + 1);
  std::string_view first = before_any(from, "\n");
  if (first.starts_with('<')) first = after(first, "error: ");
  const std::string_view place = contains(from, "<stdin>:") ? after(from, "<stdin>:") : after(errors, "<stdin>:");
  return {leading_number(place).value_or(0), std::string{first.substr(0, 200)}, contains(lowered(first), "xnack")};
}

std::vector<std::string> find_assemblers(const std::string& objdump) {
  std::vector<std::string> found = find_llvm_programs("llvm-mc");
  if (found.empty() && objdump.empty()) {
    refuse(
        "it needs an assembler, and there is no llvm-mc on the PATH or in ROCm; install LLVM (apt-get install llvm), "
        "or assemble the file and give the object");
  }
  if (std::string beside = program_beside(objdump, "objdump", "mc"); !beside.empty())
    found.insert(found.begin(), std::move(beside));
  return found;
}

[[noreturn]] void refuse_text(const Complaint& complaint, const DerivedText& source, std::string_view processor) {
  const std::string why = fmt::format(
      "{}; {}", complaint.reason,
      complaint.is_about_xnack ? fmt::format("it may be for a GPU without XNACK, so try --target {}:xnack-", processor)
                               : "--defsym gives it symbols, and --objdump a newer LLVM");
  if (complaint.line == 0 || complaint.line > source.own_lines.size()) throw BadInput{why};
  throw LineError{source.own_lines[complaint.line - 1], why};
}

// From gfx10 on, the wave size is a flag of the assembler. Code for the other size does not assemble.
std::vector<bool> wave64_guesses(std::string_view text, std::string_view processor, const AssemblerOptions& options) {
  if (!processor.starts_with("gfx1")) return {false};
  const bool says_64 = options.is_wave64 || contains_any(text, {"wavefront_size32 0", "wavefront_size: 64"});
  return {says_64, !says_64};
}

struct Machine {
  std::string processor;
  std::string features;
  bool is_wave64 = false;
};

Completed run_assembler(const std::string& assembler, const std::string& text, const Machine& machine, Output output,
                        const AssemblerFlags& flags) {
  std::vector<std::string> arguments{
      contains(text, ".amdgpu_pal_metadata") ? "-triple=amdgcn-amd-amdpal" : "-triple=amdgcn-amd-amdhsa",
      "-mcpu=" + machine.processor,
      "-mattr=" + machine.features + (machine.is_wave64 ? "-wavefrontsize32,+wavefrontsize64" : ""),
      output == Output::object ? "-filetype=obj" : "-filetype=asm"};
  for (const std::string& symbol : flags.symbols) arguments.push_back("--defsym=" + symbol);
  Completed run = run_program(assembler, std::move(arguments), {.input = text, .is_limited = true});
  if (run.passed_limit) {
    refuse("the assembler took more than {} seconds, or wrote more than {} MiB", limit::assembler_seconds,
           limit::text_file / limit::mib);
  }
  return run;
}

}  // namespace

DerivedText::DerivedText(std::string_view own) {
  for (std::uint32_t line = 1; !own.empty(); ++line) add(take_line(own), line);
}

Assembled assemble(const DerivedText& own, Output output, const AssemblerOptions& options) {
  DerivedText source = with_includes(own, options);
  std::string& text = source.text;
  const std::string own_target = take_target(text, processor_named(options.target));
  const std::string& id = own_target.empty() ? options.target : own_target;
  if (id.empty())
    refuse("it needs an assembler and names no GPU; give --target, or assemble the file and give the object");
  const std::string processor = processor_named(id);
  const std::vector<bool> sizes = wave64_guesses(text, processor, options);
  Complaint furthest{0, "there is no llvm-mc"};
  for (const std::string& assembler : find_assemblers(options.objdump)) {
    for (const bool is_wave64 : sizes) {
      Completed run = run_assembler(assembler, text, {processor, features_of(id), is_wave64}, output, options.flags);
      // An LLVM that is older than the GPU only warns.
      const bool knows_gpu = !contains(run.errors, "not a recognized processor");
      if (run.succeeded && knows_gpu) return {std::move(run.output), assembler, own_target, is_wave64};
      const Complaint complaint = knows_gpu ? complaint_in(run.errors) : Complaint{0, "it does not know " + processor};
      if (complaint.line > furthest.line || furthest.line == 0) {
        furthest = {complaint.line, fmt::format("{} cannot assemble it: {}", file_name(assembler), complaint.reason),
                    complaint.is_about_xnack && !contains(id, "xnack-")};
      }
    }
  }
  refuse_text(furthest, source, processor);
}

std::string expand(std::string_view text, const AssemblerOptions& options) {
  try {
    Assembled assembled = assemble(DerivedText{text}, Output::text, options);
    // The assembler repeats the GPU that it was given, which says nothing of a text that names none.
    take_target(assembled.output, "");
    if (assembled.target.empty()) return std::move(assembled.output);
    return fmt::format(".amdgcn_target \"{}\"\n{}", assembled.target, assembled.output);
  } catch (const LineError& error) {
    refuse("line {}: {}", error.line, error.what());
  }
}

}  // namespace regbudget::tool::isa
