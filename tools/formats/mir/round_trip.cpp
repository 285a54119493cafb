#include "formats/mir/round_trip.hpp"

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

class RoundTrip {
 public:
  RoundTrip(MachineFunction& machine, const IrModule& module)
      : machine_(&machine), text_(&machine.text()), module_(&module), edits_(&machine.header_edits) {}

  void mend(Resume resume) {
    require_stage(resume);
    if (module_->uses_named_barrier(text_->name)) {
      refuse(
          "it uses a named barrier, and llc would drop their count from the descriptor, since MIR has no key for it");
    }
    for (const BodyLine& line : machine_->lines) mend_operands(line);
    if (module_->is_kernel(text_->name)) {
      restore_user_sgprs();
      restore_dynamic_lds();
    }
    restore_realignment();
    renumber_scavenging_slot();
  }

 private:
  [[nodiscard]] bool has(Fact fact) const {
    return std::ranges::any_of(machine_->lines, [&](const BodyLine& line) { return line.family.is(fact); });
  }

  void mend_operands(const BodyLine& line) {
    for (MachineOperand& operand : machine_->operands(line)) {
      // In wave32 llc prints the half of VCC that is used, and demands the whole that the opcode is defined with.
      if (line.family.is(Fact::uses_vcc) && operand.implicit && operand.name == "vcc_lo") operand.change().name = "vcc";
      // Without its annotation, a fence orders all memory. An LLVM that names the GPU in the triple can read it.
      if (operand.name.starts_with("mmra ") && !module_->triple().starts_with("amdgpu"))
        operand.state = MachineOperand::State::dropped;
    }
  }

  void require_stage(Resume resume) const {
    const bool has_modes = has(Fact::enters_wider_mode);
    const bool needs_modes =
        has(Fact::needs_helper_lanes) || (module_->is_pixel_shader(text_->name) && has(Fact::takes_derivatives));
    if (resume == Resume::after_scheduler &&
        (text_->says_ssa || has(Fact::ssa_only) || has(Fact::awaits_mode_pass) || (needs_modes && !has_modes))) {
      refuse(
          "it is from before the scheduler, so llc would skip passes that it needs; take the MIR with "
          "-stop-after=machine-scheduler");
    }
    if (resume == Resume::before_scheduler && has_modes) {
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
    edits_->push_back({key, fmt::format("firstKernArgPreloadReg: {{ reg: '$sgpr{}' }}{}{}", listed,
                                        machine_->line_end(), above.substr(above.rfind('\n') + 1))});
    edits_->push_back({preloaded, std::to_string(workgroup->min - listed)});
  }

  // Only instruction selection sees that a kernel uses dynamic LDS, unless a variable of this name says so.
  void restore_dynamic_lds() {
    if (const Maybe<Edit> edit = module_->declare_dynamic_lds(text_->name, machine_->line_end()))
      edits_->push_back(*edit);
  }

  // A function that realigns its stack takes that much more scratch, but only the pass that lays out frames says so.
  void restore_realignment() {
    const std::string_view size = value_at(text_->frame, "stackSize:");
    const auto realigns = [](const BodyLine& line) {
      return line.opcode == "S_AND_B32" && contains(line.flags, "frame-setup");
    };
    if (size.empty() || std::ranges::none_of(machine_->lines, realigns)) return;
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

  MachineFunction* machine_;
  const FunctionText* text_;
  const IrModule* module_;
  std::vector<Edit>* edits_;
};

}  // namespace

void mend_for_llc(MachineFunction& machine, const IrModule& module, Resume resume) {
  at_place(fmt::format("nothing was written because of '{}'", machine.text().name),
           [&] { RoundTrip{machine, module}.mend(resume); });
}

}  // namespace regbudget::tool::mir
