// Calls into the AMDGPU back end of llvm-22-dev.
//
// The back end's headers are not installed, but its static libraries export the functions.
// Each is declared by its link name, with `this` as the first parameter.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace llvm {
class Function;
class MachineFunction;
class MCSubtargetInfo;
class TargetSubtargetInfo;
class AMDGPUSubtarget;
class TargetMachine;
}  // namespace llvm

namespace backend {

using Mc = const llvm::MCSubtargetInfo*;
using Gcn = const llvm::TargetSubtargetInfo*;
using Common = const llvm::AMDGPUSubtarget*;
using Fn = const llvm::Function&;
using Mf = const llvm::MachineFunction&;
using Pair = std::pair<unsigned, unsigned>;

// Counts of SGPR, VGPR, AGPR and AVGPR, then the four tuple weights in the same order.
using Pressure = std::array<unsigned, 8>;
struct alignas(16) PressureTarget {
  std::array<unsigned char, 256> opaque;
};

#define ISA(name) asm("_ZN4llvm6AMDGPU7IsaInfo" name)
unsigned wave_size(Mc) ISA("16getWavefrontSizeEPKNS_15MCSubtargetInfoE");
unsigned max_waves(Mc) ISA("16getMaxWavesPerEUEPKNS_15MCSubtargetInfoE");
unsigned simds(Mc) ISA("11getEUsPerCUEPKNS_15MCSubtargetInfoE");
unsigned lds(Mc) ISA("18getLocalMemorySizeEPKNS_15MCSubtargetInfoE");
unsigned addressable_sgprs(Mc) ISA("22getAddressableNumSGPRsEPKNS_15MCSubtargetInfoE");
unsigned total_vgprs(Mc) ISA("16getTotalNumVGPRsEPKNS_15MCSubtargetInfoE");
unsigned addressable_vgprs(Mc, unsigned block) ISA("22getAddressableNumVGPRsEPKNS_15MCSubtargetInfoEj");
unsigned vgpr_granule(Mc, unsigned block, std::optional<bool> = {})
    ISA("19getVGPRAllocGranuleEPKNS_15MCSubtargetInfoEjSt8optionalIbE");
unsigned max_sgprs(Mc, unsigned waves, bool addressable) ISA("14getMaxNumSGPRsEPKNS_15MCSubtargetInfoEjb");
unsigned max_vgprs(Mc, unsigned waves, unsigned block) ISA("14getMaxNumVGPRsEPKNS_15MCSubtargetInfoEjj");
unsigned vgpr_field(Mc, unsigned vgprs, std::optional<bool> = {})
    ISA("23getEncodedNumVGPRBlocksEPKNS_15MCSubtargetInfoEjSt8optionalIbE");
unsigned sgpr_field(Mc, unsigned sgprs) ISA("16getNumSGPRBlocksEPKNS_15MCSubtargetInfoEj");
unsigned special_sgprs(Mc, bool vcc, bool flat_scratch, bool xnack)
    ISA("16getNumExtraSGPRsEPKNS_15MCSubtargetInfoEbbb");
#undef ISA
int combined_vgprs(bool unified, int agprs, int vgprs) asm("_ZN4llvm6AMDGPU16getTotalNumVGPRsEbii");

Pair waves_per_eu(Common, Fn) asm("_ZNK4llvm15AMDGPUSubtarget13getWavesPerEUERKNS_8FunctionE");
Pair waves_by_workgroup(Common, unsigned lds,
                        Pair sizes) asm("_ZNK4llvm15AMDGPUSubtarget30getOccupancyWithWorkGroupSizesEjSt4pairIjjE");
unsigned waves_by_sgprs(Gcn, unsigned) asm("_ZNK4llvm12GCNSubtarget24getOccupancyWithNumSGPRsEj");
unsigned waves_by_vgprs(Gcn, unsigned, unsigned block) asm("_ZNK4llvm12GCNSubtarget24getOccupancyWithNumVGPRsEjj");
unsigned sgpr_budget(Gcn, Fn) asm("_ZNK4llvm12GCNSubtarget14getMaxNumSGPRsERKNS_8FunctionE");
unsigned vector_budget(Gcn, Fn) asm("_ZNK4llvm12GCNSubtarget14getMaxNumVGPRsERKNS_8FunctionE");
Pair vector_split(Gcn, Fn) asm("_ZNK4llvm12GCNSubtarget19getMaxNumVectorRegsERKNS_8FunctionE");

bool less(const Pressure*, Mf, const Pressure&,
          unsigned max_occupancy) asm("_ZNK4llvm14GCNRegPressure4lessERKNS_15MachineFunctionERKS0_j");
void target_for_function(PressureTarget*, Mf,
                         const Pressure&) asm("_ZN4llvm11GCNRPTargetC1ERKNS_15MachineFunctionERKNS_14GCNRegPressureE");
void target_for_waves(PressureTarget*, unsigned, Mf,
                      const Pressure&) asm("_ZN4llvm11GCNRPTargetC1EjRKNS_15MachineFunctionERKNS_14GCNRegPressureE");
bool satisfied(const PressureTarget*) asm("_ZNK4llvm11GCNRPTarget9satisfiedEv");
bool save_helps(const PressureTarget*, unsigned reg) asm("_ZNK4llvm11GCNRPTarget16isSaveBeneficialENS_8RegisterE");

// An empty kernel, and the views of it that the functions above take.
struct Kernel {
  std::shared_ptr<void> owner;
  const llvm::Function* function = nullptr;
  const llvm::MachineFunction* body = nullptr;
  Mc mc = nullptr;
  Gcn gcn = nullptr;
  Common common = nullptr;
  bool has_agprs = false;
  bool shared_file = false;
  bool has_xnack = false;
  // Virtual registers of the classes SGPR_32, VGPR_32 and AGPR_32.
  std::array<unsigned, 3> registers{};
};

llvm::TargetMachine& machine_for(const std::string& cpu, const std::string& features);

Kernel make_kernel(const std::string& cpu, const std::string& features,
                   const std::map<std::string, std::string>& attributes);

// Every gfx processor that LLVM knows.
std::vector<std::string> processors();

}  // namespace backend
