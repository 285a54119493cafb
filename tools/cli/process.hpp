#pragma once

namespace regbudget::tool {

// The whole command, which takes the process for its own: it caps the heap. Returns the exit status.
int run_process(int argc, const char* const* argv);

}  // namespace regbudget::tool
