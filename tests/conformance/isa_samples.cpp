// isa_samples GPU: a few samples of every opcode that LLVM's disassembler knows, found by decoding random words.
// Each line has the text, the registers that it reads, and those that it writes, with tabs between them.
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <random>

namespace {

using Word = std::array<std::uint8_t, 16>;

// Unused fields must be zero, so some bytes are cleared and others thinned. The fourth byte picks the encoding.
Word random_word(std::mt19937_64& random, unsigned attempt) {
  Word bytes{};
  for (std::uint8_t& byte : bytes) {
    const std::uint64_t bits = random();
    const std::array<std::uint64_t, 4> styles{0, bits & (bits >> 8) & (bits >> 16), bits, bits};
    byte = static_cast<std::uint8_t>(styles[&byte == &bytes[3] ? 3 : bits >> 62]);
  }
  if (attempt % 4 != 0) bytes[3] |= 0xC0;
  if (attempt % 16 == 0) bytes[3] = std::array<std::uint8_t, 5>{0x7C, 0x7D, 0x7E, 0xBE, 0xBF}[random() % 5];
  if (attempt % 8 < 2) {
    // These values of the first source ask for SDWA or DPP.
    const std::size_t source = std::size_t{4} * (attempt % 8);
    bytes[source] = std::array<std::uint8_t, 3>{0xF9, 0xFA, 0xE9}[random() % 3];
    bytes[source + 1] &= 0xFE;
  }
  return bytes;
}

std::string register_lists(const llvm::MCInst& instruction, const llvm::MCInstrDesc& description,
                           const llvm::MCRegisterInfo& registers) {
  std::string reads;
  std::string writes;
  for (unsigned i = 0; i < description.getNumOperands(); ++i) {
    const int tied = description.getOperandConstraint(i, llvm::MCOI::TIED_TO);
    const unsigned source = tied < 0 ? i : static_cast<unsigned>(tied);
    if (source < instruction.getNumOperands() && instruction.getOperand(source).isReg()) {
      (i < description.getNumDefs() ? writes : reads)
          .append(registers.getName(instruction.getOperand(source).getReg())) += '_';
    }
  }
  return reads + '\t' + writes;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  const llvm::Triple triple{"amdgcn-amd-amdhsa"};
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  const auto* registers = target->createMCRegInfo(triple);
  const auto* syntax = target->createMCAsmInfo(*registers, triple, {});
  const auto* gpu = target->createMCSubtargetInfo(triple, argv[1], "");
  const auto* opcodes = target->createMCInstrInfo();
  llvm::MCContext context{triple, syntax, registers, gpu};
  const auto* decoder = target->createMCDisassembler(*gpu, context);
  auto* printer = target->createMCInstPrinter(triple, 0, *syntax, *opcodes, *registers);

  // LLVM crashes on a few encodings that no assembler writes.
  llvm::CrashRecoveryContext::Enable();
  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::vector<unsigned> seen(opcodes->getNumOpcodes());
  for (unsigned attempt = 0; attempt < 4'000'000; ++attempt) {
    const Word bytes = random_word(random, attempt);
    llvm::MCInst instruction;
    std::string text;
    const bool survived = llvm::CrashRecoveryContext{}.RunSafely([&] {
      std::uint64_t size = 0;
      llvm::raw_string_ostream out{text};
      if (decoder->getInstruction(instruction, size, bytes, 0, llvm::nulls()) == llvm::MCDisassembler::Success &&
          seen[instruction.getOpcode()] < 4)
        printer->printInst(&instruction, 0, "", *gpu, out);
    });
    // A comment marks a bad operand.
    if (!survived || text.empty() || text.find("/*") != std::string::npos) continue;
    ++seen[instruction.getOpcode()];
    llvm::outs() << llvm::StringRef{text}.trim() << '\t'
                 << register_lists(instruction, opcodes->get(instruction.getOpcode()), *registers) << '\n';
  }
}
