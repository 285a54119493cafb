// The three forms of `inspect`'s output.
#pragma once

#include "commands/assess.hpp"

namespace regbudget::tool {

// One table of the first `shown` rows, after a summary of all if some are left out.
void print_kernel_text(const KernelSet& set, std::size_t shown);
void print_kernel_json(const KernelSet& set);
void print_kernel_csv(const KernelSet& set);

// The registers that must go for the next wave, or nothing if registers alone do not gain one.
Figure registers_to_next_wave(const Assessment& row);

}  // namespace regbudget::tool
