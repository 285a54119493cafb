// The form. It is built once, so that the focus stays where it is.
import type { Stage } from "./address";
import { html, sentence } from "./elements";
import { fields, isSet } from "./fields";
import type { Entries, Field, Key } from "./fields";
import { GpuPicker } from "./gpu_picker";
import { launchFailure } from "./library";
import type { Reading } from "./library";
import { watchSlider } from "./slider";

type Listener = (key: Key | "gpu", text: string, stage: Stage) => void;

interface Row {
  field: Field;
  box: HTMLElement;
  input: HTMLInputElement | HTMLSelectElement;
  slider?: HTMLInputElement;
  message: HTMLElement;
}

function messageFor(input: HTMLElement): HTMLElement {
  const id = `${input.id}-message`;
  input.setAttribute("aria-describedby", id);
  return html("p", { id, class: "alert", "aria-live": "polite" });
}

function makeRow(field: Field, changed: Listener): Row {
  const { key, label } = field;
  // A box of type "number" would drop the K of "128K", and let the wheel change its value.
  const input = field.choices
    ? html("select", { id: key })
    : html("input", {
        id: key,
        type: "text",
        inputmode: field.resource === "lds" ? "text" : "numeric",
        placeholder: field.empty ?? "not set",
        autocomplete: "off",
        spellcheck: "false",
      });
  input.addEventListener("input", () => {
    changed(key, input.value, "typing");
  });
  const slider = field.slider && html("input", { type: "range", "aria-label": `${label}, as a slider` });
  if (slider) {
    watchSlider(slider, (text, stage) => {
      changed(key, (input.value = text), stage);
    });
  }
  const message = messageFor(input);
  const hint = field.hint === undefined ? [] : [html("p", { class: "hint" }, field.hint)];
  const box = html(
    "div",
    { class: "field" },
    html("label", { for: key }, label),
    input,
    ...(slider ? [slider] : []),
    ...hint,
    message,
  );
  return { field, box, input, slider, message };
}

/** A value from a link joins the menu even if it is wrong, so that it can be seen and replaced. */
function menu(choices: Record<string, string>, value: string): HTMLElement[] {
  const all = new Map([["", "Default"], ...Object.entries(choices)]);
  if (!all.has(value)) all.set(value, value.slice(0, 40));
  return [...all].map(([choice, words]) => html("option", { value: choice }, words));
}

function gpuWords({ gpu, applies }: Reading): string {
  if (!gpu) return "";
  const name = gpu.card ? `${gpu.card.name}: ${gpu.name}` : gpu.name;
  const units = gpu.card?.compute_units ? `, ${gpu.card.compute_units} CUs` : "";
  return `${name}${units}, wave${gpu.wave_size}${applies?.wave_size ? " (one of its two wave sizes)" : ""}`;
}

const refusal = (entries: Entries, { problems }: Reading, key: Key | "gpu"): string | undefined =>
  problems[key] && `“${entries[key]?.trim().slice(0, 40) ?? ""}”: ${problems[key]}.`;

/** The words for an entry that this GPU has no use for. */
export function leftOut({ key, label }: Field, entries: Entries, { gpu, applies }: Reading): string | undefined {
  if (!gpu || applies?.[key] !== false || !isSet(entries, key) || entries[key] === "0") return undefined;
  return sentence(`the entry for ${label} does not apply to ${gpu.name}, and is left out`);
}

export class Controls {
  private readonly picker: GpuPicker;
  private readonly gpuMessage: HTMLElement;
  private readonly gpuHint = html("p", { id: "gpu-hint", class: "hint" });
  private readonly rows: Row[];
  private readonly more = html("details", {}, html("summary", {}, "More settings"));
  /** The GPU for which the rows were last laid out. */
  private laidOutFor?: string;

  constructor(form: HTMLElement, changed: Listener) {
    this.picker = new GpuPicker((name) => {
      changed("gpu", name, "final");
    });
    const { input, list } = this.picker;
    this.gpuMessage = messageFor(input);
    const label = html("label", { for: "gpu" }, "Card or GPU");
    form.append(html("div", { class: "field wide" }, label, input, this.gpuHint, this.gpuMessage, list));
    this.rows = fields.map((field) => makeRow(field, changed));
    for (const row of this.rows) (row.field.isRare ? this.more : form).append(row.box);
    form.append(this.more);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
    });
  }

  fill(entries: Entries): void {
    this.picker.set(entries.gpu ?? "");
    this.laidOutFor = undefined;
    for (const { field, input } of this.rows) {
      const text = entries[field.key] ?? "";
      if (field.choices) input.replaceChildren(...menu(field.choices, text));
      input.value = text;
      if (field.isRare && text !== "") this.more.open = true;
    }
  }

  update(entries: Entries, reading: Reading): void {
    const { gpu, applies, counts, problems, answer } = reading;
    const failure = answer && launchFailure(answer);
    this.gpuHint.textContent = gpuWords(reading);
    this.gpuMessage.textContent = refusal(entries, reading, "gpu") ?? "";
    this.picker.input.ariaInvalid = String(problems.gpu !== undefined);
    for (const { field, box, input, slider, message } of this.rows) {
      const { key, resource } = field;
      const fault = refusal(entries, reading, key) ?? leftOut(field, entries, reading);
      const isBlamed = resource && isSet(entries, key) && failure?.resources?.includes(resource);
      message.textContent = fault ?? (isBlamed ? (failure?.message ?? "") : "");
      input.ariaInvalid = String(problems[key] !== undefined);
      // A control stays for as long as a message speaks of it. Then it leaves a gap, so that a click below still lands.
      const isIdle = box.classList.toggle("idle", applies?.[key] === false && !fault);
      if (!isIdle || entries.gpu !== this.laidOutFor) box.hidden = isIdle;
      if (fault && field.isRare) this.more.open = true;
      if (!slider || !field.slider) continue;
      slider.disabled = !applies?.[key];
      const span = gpu ? field.slider(gpu) : { min: 0 };
      Object.assign(slider, span, { value: [counts?.[key] ?? 0].flat().at(-1) });
    }
    this.laidOutFor = entries.gpu;
  }
}
