#include <new>

#include "bad_input.hpp"
#include "command_line.hpp"
#include "render/terminal.hpp"

int main(int argc, char** argv) {
  using namespace regbudget::tool;
  try {
    const int status = run_command_line(argc, argv);
    flush_output();
    return status;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return exit_bad_input;
}
