#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <vector>

namespace regbudget::tool {

// A list has room for the most advice there can be, which is too much to keep for each of many kernels.
inline std::vector<Advice> stored(const AdviceList& list) { return {list.begin(), list.end()}; }

}  // namespace regbudget::tool
