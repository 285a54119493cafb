#pragma once

namespace regbudget::tool {

// Parses the arguments and runs the command that they name. Returns the exit status, and throws BadInput.
int run_command_line(int argc, const char* const* argv);

}  // namespace regbudget::tool
