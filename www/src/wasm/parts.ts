// A program in several downloads. Each part has the bodies of some functions, and the first also has the program's frame:
// everything but the bodies. Until a function's part has come, a stub stands in for it.
//
// A part is itself a WebAssembly module with nothing but custom sections, so that hosts compress it as they do any other.

import type { Bytes } from "../embedded.ts";
import {
  type Chunk,
  customSection,
  edited,
  joined,
  LONGEST_NUMBER,
  moduleOf,
  number,
  Opcode,
  Reader,
  Section,
  text,
  writeNumber,
} from "./binary.ts";
import { Streams, toStreams } from "./streams.ts";

/** What the first example needs, and then the rest. The page's second part also has the gallery. */
export const UI_PARTS = ["ui_first.wasm", "ui_more.wasm"] as const;
/** What the first example needs, then the rest of what C2 needs, and then what few runs need. */
export const ENGINE_PARTS = ["engine_first.wasm", "engine_more.wasm", "engine_rest.bin"] as const;

/** It has no locals, and traps. */
const TRAP = [0, Opcode.unreachable, Opcode.end];

/** Makes a part. `bodies` has an empty one for each function of another part. */
export function partOf(bodies: Chunk[], others: Record<string, Chunk>): Bytes {
  const sections: [string, Chunk[]][] = [
    ["sizes", [number(bodies.length), ...bodies.map((body) => number(body.length))]],
    ["code", toStreams(joined(bodies))],
    ...Object.entries(others).map(([name, content]): [string, Chunk[]] => [name, [content]]),
  ];
  return moduleOf(sections.map(([name, content]) => [Section.custom, [text(name), ...content]]));
}

export function contentOf(part: Bytes | undefined, name: string): Bytes {
  const content = part && customSection(part, name);
  if (!content) throw new WebAssembly.CompileError(`a downloaded part has no section “${name}”`);
  return content;
}

/**
 * The module that these parts make, where `stubAt` gives the body of each function that none of them has.
 * It makes no object for each function, as thousands of them would make the browser enlarge its heap for good.
 */
export function assemble(parts: Bytes[], stubAt: (position: number) => Chunk = () => TRAP): Bytes {
  const sources = parts.map((part) => ({
    sizes: new Reader(contentOf(part, "sizes")).list((list) => list.number()),
    streams: new Streams(contentOf(part, "code")),
  }));
  const count = sources[0]?.sizes.length ?? 0;
  const sourceOf = (position: number) => sources.find(({ sizes }) => sizes[position]);
  const sizeOf = (position: number) => sourceOf(position)?.sizes[position] ?? stubAt(position).length;

  let room = LONGEST_NUMBER;
  for (let position = 0; position < count; position++) room += LONGEST_NUMBER + sizeOf(position);
  const code = new Uint8Array(room);
  let at = writeNumber(code, 0, count);
  for (let position = 0; position < count; position++) {
    const source = sourceOf(position);
    const size = sizeOf(position);
    at = writeNumber(code, at, size);
    if (source) source.streams.read(code, at, at + size);
    else code.set(stubAt(position), at);
    at += size;
  }
  const module = edited(contentOf(parts[0], "frame"), { [Section.code]: [code.subarray(0, at)] });
  release(code);
  return module;
}

/** Gives the memory of a large array back now. The garbage collector may not come by for minutes. */
export function release(bytes: Bytes): void {
  // Older browsers lack `transfer`.
  bytes.buffer.transfer?.(0);
}

/** The browser keeps a copy of the module, so this releases `module`. */
export async function compile(module: Bytes): Promise<WebAssembly.Module> {
  const compiled = await WebAssembly.compile(module);
  release(module);
  return compiled;
}
