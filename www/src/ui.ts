// Loads and starts the page's own WebAssembly. A first visit starts on the first part, and fetches the second afterwards.

import { asset, assetNow, isFirstVisit } from "./assets.ts";
import type { Bytes } from "./embedded.ts";
import { showFatal } from "./fatal.ts";
import { Handover, heirImports } from "./wasm/handover.ts";
import { assemble, compile, contentOf, release, UI_PARTS } from "./wasm/parts.ts";

/** The bindings that wasm-bindgen made, with the two functions that `www/build/bundle.ts` brings out. */
export interface Bindings {
  imports(): WebAssembly.Imports;
  /** Runs Rust's `main`. */
  start(instance: WebAssembly.Instance): void;
}

declare const wasm_bindgen: Bindings;

const [FIRST, SECOND] = UI_PARTS;

/** Set for as long as the page runs on its first part alone. */
let unfinished: { handover: Handover; imports: WebAssembly.Imports } | undefined;
let gallery: string[] = [];

function readGallery(second: Bytes): void {
  gallery = JSON.parse(new TextDecoder().decode(contentOf(second, "gallery")));
}

export async function startUi(): Promise<void> {
  wasm_bindgen.start(await (isFirstVisit ? instantiateFirstPart() : instantiateWhole()));
}

async function instantiateWhole(): Promise<WebAssembly.Instance> {
  const parts = await Promise.all([asset(FIRST), asset(SECOND)]);
  readGallery(parts[1]);
  const whole = assemble(parts);
  parts.forEach(release);
  return WebAssembly.instantiate(await compile(whole), wasm_bindgen.imports());
}

async function instantiateFirstPart(): Promise<WebAssembly.Instance> {
  const handover = new Handover(await asset(FIRST));
  const starter = await WebAssembly.instantiate(await compile(handover.starter()), wasm_bindgen.imports());
  handover.onStub(starter.exports, finishNow);
  unfinished = { handover, imports: heirImports(wasm_bindgen.imports(), starter.exports) };
  return starter;
}

/** Loads the second part in the background. */
export async function finishUi(): Promise<void> {
  const second = unfinished && (await asset(SECOND));
  // The user may have needed the second part in the meantime.
  if (!second || !unfinished) return;
  const { handover, imports } = unfinished;
  readGallery(second);
  await WebAssembly.instantiate(await compile(handover.heir(second)), imports);
  unfinished = undefined;
}

/** For a user who is quicker than the download. Rust is in the middle of a call, so the page has to wait. */
function finishNow(): void {
  if (!unfinished) return;
  try {
    const second = assetNow(SECOND);
    readGallery(second);
    new WebAssembly.Instance(new WebAssembly.Module(unfinished.handover.heir(second)), unfinished.imports);
    unfinished = undefined;
  } catch (error) {
    showFatal(`The rest of Tidepool could not be loaded: ${error}. Check the connection and reload the page.`);
    throw error;
  }
}

/** The name, the tour and the source of one entry after another. */
export function galleryTexts(): string[] {
  finishNow();
  return gallery;
}
