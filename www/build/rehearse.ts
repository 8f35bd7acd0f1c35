// Finds the functions that a first visit needs, by making one: the page and the engine run here, in an emulated browser.
//
// Nothing is kept of the visit but which functions ran. If a real browser comes to a function that this one did not, the
// page fetches its next part early, and works as before. `tests/browser/offline.test.mjs` checks that this does not happen.

import { Window } from "happy-dom";
import type { Bytes } from "../src/embedded.ts";
import type { Bindings } from "../src/ui.ts";
import { bodiesOf, codeSection, constant, edited, joined, Opcode, Reader, Section } from "../src/wasm/binary.ts";
import type { IsNeeded } from "./part.ts";

/** The address of the first function's mark. Rust's stack grows down towards it from a megabyte above. */
const MARKS = 1024;
const POLL_MS = 100;
const PATIENCE_MS = 120_000;
/** These reach the page although the user means to do nothing. */
const IDLE_EVENTS = ["pointerenter", "pointermove", "pointerleave", "scroll"];

export interface Program {
  module: Bytes;
  /** The script that defines `wasm_bindgen`. */
  bindings: string;
}

/** The module with each function setting a byte of its own as it starts. */
function withMarks(module: Bytes): Bytes {
  const marked = bodiesOf(module).map((body, position) => {
    const reader = new Reader(body);
    reader.list((locals) => [locals.number(), locals.number()]);
    const code = reader.rest();
    const mark = [...constant(MARKS + position), ...constant(1), Opcode.store8, 0, 0];
    return joined([body.subarray(0, body.length - code.length), mark, code]);
  });
  return edited(module, { [Section.code]: codeSection(marked) });
}

function start<Exports>(window: Window, { module, bindings }: Program): [Exports, IsNeeded] {
  const bound: Bindings & Exports = window.eval(`(() => { ${bindings}; return wasm_bindgen; })()`);
  const instance = new WebAssembly.Instance(new WebAssembly.Module(withMarks(module)), bound.imports());
  bound.start(instance);
  const memory = instance.exports.memory as WebAssembly.Memory;
  return [bound, (position) => new Uint8Array(memory.buffer)[MARKS + position] === 1];
}

/** An object with these members, on which any other method does nothing. */
const standIn = (members: object) => new Proxy(members, { get: (own, name) => Reflect.get(own, name) ?? (() => {}) });

/** Stands in for `www/src/main.ts`. */
function glue(window: Window, handle: (request: Bytes) => Bytes): object {
  const element = window.document.createElement("div");
  const editor = standIn({ element, text: "", open: (text: string) => Object.assign(editor, { text }) });
  // The answer comes in a later task, as a worker's does.
  const ask = (_topic: string, request: Bytes) =>
    new Promise((resolve) => setTimeout(resolve)).then(() => handle(request));
  const constructorOf = (object: object) => new Proxy(Object, { construct: () => object });
  return standIn({
    Editor: constructorOf(editor),
    Engine: constructorOf(standIn({ ask })),
    frozenLink: () => "",
    frozenFiles: () => [],
    markdown: (text: string) => text,
    showFatal(message: string) {
      throw new Error(message);
    },
  });
}

export async function rehearse(ui: Program, engine: Program): Promise<{ ui: IsNeeded; engine: IsNeeded }> {
  const window = new Window({
    url: "http://localhost/",
    settings: {
      enableJavaScriptEvaluation: true,
      suppressInsecureJavaScriptEnvironmentWarning: true,
      disableErrorCapturing: true,
    },
  });
  // Rust asks whether the global object is a Window, and the emulation would say no.
  Object.assign(window, { WebAssembly, Window: { [Symbol.hasInstance]: () => true } });
  const [{ handle }, engineNeeds] = start<{ handle(request: Bytes): Bytes }>(window, engine);
  Object.assign(window, { Glue: glue(window, handle) });
  const [, uiNeeds] = start(window, ui);

  const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (let waited = 0; !window.document.querySelector('.app[aria-busy="false"] .verdict.good'); waited += POLL_MS) {
    if (waited > PATIENCE_MS)
      throw new Error(`The first example gave no clean verdict: ${window.document.body.textContent}`);
    await pause(POLL_MS);
  }
  for (const element of window.document.querySelectorAll("body *")) {
    for (const type of IDLE_EVENTS) element.dispatchEvent(new window.PointerEvent(type, { bubbles: true }));
  }
  // The page writes its address a little after each change.
  await pause(10 * POLL_MS);
  window.dispatchEvent(new window.Event("pagehide"));
  await window.happyDOM.close();
  return { ui: uiNeeds, engine: engineNeeds };
}
