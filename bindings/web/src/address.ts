// The address holds the whole state: each entry as it was typed.
import { fields } from "./fields";
import type { Entries } from "./fields";

const example: Entries = { gpu: "MI300X", vgprs: "130", workgroup: "256" };
const keys = ["gpu" as const, ...fields.map((field) => field.key)];

/** The value in its menu for a choice as people write it in a link. */
const menuValue = (text: string): string =>
  text
    .trim()
    .toLowerCase()
    .replace(/^true$/, "1")
    .replace(/^(false|0)$/, "");

/** The entries, and the keys that mean nothing here. */
export function readAddress(): [Entries, string[]] {
  if (location.hash.length <= 1) return [{ ...example }, []];
  const entries: Entries = { gpu: example.gpu };
  const unknown: string[] = [];
  for (const [name, given] of new URLSearchParams(location.hash.slice(1))) {
    const key = keys.find((known) => known === name.toLowerCase().replaceAll("-", "_"));
    // A text box would drop a line break, and show two numbers as one.
    const value = given.replace(/[\r\n]/g, " ");
    if (!key) unknown.push(name);
    // A form takes the + of "gfx90a:xnack+" for a space.
    else if (key === "gpu") entries.gpu = value.replace(/(xnack|sramecc) /gi, "$1+");
    else entries[key] = fields.some((field) => field.key === key && field.choices) ? menuValue(value) : value;
  }
  return [entries, unknown];
}

/** How far an edit has come. More may follow the first two. */
export type Stage = "typing" | "sliding" | "final";

let editedKey: string | undefined;

/** All that is typed into one field is one step for the Back button, however long it takes. */
export function writeAddress(entries: Entries, key: string): void {
  const hash = `#${keys.flatMap((name) => (entries[name] || name === "gpu" ? `${name}=${encodeURIComponent(entries[name] ?? "")}` : [])).join("&")}`;
  if (hash === location.hash) return;
  history[editedKey === key ? "replaceState" : "pushState"](null, "", hash);
  editedKey = key;
}

/** The next edit is a step of its own. */
export function endEdit(): void {
  editedKey = undefined;
}
