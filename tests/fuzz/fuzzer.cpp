// The libFuzzer entry. REGBUDGET_FUZZ_TARGET is "program" or one of targets.hpp; `./dev fuzz` sets it.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/programs.hpp"
#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const chosen = std::getenv("REGBUDGET_FUZZ_TARGET");
  const std::string_view target = chosen != nullptr ? chosen : "mir";
  const std::string_view input{reinterpret_cast<const char*>(data), size};
  if (target != "program") {
    fuzz::run(target, input);
  } else if (const std::string fault = fuzz::program_fault(input); !fault.empty()) {
    throw std::logic_error{fault};
  }
  return 0;
}
