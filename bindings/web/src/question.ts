// From the entries as they were typed to a question that the library accepts.
import { fields } from "./fields";
import type { Field, Key } from "./fields";
import { withTarget } from "./library";
import type { Attributes, Launch, Mode, TargetInfo } from "./library";
import { Refusal } from "./memory";

export type Entries = Partial<Record<Key | "gpu", string>>;
export type Question = { gpu: string; rules?: string } & Partial<Record<Exclude<Key, "rules">, number>>;

export interface Reading {
  question: Question;
  gpu: TargetInfo;
  /** Why an entry is not part of the question. */
  problems: Entries;
  /** What is set, but does not apply to this GPU. */
  unused: Field[];
}

export function launchOf(question: Question): Launch {
  return { ...question, min_waves_per_eu: question.waves_per_eu };
}

export function attributesOf({ workgroup, waves_per_eu, lds, agpr_alloc }: Question): Attributes {
  const all = {
    "amdgpu-flat-work-group-size": workgroup && `${workgroup},${workgroup}`,
    "amdgpu-waves-per-eu": waves_per_eu,
    "amdgpu-lds-size": lds,
    "amdgpu-agpr-alloc": agpr_alloc,
  };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]])),
  );
}

/** Also "16K" and "16,384", as people write them in a link. */
export function parseCount(text: string): number | undefined {
  const [, digits, kibi] = /^(\d+|\d{1,3}(?:,\d{3})+)\s*(k|kb|kib)?$/i.exec(text) ?? [];
  return digits === undefined ? undefined : Number(digits.replaceAll(",", "")) * (kibi === undefined ? 1 : 1024);
}

export function parseChoice(field: Field, text: string): string {
  const choice = text.toLowerCase();
  return field.key === "cu_mode" ? ({ true: "1", false: "", 0: "" }[choice] ?? choice) : choice;
}

function parse(field: Field, text: string): string | number | undefined {
  const quoted = `“${text.slice(0, 40)}”`;
  if (field.choices) {
    const choice = parseChoice(field, text);
    if (choice === "") return undefined;
    if (!Object.hasOwn(field.choices, choice)) throw new Refusal(`${quoted} is not one of the choices`);
    return field.key === "rules" ? choice : Number(choice);
  }
  const count = parseCount(text);
  const least = field.least ?? 0;
  if (count === undefined || count < least) throw new Refusal(`${quoted} is not a whole number from ${least} up`);
  if (count >= 2 ** 32) throw new Refusal(`${quoted} is too large`);
  return count;
}

function verify(question: Question): TargetInfo {
  return withTarget(question.gpu, question satisfies Mode, (target) => {
    target.occupancy(launchOf(question));
    return target.info;
  });
}

/** The message of what `action` refuses, or nothing. */
export function refusalOf(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `${error.message.charAt(0).toUpperCase()}${error.message.slice(1)}.`;
  }
}

/** The entries join one at a time, so that a refusal belongs to one. A bad one keeps its value in `before`. */
export function read(entries: Entries, before: Question): Reading {
  const reading: Reading = {
    question: { gpu: before.gpu },
    gpu: verify({ gpu: before.gpu }),
    problems: {},
    unused: [],
  };
  const add = (key: keyof Question, value: () => unknown): string | undefined =>
    refusalOf(() => {
      const question = { ...reading.question, [key]: value() };
      reading.gpu = verify(question);
      reading.question = question;
    });
  reading.problems.gpu = add("gpu", () => entries.gpu ?? "");
  for (const field of fields) {
    const text = entries[field.key]?.trim() ?? "";
    if (text === "") continue;
    if (field.applies?.(reading.gpu) === false) {
      if (text !== "0") reading.unused.push(field);
    } else if ((reading.problems[field.key] = add(field.key, () => parse(field, text)))) {
      add(field.key, () => before[field.key]);
    }
  }
  return reading;
}

export function commandLine({ question, gpu }: Reading): string {
  const name = gpu.card || gpu.name;
  const flags = fields.flatMap(({ key }) => {
    const value = question[key];
    // That one is a flag of `budget` alone.
    if (value === undefined || key === "agpr_alloc") return [];
    return key === "cu_mode" ? "--cu-mode" : `--${key.replaceAll("_", "-")} ${value}`;
  });
  return ["regbudget occupancy", name.includes(" ") ? `"${name}"` : name, ...flags].join(" ");
}
