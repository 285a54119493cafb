// The ops of the JSON protocol that make machine code, or check it.
#pragma once

#include <regbudget/analysis/fault_code.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <regbudget/analysis/machine_code.hpp>

namespace regbudget::tool {

class ObjectReader;

struct AllocateAnswer {
  Program program;
  MachineCode code;
};

struct CodeFaultAnswer {
  Maybe<CodeFault> fault;
};

AllocateAnswer answer_allocate(ObjectReader& request);
CodeFaultAnswer answer_check_allocation(ObjectReader& request);

}  // namespace regbudget::tool
