// A compiler goes on after #error, but not after a missing file. So under an older standard this is the only error.
#pragma once

#if __cplusplus <= 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG <= 201703L)
#include <regbudget needs C++20, so compile with -std=c++20 or use the C interface>
#endif
