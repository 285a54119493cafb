// The figures of page.cpp that the page shows. Those that `regbudget query` has too keep its keys.
import { call } from "./bridge";
import type { Entries, Key } from "./fields";

export type Resource = "vgprs" | "sgprs" | "lds" | "workgroup" | "slots";
type Range = [min: number, max: number];

export interface Gpu {
  name: string;
  card: { name: string; compute_units: number | null } | null;
  wave_size: number;
  wgp_mode: boolean;
  vgpr_file: number;
  agpr_file: "none" | "separate" | "shared";
  addressable_vgprs: number;
  bank_vgprs: number;
  allocatable_sgprs: number;
  addressable_lds: number;
  max_workgroup: number;
}

export interface Advice {
  code: string;
  message: string;
  resources?: Resource[];
}

interface Residency {
  workgroups: number;
  waves: number;
  limited_by: Resource[];
}

export interface WhatIf {
  can_launch: boolean;
  /** As the compiler prints them. */
  waves: Range;
  fullest_simd: { waves: number; limited_by: Resource[] };
  max_waves: number;
  total_vgprs: number;
  accum_offset: number | null;
  /** It is there if the workgroup size is set. */
  resident?: Residency;
  device?: { compute_units: number; workgroups: number; rounds: number | null; last_round: number | null };
  advice: Advice[];
}

export interface Stair {
  last: number;
  waves: number;
}

export interface Curve {
  resource: Resource;
  now: Stair;
  next: Stair | null;
  resident: Stair[];
  printed: Stair[];
}

export interface Answer extends WhatIf {
  /** It is false if the workgroup size is open or a range. */
  one_size: boolean;
  launches?: (Residency & { threads: number })[];
  curves: Curve[];
  share: { vgprs: number; padding: number; agprs: number; unused: number; size: number };
  budget: { total_vgprs: number; vgprs: number; agprs: number; sgprs: number; workgroup: Range; advice: Advice[] };
  /** For each of the other GPUs, its answer or why it has none. */
  ported: Record<string, WhatIf | string>;
}

export interface Reading {
  /** For each card, whether the entry for the GPU is how its name begins. */
  begins_name: Record<string, boolean>;
  /** Why an entry is refused. */
  problems: Entries;
  /** These three are there if the GPU is known. An entry that does not apply to it is left out. */
  gpu?: Gpu;
  applies?: Record<Key, boolean>;
  counts?: Partial<Record<Key, number | Range | null>>;
  /** It is there if no entry is refused. */
  answer?: Answer;
}

export const catalogue = call("page_catalogue") as {
  version: number[];
  rules: string[];
  /** The processor for each name of a card or GPU. */
  processors: Record<string, string>;
  resources: Record<Resource, string>;
};

export const read = (entries: Entries): Reading => call("page_answer", entries) as Reading;

export const launchFailure = ({ advice }: WhatIf): Advice | undefined =>
  advice.find(({ code }) => code === "cannot_launch");

/** "VGPRs, SGPRs and LDS". */
export const resourceWords = (resources: Resource[]): string =>
  new Intl.ListFormat("en-GB").format(resources.map((resource) => catalogue.resources[resource]));
