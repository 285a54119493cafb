// The address holds the whole state.
import { fields } from "./fields";
import type { Entries } from "./question";

export const firstGpu = "MI300X";
const example: Entries = { gpu: firstGpu, vgprs: "130", workgroup: "256" };
const keys = ["gpu" as const, ...fields.map((field) => field.key)];

/** The entries, and the keys that mean nothing here. */
export function readAddress(): [Entries, string[]] {
  if (location.hash.length <= 1) return [{ ...example }, []];
  const entries: Entries = { gpu: firstGpu };
  const unknown: string[] = [];
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    const key = keys.find((known) => known === name.toLowerCase().replaceAll("-", "_"));
    // A form takes the + of "gfx90a:xnack+" for a space.
    if (key) entries[key] = key === "gpu" ? value.replace(/(xnack|sramecc) /gi, "$1+") : value;
    else unknown.push(name);
  }
  return [entries, unknown];
}

let lastEdit: { key: string; hash: string; time: number } | undefined;

/** Keystrokes in quick succession in one field are one step for the Back button. */
export function writeAddress(entries: Entries, key: string): void {
  const hash = `#${keys.flatMap((name) => (entries[name] || name === "gpu" ? `${name}=${encodeURIComponent(entries[name] ?? "")}` : [])).join("&")}`;
  if (hash === location.hash) return;
  const goesOn = lastEdit?.key === key && lastEdit.hash === location.hash && performance.now() - lastEdit.time < 1000;
  history[goesOn ? "replaceState" : "pushState"](null, "", hash);
  lastEdit = { key, hash: location.hash, time: performance.now() };
}

/** The next edit is a step of its own. */
export function endEdit(): void {
  lastEdit = undefined;
}
