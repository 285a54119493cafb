// Text only ever becomes a text node, so nothing from the address can turn into markup.
type Attributes = Record<string, string | number>;
export type Content = Node | string;

function filled<Kind extends Element>(element: Kind, attributes: Attributes, children: Content[]): Kind {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Content[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

export function section(id: string, title: string, ...children: Content[]): HTMLElement {
  return html("section", { id }, html("h3", {}, title), ...children);
}

/** "1 wave", "3 waves". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Unknown GPU." for "unknown GPU". */
export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

/** The first cell of each row is its heading, and the last fills the columns that the row lacks. */
export function table(titles: string[], rows: (string | number)[][]): HTMLElement {
  const row = ([name, ...cells]: (string | number)[]): HTMLElement =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, String(name)),
      ...cells.map((cell, i) =>
        html("td", i === cells.length - 1 ? { colspan: titles.length - cells.length } : {}, String(cell)),
      ),
    );
  const head = html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows.map(row)));
}
