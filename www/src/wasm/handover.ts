// Lets a program start on its first part and go on as a whole, with its state kept, even in the middle of a call.
//
// The *starter* is the first part with stubs. The *heir* is the whole program, but it takes the starter's memory, tables and
// globals for its own. One more table joins them: slot 0 holds a function that starts the heir unless that has been done,
// and the heir fills the other slots with its functions. So the stub of function N is:
//
//     table[0]();
//     return table[1 + N](...arguments);
//
// The heir also puts its own functions into the program's table, so that callbacks and virtual calls go straight to it.

import type { Bytes } from "../embedded.ts";
import {
  constant,
  edited,
  extended,
  moduleOf,
  number,
  Opcode,
  type Reader,
  Section,
  sectionOf,
  text,
} from "./binary.ts";
import { assemble, contentOf, release } from "./parts.ts";

/** The name under which the heir imports the starter's exports. */
const STARTER = "starter";
const Kind = { function: 0, table: 1, memory: 2, global: 3 } as const;
const FUNCTION_REFERENCE = 0x70;
/** The type of a function that has no parameters and no results. */
const ACTION = [0x60, 0, 0];

function limits(reader: Reader): number[] {
  const hasMaximum = reader.number();
  return [hasMaximum, ...number(reader.number()), ...(hasMaximum ? number(reader.number()) : [])];
}

/** A global's type. The constant that it starts as is skipped. */
function globalType(reader: Reader): number[] {
  const type = [...reader.take(2)];
  reader.take(1);
  reader.number();
  reader.take(1);
  return type;
}

function parameterCount(reader: Reader): number {
  reader.take(1);
  const [parameters] = [reader.run(), reader.run()];
  return parameters.length;
}

export class Handover {
  readonly #first: Bytes;
  readonly #frame: Bytes;
  /** The type of each function that has a body. */
  readonly #types: number[];
  /** The program's tables, and last the one that joins the two. */
  readonly #tables: number[][];

  constructor(first: Bytes) {
    this.#first = first;
    this.#frame = contentOf(first, "frame");
    this.#types = sectionOf(this.#frame, Section.functions).list((list) => list.number());
    const tables = sectionOf(this.#frame, Section.tables).list((list) => [list.number(), ...limits(list)]);
    this.#tables = [...tables, [FUNCTION_REFERENCE, 0, ...number(1 + this.#types.length)]];
  }

  get #joint(): number {
    return this.#tables.length - 1;
  }

  /** What holds the program's state. */
  #shared(): { name: string; kind: number; index: number; type: number[] }[] {
    const kinds = [
      [Kind.table, this.#tables],
      [Kind.memory, sectionOf(this.#frame, Section.memories).list(limits)],
      [Kind.global, sectionOf(this.#frame, Section.globals).list(globalType)],
    ] as const;
    return kinds.flatMap(([kind, types]) =>
      types.map((type, index) => ({ name: `${kind}.${index}`, kind, index, type })),
    );
  }

  starter(): Bytes {
    const parameters = sectionOf(this.#frame, Section.types).list(parameterCount);
    const call = (slot: number, type: number) => [...constant(slot), Opcode.callIndirect, ...number(type), this.#joint];
    const load = call(0, parameters.length);
    const stubbed = assemble([this.#first], (position) => {
      const type = this.#types[position] ?? 0;
      const passed = Array.from({ length: parameters[type] ?? 0 }, (_, local) => [Opcode.localGet, ...number(local)]);
      return [0, ...load, ...passed.flat(), ...call(1 + position, type), Opcode.end];
    });
    const exports = this.#shared().map(({ name, kind, index }) => [...text(name), kind, ...number(index)]);
    const starter = edited(stubbed, {
      [Section.types]: extended(stubbed, Section.types, [ACTION]),
      [Section.tables]: [number(this.#tables.length), ...this.#tables],
      [Section.exports]: extended(stubbed, Section.exports, exports),
    });
    release(stubbed);
    return starter;
  }

  /** Has each stub call `load` first. A table takes no JavaScript function, so a small module imports and exports it. */
  onStub(starter: WebAssembly.Exports, load: () => void): void {
    const adapter = moduleOf([
      [Section.types, [[1], ACTION]],
      [Section.imports, [[1], text("page"), text("load"), [Kind.function, 0]]],
      [Section.exports, [[1], text("load"), [Kind.function, 0]]],
    ]);
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(adapter), { page: { load } });
    (starter[`${Kind.table}.${this.#joint}`] as WebAssembly.Table).set(0, exports.load);
  }

  /** The heir takes over as it is instantiated, with the imports that `heirImports` gives. */
  heir(second: Bytes): Bytes {
    const whole = assemble([this.#first, second]);
    // The program imports nothing but functions, and they are numbered before its own.
    const imported = sectionOf(whole, Section.imports).number();
    const functions = this.#types.flatMap((_, position) => number(imported + position));
    // The 2 marks a segment that names its table, and the 0 says that it holds functions.
    const segment = [2, this.#joint, ...constant(1), Opcode.end, 0, ...number(this.#types.length), ...functions];
    const imports = this.#shared().map(({ name, kind, type }) => [...text(STARTER), ...text(name), kind, ...type]);
    const heir = edited(whole, {
      [Section.imports]: extended(whole, Section.imports, imports),
      [Section.elements]: extended(whole, Section.elements, [segment]),
      [Section.tables]: null,
      [Section.memories]: null,
      [Section.globals]: null,
      [Section.data]: null,
      [Section.dataCount]: null,
    });
    release(whole);
    return heir;
  }
}

export const heirImports = (imports: WebAssembly.Imports, starter: WebAssembly.Exports): WebAssembly.Imports => ({
  ...imports,
  [STARTER]: starter,
});
