// Gives each operand with a rule of its own a temporary that has that rule, and a copy. Most of those copies coalesce.
#pragma once

#include <regbudget/analysis/detail/allocate/lowered_builder.hpp>
#include <regbudget/analysis/detail/assign/validate.hpp>
#include <vector>

namespace regbudget::detail {

class OperandLowering {
 public:
  // `is_unpinned` is by value: whether a fixed value is so only at its operands. AVGPRs that must share a bank, and
  // have the choice, go to `shared_bank`.
  OperandLowering(const Target& target, const Function& source, const std::vector<bool>& is_unpinned,
                  RegisterKind shared_bank, LoweredBuilder& out)
      : target_(&target), source_(&source), is_unpinned_(&is_unpinned), shared_bank_(shared_bank), out_(&out) {}

  Maybe<ErrorCode> lower(bool is_call) {
    given_ = source_->operands(out_->origin);
    if (std::ranges::all_of(given_, [&](const Operand& operand) { return is_plain(operand); })) {
      out_->add({.opcode = Opcode::instruction, .is_call = is_call}, given_);
      return {};
    }
    operands_.clear();
    for (const Operand& operand : given_) {
      Operand& plain = operands_.emplace_back(
          Operand{operand.value, operand.is_def, operand.undef, operand.early_clobber, operand.parts});
      plain.in_flight = operand.in_flight;
    }
    // A write ends a deferral, so the reads must look after that.
    for (const bool is_def : {true, false}) {
      for (Operand& operand : operands_) {
        const Maybe<ValueId> load = operand.is_def == is_def ? out_->resolve(operand) : Maybe<ValueId>{};
        if (load) out_->has_arrived(*load);
      }
    }
    results_.clear();
    offers_.clear();
    for (u32 number = 0; number < given_.size(); ++number) {
      const Maybe<ErrorCode> error = given_[number].is_def ? lower_result(number) : lower_input(number);
      if (error) return error;
    }
    if (!offers_.empty()) out_->add({Opcode::offer}, offers_);
    out_->add({.opcode = Opcode::instruction, .is_call = is_call}, operands_);
    for (const LoweredBuilder::Deferred& result : results_) out_->defer(result);
    return {};
  }

 private:
  [[nodiscard]] const Value& value_of(const Operand& operand) const { return source_->value(operand.value); }

  [[nodiscard]] bool is_plain(const Operand& operand) const {
    return !operand.early_clobber && !operand.same_bank && !partner_of(operand) && !out_->is_deferred(operand.value) &&
           !has_own_rule(operand);
  }

  [[nodiscard]] bool has_own_rule(const Operand& operand) const {
    const RegisterKind kind = value_of(operand).kind;
    return operand.fixed || (*is_unpinned_)[operand.value.index] || bank_of(operand) != kind ||
           (first_register(operand) != 0 &&
            first_register(operand) % alignment(*target_, kind, width_of(operand)) != 0);
  }

  [[nodiscard]] RegisterKind bank_of(const Operand& operand) const {
    if (!operand.same_bank) return value_of(operand).kind;
    for (const Operand& other : given_) {
      if (other.same_bank && bound_bank(other) != RegisterKind::avgpr) return bound_bank(other);
    }
    return shared_bank_;
  }

  // The bank that an operand must have, by its own rules or those of the one that it is tied with.
  [[nodiscard]] RegisterKind bound_bank(const Operand& operand) const {
    for (const Operand& other : given_) {
      const bool is_one_place = &other == &operand || (other.tied_to && &given_[*other.tied_to] == &operand) ||
                                (operand.tied_to && &given_[*operand.tied_to] == &other);
      const RegisterKind kind = value_of(other).kind;
      if (is_one_place && kind != RegisterKind::avgpr) return kind;
      if (is_one_place && (other.fixed || value_of(other).fixed)) return RegisterKind::vgpr;
    }
    return RegisterKind::avgpr;
  }

  // The temporary for two operands in one place, which may be the same. Nothing if their rules cannot all hold.
  Maybe<ValueId> add_temporary(const Operand& a, const Operand& b) {
    Value value = slice_of(value_of(a), a);
    value.kind = bank_of(a) == RegisterKind::avgpr ? bank_of(b) : bank_of(a);
    value.fixed = {};
    for (const Operand* operand : {&a, &b}) {
      const Value own = slice_of(value_of(*operand), *operand);
      const Maybe<u32> fixed = operand->fixed ? Maybe<u32>{*operand->fixed} : own.fixed;
      const bool is_bound = bound_bank(*operand) != RegisterKind::avgpr;
      if ((fixed && value.fixed && fixed != value.fixed) ||
          (is_bound && operand->same_bank && bound_bank(*operand) != value.kind) ||
          (fixed && own.kind == RegisterKind::avgpr && value.kind == RegisterKind::agpr))
        return {};
      if (fixed) value.fixed = fixed;
      if (own.highest) value.highest = lesser(*own.highest, value.highest.value_or(u32_max));
      value.alignment = greater(value.alignment, own.alignment);
    }
    return can_be_fixed(*target_, value) ? out_->add_value(value, a.value) : Maybe<ValueId>{};
  }

