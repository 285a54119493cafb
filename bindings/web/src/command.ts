// The same question as a line for the shell.
import { html, section } from "./elements";
import { fields, isSet } from "./fields";
import type { Entries } from "./fields";
import type { Reading } from "./library";

/** An entry that the library accepts has nothing but spaces that a shell would trip over. */
function commandParts(entries: Entries, { gpu, applies }: Reading): string[] {
  const name = gpu?.card?.name ?? gpu?.name ?? "";
  const flags = fields.flatMap(({ key }) => {
    // That one is a flag of `budget` alone.
    if (!isSet(entries, key) || !applies?.[key] || key === "agpr_alloc") return [];
    return key === "cu_mode" ? "--cu-mode" : `--${key.replaceAll("_", "-")} ${entries[key]?.replace(/\s/g, "") ?? ""}`;
  });
  return ["regbudget occupancy", name.includes(" ") ? `"${name}"` : name, ...flags];
}

/** It is built once, so that its button keeps the focus. */
export function commandSection(): [HTMLElement, (entries: Entries, reading: Reading) => void] {
  const line = html("code", { id: "command" });
  const button = html("button", { type: "button" }, "Copy the command");
  const outcome = html("span", { class: "hint", "aria-live": "polite" });
  const whole = section("share", "The same on the command line", line, button, outcome);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(line.textContent);
      outcome.textContent = " Copied.";
    } catch {
      getSelection()?.selectAllChildren(line);
      outcome.textContent = " The browser refuses, so the command is selected for you to copy.";
    }
  };
  button.addEventListener("click", () => void copy());
  const update = (entries: Entries, reading: Reading): void => {
    whole.hidden = !reading.answer;
    const parts = reading.answer ? commandParts(entries, reading) : [];
    // A line must not break at the dashes of a flag.
    line.replaceChildren(...parts.flatMap((part) => [" ", html("span", {}, part)]).slice(1));
    outcome.textContent = "";
  };
  return [whole, update];
}
