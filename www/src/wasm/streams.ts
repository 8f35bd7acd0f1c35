// Sorts the bytes of WebAssembly code by their role, which makes the code a seventh smaller under gzip.
//
// Two functions often have the same instructions with other locals, offsets and constants, and gzip finds that likeness
// only if the operands are out of the way. A byte's role follows from the bytes before it, so the reader knows which
// stream holds the next one. Any bytes come back unchanged: an instruction that is not known here only packs less well.

import type { Bytes } from "../embedded.ts";
import { type Chunk, number, Reader } from "./binary.ts";

/** The roles that have a stream each. */
const [OPCODE, LOCAL, OFFSET, CONSTANT, WIDE_CONSTANT, LABEL] = [0, 1, 2, 3, 4, 5];
const STREAMS = 6;
/** These operands say much about the next opcode, so they stay among the opcodes. */
const [ALIGNMENT, INDEX] = [6, 7];
const ROLES = 8;

function operandOf(opcode: number): number {
  if (opcode >= 0x20 && opcode <= 0x22) return LOCAL;
  if (opcode >= 0x28 && opcode <= 0x3e) return ALIGNMENT;
  if (opcode === 0x41) return CONSTANT;
  if (opcode === 0x42) return WIDE_CONSTANT;
  if (opcode === 0x0c || opcode === 0x0d) return LABEL;
  // These are block, loop, if, call, global.get and global.set.
  return [0x02, 0x03, 0x04, 0x10, 0x23, 0x24].includes(opcode) ? INDEX : OPCODE;
}

/** The role of the next byte, at 256 times a byte's role plus its value. */
const NEXT_ROLE = new Uint8Array(256 * ROLES).map((_, at) => {
  const role = at >> 8;
  const byte = at & 255;
  if (role === OPCODE) return operandOf(byte);
  if (role === ALIGNMENT) return OFFSET;
  return byte >= 128 ? role : OPCODE;
});

const streamOf = (role: number) => (role < STREAMS ? role : OPCODE);

export function toStreams(code: Bytes): Chunk[] {
  const streams = Array.from({ length: STREAMS }, (): number[] => []);
  let role = OPCODE;
  for (const byte of code) {
    streams[streamOf(role)]?.push(byte);
    role = NEXT_ROLE[256 * role + byte] ?? OPCODE;
  }
  return [number(STREAMS), ...streams.map((stream) => number(stream.length)), ...streams];
}

/** Gives the code back piece by piece. */
export class Streams {
  readonly #bytes: Bytes;
  /** Where each stream has its next byte. */
  readonly #next: Int32Array;
  #role = OPCODE;

  constructor(packed: Bytes) {
    const reader = new Reader(packed);
    const lengths = reader.list(() => reader.number());
    this.#bytes = reader.rest();
    this.#next = Int32Array.from(lengths, (_, stream) => lengths.slice(0, stream).reduce((sum, it) => sum + it, 0));
  }

  /** Fills `code` from `start` up to `end` with the next bytes. */
  read(code: Bytes, start: number, end: number): void {
    const bytes = this.#bytes;
    const next = this.#next;
    let role = this.#role;
    for (let at = start; at < end; at++) {
      const stream = streamOf(role);
      const from = next[stream] ?? 0;
      const byte = bytes[from] ?? 0;
      next[stream] = from + 1;
      code[at] = byte;
      role = NEXT_ROLE[256 * role + byte] ?? OPCODE;
    }
    this.#role = role;
  }
}
