// Lowers a program block by block. As in LLVM, a phi becomes a temporary that each predecessor writes, and a copy.
#pragma once

#include <regbudget/analysis/detail/allocate/gaps.hpp>
#include <regbudget/analysis/detail/allocate/operand_lowering.hpp>
#include <regbudget/rules/forecast.hpp>
#include <vector>

namespace regbudget::detail {

class Lowering {
 public:
  Lowering(const Target& target, const Budget& budget, const Program& program, std::span<const Reserved> reserved)
      : program_(&program),
        source_(&program.function()),
        gaps_(program),
        out_(*source_),
        is_unpinned_(source_->values().size()),
        operands_(target, *source_, is_unpinned_, shared_bank(target, budget, program.liveness()), out_),
        last_read_(is_unpinned_.size()) {
    // The moves of an entry block that is part of a loop would run again.
    const bool enters_once = source_->blocks().empty() || source_->control_flow().edges_to({0}).empty();
    for (const ValueId id : source_->values()) {
      Value value = source_->value(id);
      if (value.fixed && (enters_once || !value.argument) && !is_reserved(reserved, bundle_for(target, value))) {
        is_unpinned_[id.index] = true;
        value.argument = false;
        value.fixed = {};
      }
      out_.add_value(value, id);
    }
    for (const ValueId id : source_->values()) {
      const Value& value = source_->value(id);
      if (is_unpinned_[id.index] && value.argument && !source_->blocks().empty())
        out_.defer({def(id, all_of(id)), out_.add_value(value, id), true});
    }
  }

  Result<Function> run() {
    add_edges();
    find_phis();
    for (const BlockId block : source_->blocks()) lower(block);
    if (error_) return *error_;
    const double hottest = std::ranges::max_element(lowered().blocks, {}, &LoweredBlock::frequency)->frequency;
    constexpr double coldest = 1e-9;
    for (LoweredBlock& block : lowered().blocks)
      block.weight = hottest == 0 ? 1 : greater(block.frequency / hottest, coldest);
    return out_.builder.build();
  }

  LoweredFunction& lowered() { return out_.lowered; }

 private:
  struct PhiInput {
    InstructionId phi;
    Operand input;
  };

  // Accumulators go to the AGPRs only if the ArchVGPRs cannot hold all, and the AGPRs add room.
  static RegisterKind shared_bank(const Target& target, const Budget& budget, const Liveness& liveness) {
    const Margin room = capacity(target, budget);
    const bool adds_room = room.total_vgprs.value() >= 2 * room.vgprs.value();
    return adds_room && arch_vgprs(liveness.max_pressure(liveness.function().instructions())) > room.vgprs
               ? RegisterKind::agpr
               : RegisterKind::vgpr;
  }

  [[nodiscard]] Parts all_of(ValueId id) const { return Parts::halves(0, source_->value(id).bits / 16); }
  [[nodiscard]] File file(const Operand& operand) const { return file_of(source_->value(operand.value).kind); }
  [[nodiscard]] bool is_split(const Edge& edge) const {
    return gaps_.splits(edge, File::scalar) || gaps_.splits(edge, File::vector);
  }
  [[nodiscard]] const Operand& result_of(InstructionId id) const {
    return *std::ranges::find_if(source_->operands(id), &Operand::is_def);
  }

  void fail(ErrorCode code, InstructionId id) {
    if (!error_) error_ = Error{code, "instruction", source_->instruction(id).block.index, id.index};
  }

  // A block that splits an edge stands right after its source.
  void add_edges() {
    const ControlFlow& flow = source_->control_flow();
    std::vector<BlockId> new_ids;
    u32 count = 0;
    for (const BlockId block : source_->blocks()) {
      new_ids.push_back({count++});
      for (const Edge& edge : flow.edges_from(block)) count += is_split(edge) ? 1U : 0U;
    }
    for (const BlockId block : source_->blocks()) {
      const BlockId from = new_ids[block.index];
      BlockId between = from;
      for (const Edge& edge : flow.edges_from(block)) {
        const BlockId to = new_ids[edge.to.index];
        const bool carries_vectors = gaps_.splits(edge, File::vector);
        if (is_split(edge)) {
          const TakenBy taker = carries_vectors ? TakenBy::both : TakenBy::wave;
          ++between.index;
          out_.builder.add_edge({from, between, 0, taker});
          out_.builder.add_edge({between, to, 0, taker});
          if (!carries_vectors && edge.taken_by == TakenBy::both) out_.builder.add_edge({from, to, 0, TakenBy::thread});
        } else {
          out_.builder.add_edge({from, to, 0, edge.taken_by});
        }
      }
    }
  }

