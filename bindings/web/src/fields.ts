// What can be set. Each key is that of the address, and with dashes it is the command's flag.
import { catalogue } from "./library";
import type { Gpu, Resource } from "./library";

export type Key =
  | "vgprs"
  | "agprs"
  | "total_vgprs"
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

/** The text of each control, as it was typed. */
export type Entries = Partial<Record<Key | "gpu", string>>;

export interface Field {
  key: Key;
  label: string;
  hint?: string;
  /** It waits under "More settings". */
  isRare?: boolean;
  /** What it counts towards. */
  resource?: Resource;
  /** What an empty box stands for, if that is not "not set". */
  empty?: string;
  slider?: (gpu: Gpu) => { min: number; max: number; step: number };
  /** The values of a menu, with their words. */
  choices?: Record<string, string>;
}

const upTo = (max: number, step = 1, min = 0): { min: number; max: number; step: number } => ({ min, max, step });

export const fields: Field[] = [
  { key: "wave_size", label: "Wave size", choices: { 32: "32", 64: "64" } },
  { key: "vgprs", label: "VGPRs", resource: "vgprs", empty: "0", slider: (gpu) => upTo(gpu.bank_vgprs) },
  { key: "agprs", label: "AGPRs", resource: "vgprs", empty: "0", slider: (gpu) => upTo(gpu.bank_vgprs) },
  {
    key: "total_vgprs",
    label: "Total VGPRs",
    resource: "vgprs",
    hint: "A code object's .vgpr_count, in place of VGPRs and AGPRs.",
  },
  { key: "sgprs", label: "SGPRs", resource: "sgprs", empty: "0", slider: (gpu) => upTo(gpu.allocatable_sgprs) },
  { key: "lds", label: "LDS (bytes)", resource: "lds", empty: "0", slider: (gpu) => upTo(gpu.addressable_lds, 256) },
  {
    key: "workgroup",
    label: "Workgroup size",
    resource: "workgroup",
    slider: (gpu) => upTo(gpu.max_workgroup, gpu.wave_size, gpu.wave_size),
  },
  { key: "grid", label: "Grid", hint: "The number of workgroups.", slider: () => upTo(8192, 1, 1) },
  { key: "cu_mode", label: "CU mode", isRare: true, choices: { 1: "On" } },
  {
    key: "rules",
    label: "Rules",
    isRare: true,
    choices: Object.fromEntries(catalogue.rules.map((name) => [name, name])),
  },
  {
    key: "dynamic_vgpr_block",
    label: "Dynamic block",
    hint: "The step of dynamic VGPRs.",
    isRare: true,
    choices: { 16: "16", 32: "32" },
  },
  {
    key: "dynamic_lds",
    label: "Dynamic LDS",
    hint: "Bytes added at launch, such as all of Triton's.",
    isRare: true,
    resource: "lds",
    empty: "0",
  },
  { key: "compute_units", label: "Compute units", hint: "In place of the card's.", isRare: true },
  { key: "waves_per_eu", label: "Waves per EU", hint: "amdgpu-waves-per-eu, such as 2 or 2,4.", isRare: true },
  { key: "agpr_alloc", label: "AGPR request", hint: "amdgpu-agpr-alloc, for the budget.", isRare: true },
];

export const isSet = (entries: Entries, key: Key): boolean => (entries[key]?.trim() ?? "") !== "";
