// A combobox that finds a card or GPU by part of its name.
import { html } from "./elements";
import { cardNames, gpuNames, withTarget } from "./library";

const simplified = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");

const options = [...cardNames, ...gpuNames].map((name) => {
  const { name: gpu, card } = withTarget(name, {}, (target) => target.info);
  const words = card ? `${card} (${gpu})` : gpu;
  return { name, words, searched: simplified(words) };
});

export class GpuPicker {
  readonly input = html("input", {
    id: "gpu",
    type: "text",
    role: "combobox",
    "aria-controls": "gpu-list",
    "aria-autocomplete": "list",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
  });
  readonly list = html("ul", { id: "gpu-list", role: "listbox", "aria-label": "Matches", tabindex: -1, hidden: "" });
  private matches: typeof options = [];
  private active = 0;

  constructor(private readonly changed: () => void) {
    this.input.addEventListener("input", () => {
      this.open(this.input.value);
      changed();
    });
    this.input.addEventListener("click", () => {
      if (this.isOffering) return;
      this.input.select();
      this.open("");
    });
    this.input.addEventListener("keydown", (event) => {
      this.press(event);
    });
    this.input.addEventListener("blur", () => {
      const isUnknown = this.input.dataset.known === "false";
      this.close(isUnknown && this.matches.length === 1 ? this.matches[0]?.name : undefined);
    });
    // The input must keep the focus while the list is clicked or scrolled.
    this.list.addEventListener("mousedown", (event) => {
      event.preventDefault();
    });
  }

  get isOffering(): boolean {
    return this.matches.length > 0;
  }

  private open(typed: string): void {
    const part = simplified(typed);
    const isExact = (name: string): number => Number(simplified(name) === part);
    this.matches = options
      .filter(({ searched }) => searched.includes(part))
      .sort((a, b) => isExact(b.name) - isExact(a.name));
    this.active = 0;
    this.draw();
  }

  private close(chosen?: string): void {
    if (!this.isOffering) return;
    if (chosen !== undefined) this.input.value = chosen;
    this.matches = [];
    this.draw();
    this.changed();
  }

  private press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step !== undefined && !this.isOffering) {
      this.open("");
    } else if (step !== undefined) {
      this.active = (this.active + step + this.matches.length) % this.matches.length;
      this.draw();
    } else if (event.key === "Enter" || event.key === "Escape") {
      this.close(event.key === "Enter" ? this.matches[this.active]?.name : undefined);
    } else {
      return;
    }
    event.preventDefault();
  }

  private draw(): void {
    const items = this.matches.map(({ name, words }, i) => {
      const item = html("li", { id: `gpu-${i}`, role: "option", "aria-selected": String(i === this.active) }, words);
      item.addEventListener("click", () => {
        this.close(name);
      });
      return item;
    });
    this.list.replaceChildren(...items);
    this.list.hidden = !this.isOffering;
    this.input.ariaExpanded = String(this.isOffering);
    this.input.setAttribute("aria-activedescendant", items[this.active]?.id ?? "");
    items[this.active]?.scrollIntoView({ block: "nearest" });
  }
}
