// As much of WebAssembly's binary format as it takes to cut a module into parts and to put it together again.

import type { Bytes } from "../embedded.ts";

export const Section = {
  custom: 0,
  types: 1,
  imports: 2,
  functions: 3,
  tables: 4,
  memories: 5,
  globals: 6,
  exports: 7,
  elements: 9,
  code: 10,
  data: 11,
  dataCount: 12,
} as const;

export const Opcode = {
  unreachable: 0x00,
  nop: 0x01,
  end: 0x0b,
  callIndirect: 0x11,
  localGet: 0x20,
  store8: 0x3a,
  i32Const: 0x41,
} as const;

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];

export type Chunk = ArrayLike<number>;

/** Reads numbers, and the runs of bytes that start with their length. */
export class Reader {
  #at = 0;
  readonly #bytes: Bytes;

  constructor(bytes: Bytes = new Uint8Array()) {
    this.#bytes = bytes;
  }

  get isDone(): boolean {
    return this.#at >= this.#bytes.length;
  }

  number(): number {
    const byte = this.#bytes[this.#at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  take(length: number): Bytes {
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  run(): Bytes {
    return this.take(this.number());
  }

  rest(): Bytes {
    return this.take(this.#bytes.length - this.#at);
  }

  /** Reads a count, and then that many entries. */
  list<Entry>(entry: (reader: Reader) => Entry): Entry[] {
    const entries = new Array<Entry>(this.number());
    for (let at = 0; at < entries.length; at++) entries[at] = entry(this);
    return entries;
  }
}

export const number = (value: number): number[] =>
  value < 128 ? [value] : [(value % 128) + 128, ...number(value >> 7)];

/** In bytes. */
export const LONGEST_NUMBER = 5;

/** As `number`, but in place. Gives the position after the number. */
export function writeNumber(into: Bytes, at: number, value: number): number {
  into[at] = value < 128 ? value : (value % 128) + 128;
  return value < 128 ? at + 1 : writeNumber(into, at + 1, value >> 7);
}

/** The instruction that pushes a value. Its operand is signed, so a high bit of 64 needs one byte more. */
export function constant(value: number): number[] {
  const signed = (left: number): number[] => (left < 64 ? [left] : [(left % 128) + 128, ...signed(left >> 7)]);
  return [Opcode.i32Const, ...signed(value)];
}

const lengthOf = (chunks: Chunk[]) => chunks.reduce((sum, chunk) => sum + chunk.length, 0);

export const withLength = (chunks: Chunk[]): Chunk[] => [number(lengthOf(chunks)), ...chunks];

export function text(value: string): number[] {
  const bytes = new TextEncoder().encode(value);
  return [...number(bytes.length), ...bytes];
}

export function joined(chunks: Chunk[]): Bytes {
  const bytes = new Uint8Array(lengthOf(chunks));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** The id and the content of each section, in order. */
export function sectionsOf(module: Bytes): [id: number, content: Bytes][] {
  const reader = new Reader(module.subarray(PREAMBLE.length));
  const sections: [number, Bytes][] = [];
  while (!reader.isDone) sections.push([reader.number(), reader.run()]);
  return sections;
}

/** A reader at the start of a section. A section that is missing reads as an empty list. */
export const sectionOf = (module: Bytes, wanted: number) =>
  new Reader(sectionsOf(module).find(([id]) => id === wanted)?.[1]);

export function customSection(module: Bytes, name: string): Bytes | undefined {
  const readers = sectionsOf(module).flatMap(([id, content]) => (id === Section.custom ? [new Reader(content)] : []));
  return readers.find((reader) => new TextDecoder().decode(reader.run()) === name)?.rest();
}

export const moduleOf = (sections: [id: number, content: Chunk[]][]): Bytes =>
  joined([PREAMBLE, ...sections.flatMap(([id, content]) => [[id], ...withLength(content)])]);

/** The module with another content for some of its sections. A section whose new content is null is left out. */
export function edited(module: Bytes, changes: Record<number, Chunk[] | null>): Bytes {
  const kept = sectionsOf(module).filter(([id]) => changes[id] !== null);
  return moduleOf(kept.map(([id, content]) => [id, changes[id] ?? [content]]));
}

/** The content of a section that is a list, with more entries at its end. */
export function extended(module: Bytes, id: number, entries: Chunk[]): Chunk[] {
  const section = sectionOf(module, id);
  return [number(section.number() + entries.length), section.rest(), ...entries];
}

export const bodiesOf = (module: Bytes): Bytes[] => sectionOf(module, Section.code).list((code) => code.run());

export const codeSection = (bodies: Chunk[]): Chunk[] => [
  number(bodies.length),
  ...bodies.flatMap((body) => [number(body.length), body]),
];
