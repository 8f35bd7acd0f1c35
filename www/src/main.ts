// Starts the page. What this module exports, Rust calls as `Glue.NAME`.

import { isFirstVisit, isSingleFile } from "./assets.ts";
import { engineCode, firstAnswer, prefetchEngine } from "./engine.ts";
import { showFatal } from "./fatal.ts";
import { finishUi, startUi } from "./ui.ts";

export { frozenLink, singleFile } from "./assets.ts";
export { Editor } from "./editor.ts";
export { cores, Engine } from "./engine.ts";
export { showFatal } from "./fatal.ts";
export { copyText, download, svgToPng } from "./files.ts";
export { frozenFiles } from "./frozen-files.ts";
export { markdown } from "./markdown.ts";
export { galleryTexts } from "./ui.ts";

export const wasReloaded = () =>
  performance.getEntriesByType("navigation").some((entry) => (entry as PerformanceNavigationTiming).type === "reload");

export function keepStorage(): void {
  void navigator.storage?.persist?.().catch(() => false);
}

/** The time that a frame may take to reach the screen. */
const PAINTING_MS = 50;
/** Storing the site would compete with the first compilation. */
const FIRST_RUN_MS = 1000;

const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Once the first verdict is on screen, a first visit fetches what an edit or a click will need. */
async function fetchMore(): Promise<unknown> {
  await firstAnswer;
  await new Promise(requestAnimationFrame);
  await pause(PAINTING_MS);
  // What fails here is tried again when it is needed.
  return Promise.allSettled([finishUi(), prefetchEngine()]);
}

const isLoaded = isFirstVisit ? fetchMore() : pause(FIRST_RUN_MS);

/** Keeps the site for use with no network, and says when a newer release has taken its place. */
export async function keepOffline(onUpdate: () => void): Promise<void> {
  if (isSingleFile) return;
  try {
    const { serviceWorker } = navigator;
    let previous = serviceWorker.controller;
    serviceWorker.addEventListener("controllerchange", () => {
      if (previous) onUpdate();
      previous = serviceWorker.controller;
    });
    await isLoaded;
    await serviceWorker.register("offline.js");
  } catch {
    // Plain http, blocked storage and sandboxed frames have no service workers. The page works without one.
  }
}

Promise.all([startUi(), engineCode]).then(
  () => document.getElementById("splash")?.remove(),
  (error) =>
    showFatal(
      location.protocol === "file:" && !isSingleFile
        ? "This form of Tidepool needs a web server. To open it from a disk, use the single file, tidepool.html."
        : `Tidepool could not start: ${error}. Check the connection and reload the page.`,
    ),
);
