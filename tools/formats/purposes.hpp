// What an instruction is for, from its mnemonic in finished code or its opcode in MIR. Roles are guessed from that.
#pragma once

#include <regbudget/advice/role.hpp>
#include <string_view>

#include "formats/opcodes.hpp"
#include "model/listing.hpp"

namespace regbudget::tool {

// Makes the purpose of a finished instruction from its registers, in the order in which they are written down.
class PurposeReader {
 public:
  explicit PurposeReader(std::string_view mnemonic);

  // The register is in the written operand `position`, and the function's instruction has `index` operands before it.
  void add(std::size_t index, std::uint32_t position, bool is_scalar, bool is_written);

  Purpose purpose;

 private:
  bool data_first_ = false;
  bool is_dual_ = false;
  bool has_result_ = false;
};

// Of an instruction from MIR.
Purpose mir_purpose(const Function& function, InstructionId id, const Family& family);

}  // namespace regbudget::tool
