// llc gives a function state that it does not print, and prints some things that it cannot read. A file that it
// finishes from MIR can therefore differ from a direct build, even if nothing edited it.
#pragma once

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// Where the docs tell the user to let llc go on.
enum class Resume : std::uint8_t { before_scheduler, after_scheduler, before_hazards };

// Gives `machine` what llc needs to finish it rightly from there. Refuses if MIR cannot say that.
void mend_for_llc(MachineFunction& machine, const IrModule& module, Resume resume);

}  // namespace regbudget::tool::mir
