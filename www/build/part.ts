// Cuts the page and the engine into the parts that `www/src/wasm/parts.ts` describes.

import type { Bytes } from "../src/embedded.ts";
import { bodiesOf, type Chunk, customSection, edited, Reader, Section, sectionOf } from "../src/wasm/binary.ts";
import { partOf } from "../src/wasm/parts.ts";

/** Says whether the first example needs the function at a position among those that have bodies. */
export type IsNeeded = (position: number) => boolean;

/** OpenJ9, reading and writing dumps, JSON, the reducer, and the hunts that follow a finding. */
const FEW_RUNS_NEED =
  /tidepool_(openj9|igv)|serde_json|miniz_oxide|flate2|tidepool_engine[^:]*::(dump|reduce|jtreg|summary|race|which|backend::openj9)::/;
/** Equal functions are merged under one of their names, and only small ones are ever equal. */
const SMALLEST_WITH_OWN_NAME = 200;
const FUNCTION_NAMES = 1;

/** By position among the functions that have bodies. The module imports nothing but functions. */
function functionNames(module: Bytes): string[] {
  const sections = new Reader(customSection(module, "name"));
  const names: string[] = [];
  while (!sections.isDone) {
    const [id, entries] = [sections.number(), new Reader(sections.run())];
    for (let left = id === FUNCTION_NAMES ? entries.number() : 0; left > 0; left--) {
      names[entries.number()] = new TextDecoder().decode(entries.run());
    }
  }
  return names.slice(sectionOf(module, Section.imports).number());
}

/** `extras` has an entry for each part, with what that part carries besides code. */
function cut(
  module: Bytes,
  partAt: (position: number, size: number) => number,
  extras: Record<string, Chunk>[],
): Bytes[] {
  const frame = edited(module, { [Section.custom]: null, [Section.code]: [] });
  const bodies = bodiesOf(module);
  return extras.map((extra, part) => {
    const own = bodies.map((body, position) => (partAt(position, body.length) === part ? body : []));
    return partOf(own, part === 0 ? { frame, ...extra } : extra);
  });
}

export function partUi(ui: Bytes, isNeeded: IsNeeded, galleryTexts: string[]): Bytes[] {
  const gallery = new TextEncoder().encode(JSON.stringify(galleryTexts));
  return cut(ui, (position) => (isNeeded(position) ? 0 : 1), [{}, { gallery }]);
}

export function partEngine(engine: Bytes, isNeeded: IsNeeded): Bytes[] {
  const names = functionNames(engine);
  const partAt = (position: number, size: number) => {
    if (size >= SMALLEST_WITH_OWN_NAME && FEW_RUNS_NEED.test(names[position] ?? "")) return 2;
    return isNeeded(position) ? 0 : 1;
  };
  return cut(engine, partAt, [{}, {}, {}]);
}
