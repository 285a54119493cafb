#pragma once

#ifndef __GNUC__
#include <cstdlib>
#endif

namespace regbudget::detail {

// A caller's bug. Not constexpr, so that reaching it during constant evaluation stops the build.
#ifdef __HIP__
__attribute__((host, device))
#endif
inline void fail [[noreturn]] (const char* /*why*/) {
#ifdef __GNUC__
  __builtin_trap();
#else
  std::abort();
#endif
}

}  // namespace regbudget::detail
