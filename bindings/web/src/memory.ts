// Calls into the C interface. In WebAssembly, every number and pointer of its structs is one 32-bit word.
import bytes from "regbudget.wasm";

/** The library refuses a request. The message is its own. */
export class Refusal extends Error {}

const END = 1;
const NONE = 0xffffffff;

const { exports } = (await WebAssembly.instantiate(bytes)).instance;
const memory = exports.memory as WebAssembly.Memory;
const pageSize = 65536;
const scratchStart = memory.grow(1) * pageSize;
let scratchEnd = scratchStart;

export function call(name: string, ...words: number[]): number {
  return (exports[`regbudget_${name}`] as (...words: number[]) => number)(...words);
}

/** Throws on an error, and returns false at the end of a list. */
export function attempt(name: string, ...words: number[]): boolean {
  const status = call(name, ...words);
  if (status > END) throw new Refusal(textAt(call("message", status)));
  return status !== END;
}

/** Whatever `action` stores is gone afterwards. */
export function scoped<Result>(action: () => Result): Result {
  const before = scratchEnd;
  try {
    return action();
  } finally {
    scratchEnd = before;
  }
}

export function reserve(size: number): number {
  const address = scratchEnd;
  scratchEnd += Math.ceil(size / 8) * 8;
  new Uint8Array(memory.buffer, address, size).fill(0);
  return address;
}

export function storeText(text: string): number {
  // No name or attribute is this long, and a zero would end the text early.
  const encoded = new TextEncoder().encode(text.slice(0, 200).replaceAll("\0", "?"));
  const address = reserve(encoded.length + 1);
  new Uint8Array(memory.buffer).set(encoded, address);
  return address;
}

export function storeWords(words: number[]): number {
  const address = reserve(4 * words.length);
  new Uint32Array(memory.buffer, address).set(words);
  return address;
}

/** A struct that begins with its size. */
export function storeStruct(members: number[]): number {
  return storeWords([4 * (members.length + 1), ...members]);
}

export function wordAt(address: number): number {
  return new DataView(memory.buffer).getUint32(address, true);
}

export function textAt(address: number): string {
  const all = new Uint8Array(memory.buffer);
  return address === 0 ? "" : new TextDecoder().decode(all.subarray(address, all.indexOf(0, address)));
}

export const member = {
  count: (word: number): number => word,
  maybe: (word: number): number | undefined => (word === NONE ? undefined : word),
  flag: (word: number): boolean => word !== 0,
  text: textAt,
};

type Layout = Record<string, (word: number) => unknown>;
export type Struct<Members extends Layout> = { [Name in keyof Members]: ReturnType<Members[Name]> };

/** Calls a function whose last argument is a result with the members of `layout`, in their order. */
export function ask<Members extends Layout>(name: string, layout: Members, ...words: number[]): Struct<Members> {
  const readers = Object.entries(layout);
  const address = storeStruct(readers.map(() => 0));
  attempt(name, ...words, address);
  const members = readers.map(([key, read], i) => [key, read(wordAt(address + 4 * (i + 1)))]);
  return Object.fromEntries(members) as Struct<Members>;
}
