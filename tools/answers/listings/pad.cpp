#include "answers/listings/pad.hpp"

#include "formats/mir/padding.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {

PadAnswer answer(const PadRequest& request) {
  if (request.wait_states.value() > limit::wait_states) refuse("--wait-states: more than {}", limit::wait_states);
  const MirInput input{request.input};
  mir::Padder padder{input.text()};
  at_place(display_name(request.input.path), [&] {
    for (const mir::FunctionText* text : input.chosen()) {
      const Target target = target_of(mir::read_compilation(*text, input.module()), text->name, request.input.gpu);
      padder.pad(*text, nops(target, {}, request.wait_states));
    }
  });
  return {padder.instructions, padder.code_bytes,
          request.with_rewrite ? input.rewritten({padder.edits()}, mir::Resume::before_hazards) : "", input.notes()};
}

}  // namespace regbudget::tool
