#include "answers/listings/pad.hpp"

#include "formats/mir/lowering.hpp"
#include "formats/mir/padding.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {

PadAnswer answer(const PadRequest& request) {
  if (request.wait_states.value() > limit::wait_states) refuse("--wait-states: more than {}", limit::wait_states);
  const MirInput input{request.input};
  std::atomic<std::uint64_t> text = 0;
  const auto pad = [&](mir::MachineFunction& machine, std::size_t /*index*/) {
    const mir::FunctionText& own = machine.text();
    const Target target = target_of(mir::read_compilation(own, input.module()), own.name, request.input.gpu);
    const Nops padding = nops(target, {}, request.wait_states);
    const mir::PaddingSize size = mir::padding_size(machine, padding);
    text += size.text;
    if (text > limit::text_file) refuse("the padding would add more than {} MiB", limit::text_file / limit::mib);
    if (request.with_rewrite) mir::pad(machine, padding);
    return std::pair{size.sites, padding};
  };
  auto padded = input.run(pad, request.with_rewrite ? mir::Resume::before_hazards : Maybe<mir::Resume>{});
  PadAnswer result{0, 0, std::move(padded.rewritten), std::move(padded.notes)};
  for (const auto& [sites, padding] : padded.functions) {
    result.instructions += sites * padding.size();
    result.code_bytes += sites * padding.code_bytes();
  }
  return result;
}

}  // namespace regbudget::tool
