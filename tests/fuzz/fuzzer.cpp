// The libFuzzer entry. REGBUDGET_FUZZ_TARGET names one of targets.hpp; `./dev fuzz` sets it.
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("REGBUDGET_FUZZ_TARGET");
  fuzz::run(target != nullptr ? target : "mir", {reinterpret_cast<const char*>(data), size});
  return 0;
}