  // `operand` with the other half of each of its registers, and with no flag.
  [[nodiscard]] Operand widened(u32 number) const {
    return use(operands_[number].value, in_whole_registers(value_of(given_[number]), given_[number].parts));
  }

  static Operand filling(ValueId temporary, const Operand& input) {
    return undef(def(temporary, moved_to(temporary, input).parts));
  }

  Maybe<ErrorCode> lower_input(u32 number) {
    const Operand& input = given_[number];
    if (input.tied_to || !has_own_rule(input)) return {};
    const Maybe<ValueId> temporary = add_temporary(input, input);
    if (!temporary) return ErrorCode::bad_fixed_register;
    if (!input.undef) out_->copy_before(filling(*temporary, widened(number)), widened(number));
    operands_[number] = moved_to(*temporary, operands_[number]);
    // The offer is of the registers that the instruction reads.
    for (u32 pair = 0; input.same_or_apart && pair < offers_.size(); pair += 2) {
      if (offers_[pair].value == operands_[*input.same_or_apart].value) offers_[pair + 1] = operands_[number];
    }
    return {};
  }

  Maybe<ErrorCode> lower_result(u32 number) {
    const Operand& result = given_[number];
    const auto found = std::ranges::find(given_, Maybe<u32>{number}, partner_of);
    const Operand* const partner = found == given_.end() ? nullptr : &*found;
    const bool is_in_place = partner != nullptr && partner->value == result.value && partner->parts == result.parts;
    const auto is_clobbered = [&](const Operand& input) {
      return !input.is_def && input.value == result.value && (&input != partner || !input.tied_to);
    };
    if (!has_own_rule(result) && (partner == nullptr || (is_in_place && !has_own_rule(*partner))) &&
        !(result.early_clobber && std::ranges::any_of(given_, is_clobbered)))
      return {};

    const Operand whole = widened(number);
    const bool keeps_a_half = whole.parts != result.parts && !result.undef;
    if (partner != nullptr &&
        (!distance_to_coincide(*partner, result) || (keeps_a_half && !(is_in_place && partner->tied_to))))
      return ErrorCode::impossible_move;
    bool discards = result.undef;
    for (const Operand& other : given_) {
      if (&other == &result || !other.is_def || other.value != result.value) continue;
      if ((other.parts.mask & whole.parts.mask) != 0) return ErrorCode::impossible_move;
      discards = false;
    }
    const Maybe<ValueId> temporary = add_temporary(result, partner != nullptr && partner->tied_to ? *partner : result);
    if (!temporary) return ErrorCode::bad_fixed_register;
    if (keeps_a_half) out_->copy_before(filling(*temporary, whole), whole);
    if (partner != nullptr) join(*temporary, static_cast<u32>(found - given_.begin()), keeps_a_half);
    operands_[number] = moved_to(*temporary, operands_[number]);
    operands_[number].undef = !keeps_a_half;

    Operand copied = def(result.value, result.undef ? result.parts : whole.parts);
    copied.undef = discards;
    const bool is_pinned = value_of(result).fixed && !(*is_unpinned_)[result.value.index];
    const bool is_whole = copied.parts == Parts::halves(0, value_of(result).bits / 16) && !is_pinned;
    results_.push_back({copied, *temporary, is_whole, result.in_flight ? temporary : Maybe<ValueId>{}});
    return {};
  }

  // Brings the input `number` into the temporary of its result, or offers to.
  void join(ValueId temporary, u32 number, bool is_filled) {
    const Operand input = operands_[number];
    if (given_[number].tied_to) {
      if (!input.undef && !is_filled) out_->copy_before(filling(temporary, widened(number)), widened(number));
      operands_[number] = moved_to(temporary, input);
    } else {
      offers_.insert(offers_.end(), {filling(temporary, input), input});
      operands_.push_back(use(temporary, moved_to(temporary, input).parts));
    }
  }

  const Target* target_;
  const Function* source_;
  const std::vector<bool>* is_unpinned_;
  RegisterKind shared_bank_;
  LoweredBuilder* out_;
  // Of the instruction that is being lowered.
  std::span<const Operand> given_;
  std::vector<Operand> operands_;
  std::vector<Operand> offers_;
  std::vector<LoweredBuilder::Deferred> results_;
};

}  // namespace regbudget::detail
