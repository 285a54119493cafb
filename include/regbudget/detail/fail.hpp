#pragma once

#include <regbudget/detail/language.hpp>

// Device code and WebAssembly have no standard error to print to.
#if __STDC_HOSTED__ && !defined(__AMDGCN__) && !defined(__CUDA_ARCH__) && !defined(__wasm__)
#define REGBUDGET_DETAIL_CAN_PRINT
#include <cstdio>
#endif
#ifndef __GNUC__
#include <cstdlib>
#endif

namespace regbudget::detail {

// A caller's bug. Not constexpr, so that reaching it during constant evaluation stops the build.
#ifdef __HIP__
__attribute__((host, device))
#endif
inline void fail [[noreturn]] ([[maybe_unused]] const char* why, [[maybe_unused]] const char* cause = "") {
#ifdef REGBUDGET_DETAIL_CAN_PRINT
  std::fprintf(stderr, "regbudget: %s%s%s\n", why, *cause == '\0' ? "" : ": ", cause);
#endif
#ifdef __GNUC__
  __builtin_trap();
#else
  std::abort();
#endif
}

}  // namespace regbudget::detail

#undef REGBUDGET_DETAIL_CAN_PRINT
