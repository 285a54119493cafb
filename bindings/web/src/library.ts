// The questions of regbudget.h, with its structs as objects. The page's tests fail if a layout here falls out of step.
import {
  ask,
  attempt,
  call,
  member,
  reserve,
  scoped,
  storeStruct,
  storeText,
  storeWords,
  textAt,
  wordAt,
} from "./memory";
import type { Struct } from "./memory";

const { count, maybe, flag, text } = member;
const next = { next_waves: maybe, next_total_vgprs: maybe, next_sgprs: maybe, next_lds: maybe };

const targetInfo = {
  name: text,
  card: text,
  agpr_file: text,
  compute_units: maybe,
  wave_size: count,
  max_waves: count,
  simds: count,
  wgp_mode: flag,
  lds_bytes: count,
  vgpr_file: count,
  vgpr_granule: count,
  addressable_vgprs: count,
  addressable_sgprs: count,
  bank_vgprs: count,
  allocatable_sgprs: count,
  addressable_lds: count,
  max_workgroup: count,
  has_both_wave_sizes: flag,
  has_wgp: flag,
  has_dynamic_vgprs: flag,
};
const occupancy = {
  waves: count,
  min_waves: count,
  limited_by: count,
  can_launch: flag,
  meets_waves_per_eu: flag,
  total_vgprs: count,
  by_vgprs: count,
  by_sgprs: count,
  by_workgroup: count,
  headroom_total_vgprs: count,
  headroom_sgprs: count,
  headroom_lds: count,
  ...next,
};
const residency = {
  workgroups: count,
  waves: count,
  limited_by: count,
  ...next,
  compute_units: maybe,
  device_workgroups: maybe,
  rounds: maybe,
  last_round: maybe,
};
const waveShare = { vgprs: count, padding: count, agprs: count, unused: count, registers: count };
const budget = { capped_by: text, total_vgprs: count, vgprs: count, agprs: count, sgprs: count };
const launchMembers = [
  "vgprs",
  "agprs",
  "total_vgprs",
  "sgprs",
  "lds",
  "dynamic_lds",
  "workgroup",
  "min_workgroup",
  "min_waves_per_eu",
  "max_waves_per_eu",
  "grid",
  "compute_units",
] as const;

export type TargetInfo = Struct<typeof targetInfo>;
export type Occupancy = Struct<typeof occupancy>;
export type Launch = Partial<Record<(typeof launchMembers)[number], number>>;
/** By LLVM's names. */
export type Attributes = Record<string, string>;

export interface Mode {
  rules?: string;
  wave_size?: number;
  cu_mode?: number;
  dynamic_vgpr_block?: number;
}

export interface Advice {
  code: string;
  message: string;
  /** The bits of the resources that it is about. */
  resources: number;
}

/** The bits of a `limited_by`. */
export const resourceBits = { vgprs: 1, sgprs: 2, lds: 4, workgroup: 8, slots: 16 };

export const version = textAt(call("version"));

function names(list: string): string[] {
  const found: string[] = [];
  for (let name; (name = textAt(call(list, found.length)));) found.push(name);
  return found;
}

export const cardNames = names("card_name");
export const gpuNames = names("gpu_name");

/** "VGPRs and LDS". */
export function resourceWords(bits: number): string {
  return scoped(() => {
    const buffer = reserve(128);
    call("describe_resources", bits, buffer, 128);
    return textAt(buffer);
  });
}

function storeLaunch(launch: Launch): number {
  return storeStruct(launchMembers.map((name) => launch[name] ?? 0));
}

/** The list and its length. */
function storeAttributes(attributes: Attributes): number[] {
  const entries = Object.entries(attributes);
  return [storeWords(entries.flat().map(storeText)), entries.length];
}

function adviceList(name: string, ...words: number[]): Advice[] {
  const [code, message, figures, figureSize] = [4, 8, 524, 12];
  const address = storeStruct(new Array<number>((figures + 24 * figureSize) / 4 - 1).fill(0));
  const list: Advice[] = [];
  while (attempt(name, ...words, list.length, address)) {
    const figure = Array.from(
      { length: wordAt(address + figures - 4) },
      (_, i) => address + figures + i * figureSize,
    ).find((at) => textAt(wordAt(at)) === "resources");
    list.push({
      code: textAt(wordAt(address + code)),
      message: textAt(address + message),
      resources: figure === undefined ? 0 : wordAt(figure + 8),
    });
  }
  return list;
}

/** A GPU in one mode. It is valid only within the call to `withTarget` that made it. */
export class Target {
  readonly info: TargetInfo;

  constructor(private readonly address: number) {
    this.info = ask("get_target_info", targetInfo, address);
  }

  occupancy(launch: Launch): Occupancy {
    return scoped(() => ask("get_occupancy", occupancy, this.address, storeLaunch(launch)));
  }

  residency(launch: Launch): Struct<typeof residency> {
    return scoped(() => ask("get_residency", residency, this.address, storeLaunch(launch)));
  }

  waveShare(launch: Launch): Struct<typeof waveShare> {
    return scoped(() => ask("get_wave_share", waveShare, this.address, storeLaunch(launch)));
  }

  advice(launch: Launch): Advice[] {
    return scoped(() => adviceList("get_launch_advice", this.address, storeLaunch(launch)));
  }

  budget(attributes: Attributes): Struct<typeof budget> {
    return scoped(() => ask("get_budget", budget, this.address, ...storeAttributes(attributes)));
  }

  budgetAdvice(attributes: Attributes): Advice[] {
    return scoped(() => adviceList("get_budget_advice", this.address, ...storeAttributes(attributes)));
  }
}

export function withTarget<Result>(name: string, mode: Mode, use: (target: Target) => Result): Result {
  return scoped(() => {
    const rules = mode.rules === undefined ? 0 : storeText(mode.rules);
    const given = storeStruct([rules, mode.wave_size ?? 0, mode.cu_mode ?? 0, mode.dynamic_vgpr_block ?? 0]);
    const address = reserve(2048);
    attempt("find_target", storeText(name), given, address);
    return use(new Target(address));
  });
}