  void find_phis() {
    may_be_loaded_.resize(source_->values().size());
    for (const InstructionId id : source_->instructions()) {
      for (const Operand& operand : source_->operands(id)) {
        if (operand.in_flight || (source_->instruction(id).is_copy && may_be_loaded_[operand.value.index]))
          may_be_loaded_[(operand.in_flight ? operand : result_of(id)).value.index] = true;
      }
    }
    std::vector<PhiInput> inputs;
    // Two edges from one block may each list an input, and the first counts.
    std::vector<Maybe<InstructionId>> last_phi(source_->blocks().size());
    phi_temporaries_.resize(source_->instructions().size());
    for (const InstructionId id : source_->instructions()) {
      if (!source_->instruction(id).is_phi) continue;
      const Operand& result = result_of(id);
      phi_temporaries_[id.index] = add_temporary(result);
      for (const Operand& input : source_->operands(id)) {
        if (input.is_def || std::exchange(last_phi[input.from->index], id) == id) continue;
        if (!moves_whole_registers(*source_, input, result) || file(input) > file(result))
          fail(ErrorCode::impossible_move, id);
        if (may_be_loaded_[input.value.index]) may_be_loaded_[result.value.index] = true;
        inputs.push_back({id, input});
      }
    }
    phi_inputs_ = {source_->blocks().size(), inputs, [](const PhiInput& one) { return one.input.from->index; },
                   std::identity{}};
  }

  ValueId add_temporary(const Operand& result) {
    Value value = slice_of(source_->value(result.value), result);
    value.fixed = {};
    return out_.add_value(value, result.value);
  }

  void defer(const Operand& result, ValueId temporary, Maybe<ValueId> load) {
    const bool is_pinned = source_->value(result.value).fixed && !is_unpinned_[result.value.index];
    out_.defer({{result.value, true, result.undef, false, result.parts},
                temporary,
                result.parts == all_of(result.value) && !is_pinned,
                load});
  }

  // Whether a value may be read at `id` or later.
  [[nodiscard]] auto needed_from(BlockId block, InstructionId id) const {
    return [this, id, live = program_->liveness().live_out(block)](ValueId value) {
      return last_read_[value.index] > id.index || std::ranges::binary_search(live, value, {}, &LiveParts::value);
    };
  }

  void lower(BlockId block) {
    const Region region = source_->instructions(block);
    const Region tail = gaps_.tail(block);
    const double frequency = program_->frequencies()[block.index];
    out_.begin_block({block, {}, frequency});
    for (const InstructionId id : region) {
      for (const Operand& operand : source_->operands(id)) {
        if (!operand.is_def && !operand.from) last_read_[operand.value.index] = id.index + 1;
      }
    }
    for (const InstructionId id : Region{region.first, tail.first}) lower(id, gaps_.is_before(id));
    if (gaps_.has_gap(block)) {
      out_.gap(/*is_last=*/true, needed_from(block, tail.first));
      add_phi_copies(block, [&](const PhiInput& one) { return stays(one) && !is_written(one.input, tail); }, true);
    }
    for (const InstructionId id : tail) lower(id, false);
    add_phi_copies(
        block,
        [&](const PhiInput& one) { return stays(one) && (!gaps_.has_gap(block) || is_written(one.input, tail)); },
        false);
    out_.end_block(needed_from(block, region.last));

    const std::span<const Edge> edges = source_->control_flow().edges_from(block);
    for (u32 number = 0; number < edges.size(); ++number) {
      const Edge& edge = edges[number];
      if (!is_split(edge)) continue;
      // Moves in a block of their own also cost a jump.
      constexpr double with_a_jump = 1.125;
      out_.begin_block({block, number, with_a_jump * lesser(frequency, program_->frequencies()[edge.to.index])});
      out_.gap(/*is_last=*/true, needed_from(block, region.last));
      add_phi_copies(
          block,
          [&](const PhiInput& one) {
            return source_->instruction(one.phi).block == edge.to && gaps_.splits(edge, file(result_of(one.phi)));
          },
          true);
      out_.end_block(needed_from(block, region.last));
    }
  }

  // True if the input's copy belongs at the end of its predecessor.
  [[nodiscard]] bool stays(const PhiInput& one) const {
    const File own = file(result_of(one.phi));
    return std::ranges::any_of(source_->control_flow().edges_from(*one.input.from), [&](const Edge& edge) {
      return edge.to == source_->instruction(one.phi).block && takes(taker_of(own), edge) && !gaps_.splits(edge, own);
    });
  }

