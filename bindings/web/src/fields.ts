// What can be set. Each key is that of the address, and with dashes it is the command's flag.
import type { TargetInfo } from "./library";

export type Key =
  | "vgprs"
  | "agprs"
  | "sgprs"
  | "lds"
  | "workgroup"
  | "grid"
  | "dynamic_lds"
  | "compute_units"
  | "waves_per_eu"
  | "agpr_alloc"
  | "wave_size"
  | "cu_mode"
  | "dynamic_vgpr_block"
  | "rules";

export interface Field {
  key: Key;
  label: string;
  hint?: string;
  /** It waits under "More settings". */
  isRare?: boolean;
  /** The least that makes sense, if that is not 0. */
  least?: number;
  /** The end and the step of its slider. */
  slider?: (gpu: TargetInfo) => [number, number];
  /** The values of a menu, with their words. */
  choices?: Record<string, string>;
  applies?: (gpu: TargetInfo) => boolean;
}

const hasAgprs = (gpu: TargetInfo): boolean => gpu.agpr_file !== "none";

export const fields: Field[] = [
  { key: "vgprs", label: "VGPRs", slider: (gpu) => [gpu.bank_vgprs, 1] },
  { key: "agprs", label: "AGPRs", slider: (gpu) => [gpu.bank_vgprs, 1], applies: hasAgprs },
  { key: "sgprs", label: "SGPRs", slider: (gpu) => [gpu.allocatable_sgprs, 1] },
  { key: "lds", label: "LDS (bytes)", slider: (gpu) => [gpu.addressable_lds, 256] },
  { key: "workgroup", label: "Workgroup size", least: 1, slider: (gpu) => [gpu.max_workgroup, gpu.wave_size] },
  { key: "grid", label: "Grid (workgroups)", least: 1, slider: () => [8192, 1] },
  {
    key: "wave_size",
    label: "Wave size",
    isRare: true,
    choices: { 32: "32", 64: "64" },
    applies: (gpu) => gpu.has_both_wave_sizes,
  },
  { key: "cu_mode", label: "CU mode", isRare: true, choices: { 1: "On" }, applies: (gpu) => gpu.has_wgp },
  { key: "rules", label: "Rules", isRare: true, choices: { llvm23: "LLVM 23", llvm22: "LLVM 22", llvm19: "LLVM 19" } },
  {
    key: "dynamic_vgpr_block",
    label: "Dynamic block",
    hint: "The step of dynamic VGPRs.",
    isRare: true,
    choices: { 16: "16", 32: "32" },
    applies: (gpu) => gpu.has_dynamic_vgprs,
  },
  { key: "dynamic_lds", label: "Dynamic LDS", hint: "Bytes added at launch, such as all of Triton's.", isRare: true },
  { key: "compute_units", label: "Compute units", hint: "In place of the card's.", isRare: true, least: 1 },
  { key: "waves_per_eu", label: "Waves per EU", hint: "The minimum of amdgpu-waves-per-eu.", isRare: true, least: 1 },
  {
    key: "agpr_alloc",
    label: "AGPR request",
    hint: "amdgpu-agpr-alloc, for the budget.",
    isRare: true,
    applies: hasAgprs,
  },
];
