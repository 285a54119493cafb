// llc gives a function state that it does not print, and prints some things that it cannot read. A file that it
// finishes from MIR can therefore differ from a direct build, even if nothing edited it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace regbudget::tool::mir {

// Where the docs tell the user to let llc go on.
enum class Resume : std::uint8_t { before_scheduler, after_scheduler, before_hazards };

// `text` with what llc needs to finish each of its functions rightly from there. Refuses if MIR cannot say that.
std::string for_llc(std::string_view text, Resume resume);

}  // namespace regbudget::tool::mir