  [[nodiscard]] bool is_written(const Operand& input, Region region) const {
    return std::ranges::any_of(region, [&](InstructionId id) {
      return std::ranges::any_of(source_->operands(id),
                                 [&](const Operand& other) { return other.is_def && other.value == input.value; });
    });
  }

  void add_phi_copies(BlockId from, auto is_due, bool is_at_gap) {
    std::vector<Operand> pairs;
    for (const PhiInput& one : phi_inputs_[from.index]) {
      if (!is_due(one)) continue;
      out_.origin = one.phi;
      const Operand& result = result_of(one.phi);
      Operand input = one.input.undef ? undef(use(result.value, result.parts)) : use(one.input.value, one.input.parts);
      if (!input.undef) out_.resolve(input);
      if (!input.undef && file(one.input) != file(result)) {
        if (!is_at_gap) fail(ErrorCode::impossible_move, one.phi);
        const ValueId vector = out_.add_value({.bits = 32 * width_of(input)}, result.value);
        transfer(undef(def(vector, moved_to(vector, input).parts)), input, [](ValueId) { return true; });
        input = moved_to(vector, input);
      }
      const ValueId temporary = phi_temporaries_[one.phi.index];
      pairs.insert(pairs.end(), {undef(def(temporary, moved_to(temporary, result).parts)), input});
    }
    out_.add_copies(pairs);
  }

  // The registers go one by one, so that they need no alignment, and those that are dead cost no move.
  void transfer(const Operand& result, const Operand& input, auto is_needed) {
    for (u32 number = 0; number < width_of(input); ++number) {
      Operand from = input;
      Operand to = result;
      from.parts.mask &= Parts::registers(first_register(input) + number).mask;
      to.parts.mask &= Parts::registers(first_register(result) + number).mask;
      to.undef = result.undef && number == 0;
      if (from.parts == Parts{}) continue;
      out_.add({Opcode::transfer}, std::array{to, from});
      out_.gap(/*is_last=*/false, is_needed);
    }
  }

  void lower(InstructionId id, bool follows_gap) {
    out_.origin = id;
    const Instruction& instruction = source_->instruction(id);
    if (instruction.is_phi) {
      const ValueId temporary = phi_temporaries_[id.index];
      const Operand& result = result_of(id);
      if (out_.would_overwrite(result)) fail(ErrorCode::bad_phi, id);
      defer(result, temporary, may_be_loaded_[result.value.index] ? temporary : Maybe<ValueId>{});
      return;
    }
    if (follows_gap) out_.gap(/*is_last=*/false, needed_from(instruction.block, id));
    if (!dissolves(*source_, id)) {
      if (const Maybe<ErrorCode> code = operands_.lower(program_->traits()[id.index].call)) fail(*code, id);
      return;
    }
    const Operand& result = copy_result(*source_, id);
    const Operand& input = copy_input(*source_, id).undef ? undef(result) : copy_input(*source_, id);
    if (file(input) != file(result) && (!follows_gap || file(result) == File::scalar)) {
      fail(ErrorCode::impossible_move, id);
      return;
    }
    lower_copy({result.value, true, result.undef, false, result.parts},
               {input.value, false, input.undef, false, input.parts});
  }

  void lower_copy(Operand result, Operand input) {
    const bool changes_file = file(input) != file(result);
    out_.resolve(result);
    const Maybe<ValueId> load = out_.resolve(input);
    if (changes_file) {
      const auto is_needed = needed_from(source_->instruction(out_.origin).block, out_.origin);
      if (source_->value(result.value).kind == RegisterKind::vgpr) {
        transfer(result, input, is_needed);
        return;
      }
      const ValueId vector = out_.add_value({.bits = 32 * width_of(input)}, result.value);
      transfer(undef(moved_to(vector, result)), input, is_needed);
      out_.add_copies(std::array{result, moved_to(vector, input)});
      return;
    }
    if (!load) {
      out_.add_copies(std::array{result, input});
      return;
    }
    // Once the load has arrived, the result is free to leave its registers.
    const ValueId temporary = add_temporary(result);
    out_.add_copies(std::array{undef(moved_to(temporary, result)), input});
    defer(result, temporary, load);
  }

  const Program* program_;
  const Function* source_;
  Gaps gaps_;
  LoweredBuilder out_;
  // By value.
  std::vector<bool> is_unpinned_;
  OperandLowering operands_;
  // By value, one more than the last instruction that reads it, up to the end of the current block.
  std::vector<u32> last_read_;
  std::vector<bool> may_be_loaded_;
  // By instruction.
  std::vector<ValueId> phi_temporaries_;
  // By predecessor.
  Lists<PhiInput> phi_inputs_;
  Maybe<Error> error_;
};

}  // namespace regbudget::detail
