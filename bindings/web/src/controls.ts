// The form. It is built once, so that the focus stays where it is.
import { html } from "./elements";
import { fields } from "./fields";
import type { Field, Key } from "./fields";
import { GpuPicker } from "./gpu_picker";
import { parseChoice, parseCount } from "./question";
import type { Entries, Reading } from "./question";

/** `isPassing` is true while a slider is still being dragged. */
type Listener = (key: Key | "gpu", text: string, isPassing: boolean) => void;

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
  const { key, label, choices } = field;
  const input = choices
    ? html(
        "select",
        { id: key },
        ...Object.entries({ "": "Default" })
          .concat(Object.entries(choices))
          .map(([value, words]) => html("option", { value }, words)),
      )
    : html("input", {
        id: key,
        type: "number",
        inputmode: "numeric",
        min: field.least ?? 0,
        placeholder: field.least ? "not set" : "",
      });
  // A browser keeps to itself what is no number at all.
  input.addEventListener("input", () => {
    changed(key, input.validity.badInput ? "?" : input.value, false);
  });
  const slider = field.slider && html("input", { type: "range", "aria-label": `${label}, as a slider` });
  for (const event of ["input", "change"]) {
    slider?.addEventListener(event, () => {
      changed(key, (input.value = slider.value), event === "input");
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

export class Controls {
  private readonly picker: GpuPicker;
  private readonly gpuMessage: HTMLElement;
  private readonly gpuHint = html("p", { class: "hint" });
  private readonly rows: Row[];
  private readonly more = html("details", {}, html("summary", {}, "More settings"));

  constructor(form: HTMLElement, changed: Listener) {
    this.picker = new GpuPicker(() => {
      changed("gpu", this.picker.input.value, false);
    });
    const { input, list } = this.picker;
    this.gpuMessage = messageFor(input);
    form.append(
      html(
        "div",
        { class: "field wide" },
        html("label", { for: "gpu" }, "Card or GPU"),
        input,
        list,
        this.gpuHint,
        this.gpuMessage,
      ),
    );
    this.rows = fields.map((field) => makeRow(field, changed));
    for (const row of this.rows) (row.field.isRare ? this.more : form).append(row.box);
    form.append(this.more);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
    });
  }

  fill(entries: Entries): void {
    this.picker.input.value = entries.gpu ?? "";
    for (const { field, input } of this.rows) {
      const text = entries[field.key]?.trim() ?? "";
      input.value = field.choices
        ? parseChoice(field, text)
        : String(parseCount(text) ?? (/^-?\d+(\.\d+)?$/.test(text) ? text : ""));
      if (field.isRare && text !== "") this.more.open = true;
    }
  }

  /** `warnings` are for entries that are valid, but with which the kernel cannot launch. */
  update({ question, gpu, problems, unused }: Reading, warnings: Entries): void {
    const units = gpu.compute_units === undefined ? "" : `, ${gpu.compute_units} CUs`;
    this.gpuHint.textContent = `${gpu.name}, wave${gpu.wave_size}${units}`;
    const problem = this.picker.isOffering ? undefined : problems.gpu;
    const leftOut = unused.map(({ label }) => `The entry for ${label} does not apply to ${gpu.name}, and is left out.`);
    this.gpuMessage.textContent = [problem ?? "", ...leftOut].join(" ").trim();
    this.picker.input.ariaInvalid = String(problem !== undefined);
    this.picker.input.dataset.known = String(problems.gpu === undefined);
    for (const { field, box, input, slider, message } of this.rows) {
      box.hidden = field.applies?.(gpu) === false;
      message.textContent = problems[field.key] ?? warnings[field.key] ?? "";
      input.ariaInvalid = String(problems[field.key] !== undefined);
      if (!slider || !field.slider) continue;
      const [max, step] = field.slider(gpu);
      Object.assign(slider, { min: field.least ? step : 0, max, step, value: question[field.key] ?? 0 });
    }
  }
}
