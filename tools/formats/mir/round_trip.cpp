#include "formats/mir/round_trip.hpp"

#include "formats/mir/documents.hpp"
#include "formats/mir/obstacles.hpp"

namespace regbudget::tool::mir {
namespace {

// The value of a key in a block of YAML, to the end of its line.
std::string_view value_at(std::string_view section, std::string_view key) {
  return trim(before_any(after(section, key), "\r\n"));
}

// The SGPRs of an entry of argumentInfo, such as "{ reg: '$sgpr4_sgpr5' }".
Maybe<Range<std::uint32_t>> argument_sgprs(std::string_view entry) {
  const Maybe<std::uint32_t> first = leading_number(after(entry, "$sgpr"));
  if (!first) return {};
  return Range<std::uint32_t>{*first, leading_number(entry.substr(entry.rfind("sgpr") + 4)).value_or(*first)};
}

// What LLVM's pass for whole-quad and whole-wave mode replaces. It runs with the scheduler.
bool awaits_mode_pass(std::string_view opcode) {
  return is_one_of(opcode, {"WQM", "SOFT_WQM", "STRICT_WWM", "STRICT_WQM", "SI_PS_LIVE", "SI_LIVE_MASK"}) ||
         starts_with_any(opcode, {"SI_INIT_EXEC", "SI_INIT_WHOLE_WAVE", "SI_KILL_I1", "SI_KILL_F32", "SI_DEMOTE"});
}

// What that pass keeps, but surrounds with changes of EXEC.
bool needs_other_lanes(std::string_view opcode, bool is_pixel_shader) {
  if (starts_with_any(opcode,
                      {"V_SET_INACTIVE", "LDS_PARAM_LOAD", "LDS_DIRECT_LOAD", "DS_PARAM_LOAD", "DS_DIRECT_LOAD"}))
    return true;
  // A sample takes derivatives from its quad, unless it is given a level or derivatives.
  return is_pixel_shader && starts_with_any(opcode, {"IMAGE_SAMPLE", "IMAGE_GATHER4", "IMAGE_GET_LOD"}) &&
         !contains_any(opcode, {"_L_", "_LZ_", "_D_", "_CD_", "GATHER4H"});
}

class RoundTrip {
 public:
  RoundTrip(const FunctionText& text, const IrModule& module, std::string_view line_end, std::vector<Edit>& edits)
      : text_(&text), module_(&module), line_end_(line_end), edits_(&edits) {}

  void mend(Resume resume) {
    BodyReader{*text_}.each_line([&](const BodyLine& line) {
      if (line.sort != BodyLine::Sort::instruction) return;
      note(line.instruction);
      mend_operands(line.instruction);
    });
    require_stage(resume);
    if (uses_named_barrier_)
      refuse(
          "it uses a named barrier, and llc would drop their count from the descriptor, since MIR has no key for it");
    if (module_->is_kernel(text_->name)) {
      restore_user_sgprs();
      restore_dynamic_lds();
    }
    restore_realignment();
    renumber_scavenging_slot();
  }

 private:
  void note(const InstructionText& text) {
    const std::string_view opcode = text.opcode;
    is_ssa_ = is_ssa_ || shows_ssa(text);
    awaits_mode_pass_ = awaits_mode_pass_ || awaits_mode_pass(opcode);
    needs_other_lanes_ = needs_other_lanes_ || needs_other_lanes(opcode, is_pixel_shader_);
    changes_mode_ = changes_mode_ || starts_with_any(opcode, {"ENTER_STRICT_", "S_WQM_"});
    realigns_stack_ = realigns_stack_ || (opcode == "S_AND_B32" && contains(text.flags, "frame-setup"));
  }

  void mend_operands(const InstructionText& text) {
    // In wave32 llc prints the half of VCC that is used, and demands the whole that the opcode is defined with.
    const bool is_defined_with_vcc = starts_with_any(text.opcode, {"V_", "S_CBRANCH", "SI_"}) && !text.is_call();
    for (const OperandText& operand : text.operands) {
      if (is_defined_with_vcc && operand.implicit && operand.name == "vcc_lo") edits_->push_back({operand.name, "vcc"});
    }
    // Without its annotation, a fence orders all memory. An LLVM that names the GPU in the triple can read it.
    if (!module_->triple().starts_with("amdgpu") && !text.memory_model.empty())
      edits_->push_back({text.memory_model, ""});
  }

