// Calls page.cpp, and builds an object from the figures that it writes.
import bytes from "regbudget.wasm";

type Texts = Partial<Record<string, string>>;

let entries: Texts = {};
let key = "";
/** The lists and objects that are being filled, the innermost last. */
let nest: (unknown[] | Record<string, unknown>)[] = [];

const bytesAt = (address: number, size: number): Uint8Array =>
  new Uint8Array((exports.memory as WebAssembly.Memory).buffer, address, size);
const textAt = (address: number, size: number): string => new TextDecoder().decode(bytesAt(address, size));

function add(value: unknown): void {
  const parent = nest.at(-1);
  if (Array.isArray(parent)) parent.push(value);
  else if (parent) parent[key] = value;
}

const env = {
  script_entry(name: number, nameSize: number, buffer: number, capacity: number): number {
    const text = new TextEncoder().encode(entries[textAt(name, nameSize)]?.trim() ?? "");
    bytesAt(buffer, capacity).set(text.subarray(0, capacity));
    return text.length;
  },
  script_key(address: number, size: number): void {
    key = textAt(address, size);
  },
  script_text(address: number, size: number): void {
    add(textAt(address, size));
  },
  script_number: add,
  script_flag(flag: number): void {
    add(flag !== 0);
  },
  script_null(): void {
    add(null);
  },
  script_open(isList: number): void {
    const child = isList ? [] : {};
    add(child);
    nest.push(child);
  },
  script_close(): void {
    nest.pop();
  },
};

const { exports }: WebAssembly.Instance = (await WebAssembly.instantiate(bytes, { env })).instance;

export function call(name: "page_catalogue" | "page_answer", given: Texts = {}): unknown {
  const results: unknown[] = [];
  [entries, nest] = [given, [results]];
  (exports[name] as () => void)();
  return results[0];
}
