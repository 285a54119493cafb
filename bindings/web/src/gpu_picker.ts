// A combobox that finds a card or GPU by part of its name. What is typed is only a search until it is chosen.
import { html } from "./elements";
import { catalogue, read } from "./library";

const simplified = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");

const options = Object.entries(catalogue.processors).map(([name, gpu]) => ({
  name,
  words: name === gpu ? gpu : `${name} (${gpu})`,
}));

/** The option that the library takes `text` for. */
function optionFor(text: string): string | undefined {
  const { gpu } = read({ gpu: text });
  return gpu?.card?.name ?? gpu?.name;
}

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
  private chosen = "";
  private matches: typeof options = [];
  /** The match that Enter and Tab take, or -1 if they take the text in the box. */
  private active = -1;

  constructor(private readonly changed: (name: string) => void) {
    this.input.addEventListener("input", () => {
      this.search();
    });
    this.input.addEventListener("click", () => {
      if (this.matches.length > 0 || this.input.value !== this.chosen) return;
      this.input.select();
      this.offerAll();
    });
    this.input.addEventListener("keydown", (event) => {
      this.press(event);
    });
    this.input.addEventListener("blur", () => {
      // A visit to another window, or to the browser's own buttons, chooses nothing.
      if (!document.hasFocus()) return;
      const only = this.matches.length === 1 ? this.matches[0]?.name : undefined;
      this.choose(optionFor(this.input.value) === undefined ? only : undefined);
    });
    // The input must keep the focus while the list is clicked or scrolled.
    this.list.addEventListener("mousedown", (event) => {
      event.preventDefault();
    });
  }

  /** Ends any search. */
  set(name: string): void {
    this.input.value = this.chosen = name;
    this.offer([], -1);
  }

  /** Without a name, it takes the text in the box. An empty box keeps the card. */
  private choose(name = this.input.value.trim() === "" ? this.chosen : this.input.value): void {
    const before = this.chosen;
    this.set(name);
    if (name !== before) this.changed(name);
  }

  private offerAll(): void {
    // No option stands for a target ID, whose features would be lost.
    const current = this.chosen.includes(":") ? undefined : optionFor(this.chosen);
    this.offer(
      options,
      options.findIndex(({ name }) => name === current),
    );
  }

  private search(): void {
    const typed = this.input.value;
    if (simplified(typed) === "") {
      this.offerAll();
      return;
    }
    const meant = optionFor(typed);
    const { begins_name } = read({ gpu: typed });
    const literal = options.filter(({ words }) => simplified(words).includes(simplified(typed)));
    // The library knows the brands, which the options leave out.
    const branded = options.filter(({ name }) => begins_name[name]);
    const matches = [...new Set([...literal, ...branded])];
    matches.sort((a, b) => Number(b.name === meant) - Number(a.name === meant));
    this.offer(matches, meant === undefined || matches[0]?.name === meant ? 0 : -1);
  }

  private press(event: KeyboardEvent): void {
    const count = this.matches.length;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (count === 0) this.offerAll();
      else
        this.offer(
          this.matches,
          (event.key === "ArrowDown" ? this.active + 1 : Math.max(this.active, 0) + count - 1) % count,
        );
    } else if (event.key === "Enter" || event.key === "Tab") {
      this.choose(this.matches[this.active]?.name);
    } else if (event.key === "Escape") {
      this.set(this.chosen);
    } else {
      return;
    }
    if (event.key !== "Tab") event.preventDefault();
  }

  private offer(matches: typeof options, active: number): void {
    [this.matches, this.active] = [matches, active];
    const items = matches.map(({ name, words }, i) => {
      const item = html("li", { id: `gpu-${i}`, role: "option", "aria-selected": String(i === active) }, words);
      item.addEventListener("click", () => {
        this.choose(name);
      });
      return item;
    });
    this.list.replaceChildren(...items);
    this.list.hidden = items.length === 0;
    this.input.ariaExpanded = String(items.length > 0);
    this.input.setAttribute("aria-activedescendant", items[active]?.id ?? "");
    items[active]?.scrollIntoView({ block: "nearest" });
  }
}