  void require_stage(Resume resume) const {
    if (resume == Resume::after_scheduler && (is_ssa_ || awaits_mode_pass_ || (needs_other_lanes_ && !changes_mode_))) {
      refuse(
          "it is from before the scheduler, so llc would skip passes that it needs; take the MIR with "
          "-stop-after=machine-scheduler");
    }
    if (resume == Resume::before_scheduler && changes_mode_) {
      refuse(
          "it is from after the scheduler, so llc would set up its whole-wave or whole-quad mode twice; take the MIR "
          "with -stop-before=machine-scheduler");
    }
  }

  // The hardware puts the workgroup's number after the user SGPRs, and llc counts those from what MIR lists. MIR lists
  // neither the padding that some gfx11 need nor, before LLVM 22, preloaded arguments.
  void restore_user_sgprs() {
    const std::string_view arguments = after(text_->info, "argumentInfo:");
    const Maybe<Range<std::uint32_t>> workgroup = argument_sgprs(value_at(arguments, "workGroupIDX:"));
    if (!workgroup) return;
    std::uint32_t listed = 0;
    for (const char* key : {"privateSegmentBuffer:", "dispatchPtr:", "queuePtr:", "kernargSegmentPtr:", "dispatchID:",
                            "flatScratchInit:", "implicitBufferPtr:"}) {
      if (const auto sgprs = argument_sgprs(value_at(arguments, key))) listed += sgprs->max - sgprs->min + 1;
    }
    const std::string_view preloaded = value_at(text_->info, "numKernargPreloadSGPRs:");
    if (listed + leading_number(preloaded).value_or(0) == workgroup->min) return;
    if (preloaded != "0" || listed > workgroup->min) {
      refuse(
          "it reads its workgroup's number from s{}, but its MIR lists {} user SGPRs, so llc would have it put "
          "elsewhere; use LLVM 22 or later",
          workgroup->min, listed);
    }
    // No gfx11 preloads arguments, so these only count as user SGPRs.
    const std::string_view key = arguments.substr(arguments.find("workGroupIDX:"), 0);
    const std::string_view above{start_of(arguments), start_of(key)};
    edits_->push_back({key, fmt::format("firstKernArgPreloadReg: {{ reg: '$sgpr{}' }}{}{}", listed, line_end_,
                                        above.substr(above.rfind('\n') + 1))});
    edits_->push_back({preloaded, std::to_string(workgroup->min - listed)});
  }

  // Only instruction selection sees that a kernel uses dynamic LDS, unless a variable of this name says so.
  void restore_dynamic_lds() {
    if (const Maybe<Edit> edit = module_->declare_dynamic_lds(text_->name, line_end_)) edits_->push_back(*edit);
  }

  // A function that realigns its stack takes that much more scratch, but only the pass that lays out frames says so.
  void restore_realignment() {
    const std::string_view size = value_at(text_->frame, "stackSize:");
    if (!realigns_stack_ || size.empty()) return;
    const std::uint64_t alignment = leading_number(value_at(text_->frame, "maxAlignment:")).value_or(0);
    edits_->push_back({size, std::to_string(leading_number(size).value_or(0) + alignment)});
  }

  // llc leaves dead slots out of its list, and on reading takes this one number as a position in the list.
  void renumber_scavenging_slot() {
    const std::string_view id = before_any(after(value_at(text_->info, "scavengeFI:"), "%stack."), "'\"");
    const std::size_t entry = text_->stack.find(fmt::format("id: {},", id));
    if (id.empty() || entry == std::string_view::npos) return;
    edits_->push_back({id, std::to_string(std::ranges::count(text_->stack.substr(0, entry), '{') - 1)});
  }

  const FunctionText* text_;
  const IrModule* module_;
  std::string_view line_end_;
  std::vector<Edit>* edits_;
  bool is_pixel_shader_ = module_->is_pixel_shader(text_->name);
  bool uses_named_barrier_ = module_->uses_named_barrier(text_->name);
  bool is_ssa_ = text_->says_ssa;
  bool awaits_mode_pass_ = false;
  bool needs_other_lanes_ = false;
  bool changes_mode_ = false;
  bool realigns_stack_ = false;
};

}  // namespace

std::string for_llc(std::string_view text, Resume resume) {
  const Documents documents = split_documents(text);
  std::vector<Edit> edits;
  for (const FunctionText& function : documents.functions) {
    at_place(fmt::format("nothing was written because of '{}'", function.name),
             [&] { RoundTrip{function, documents.module, line_end(text), edits}.mend(resume); });
  }
  return apply_edits(text, std::move(edits));
}

}  // namespace regbudget::tool::mir
