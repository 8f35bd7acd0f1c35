// The page's end of a worker that runs the engine.

import { asset, isFirstVisit } from "./assets.ts";
import type { Bytes } from "./embedded.ts";
import { assemble, compile, ENGINE_PARTS, release } from "./wasm/parts.ts";

/** How long outdated work may go on. Letting it finish keeps the worker's cached warm-up; a restart does not. */
const GRACE_MS = 200;

/** The engine as far as its first few parts make it. Each function of a later part is a stub that traps. */
interface Build {
  module: WebAssembly.Module;
  parts: number;
}

/** With this many parts, the engine does all that a run on C2 asks of it. */
const USUAL_PARTS = 2;

const downloads: Bytes[] = [];
/** Each new worker gets the fullest build that there is. */
let fullest: Build | undefined;
let loading: Promise<unknown> = Promise.resolve();

/** Gives a build of at least this many parts. A part that fails to load is fetched again by the next call. */
function load(parts: number): Promise<Build> {
  const loaded = loading.then(async () => {
    if (fullest && fullest.parts >= parts) return fullest;
    const fetched = await Promise.all(ENGINE_PARTS.slice(downloads.length, parts).map(asset));
    fullest = { module: await compile(assemble([...downloads, ...fetched])), parts };
    downloads.push(...fetched);
    if (parts === ENGINE_PARTS.length) downloads.forEach(release);
    return fullest;
  });
  loading = loaded.catch(() => {});
  return loaded;
}

export const prefetchEngine = () => load(USUAL_PARTS);

/** One download and one compilation serve every worker, and a restart needs no network. */
export const engineCode = Promise.all([
  asset("worker.js").then((script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }))),
  load(isFirstVisit ? 1 : USUAL_PARTS),
]);

let onAnswer = () => {};
/** Is kept when a worker has first answered a request, or has crashed on it. */
export const firstAnswer = new Promise<void>((resolve) => {
  onAnswer = resolve;
});

/** The first worker starts while the page is still being built. */
const early = [spawn()];

export const cores = () => navigator.hardwareConcurrency;

interface Job {
  topic: string;
  request: Bytes;
  files: Blob[];
  isOutdated?: boolean;
  onProgress?: (share: number) => void;
  resolve(answer: Bytes | undefined): void;
  reject(crash: string): void;
}

export class Engine {
  #worker?: ReturnType<typeof spawn>;
  #running?: Job;
  #waiting: Job[] = [];

  /** Jobs run in order. One that is cancelled, or outdated by a newer one on its topic, gives `undefined`. */
  ask(topic: string, request: Bytes, files: Blob[] = [], onProgress?: Job["onProgress"]): Promise<Bytes | undefined> {
    this.cancel(topic);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ topic, request, files, onProgress, resolve, reject });
      this.#next();
    });
  }

  cancel(topic: string): void {
    for (const job of this.#waiting) if (job.topic === topic) job.resolve(undefined);
    this.#waiting = this.#waiting.filter((job) => job.topic !== topic);
    const outdated = this.#running;
    if (outdated?.topic !== topic) return;
    outdated.isOutdated = true;
    outdated.resolve(undefined);
    setTimeout(() => this.#running === outdated && this.#restart(), GRACE_MS);
  }

  /** Ends every job and gives the worker's memory back. */
  stop(): void {
    for (const job of [this.#running, ...this.#waiting.splice(0)]) job?.resolve(undefined);
    this.#restart();
  }

  #restart(): void {
    this.#worker?.then(({ worker }) => worker.terminate());
    this.#worker = undefined;
    this.#running = undefined;
    this.#next();
  }

  async #next(): Promise<void> {
    if (this.#running) return;
    const job = this.#waiting.shift();
    if (!job) return;
    this.#running = job;
    this.#worker ??= early.pop() ?? spawn();
    const { worker, parts } = await this.#worker;
    const retry = () => {
      if (this.#running !== job) return;
      if (!job.isOutdated) this.#waiting.unshift(job);
      this.#restart();
    };
    const settle = (answer: Bytes | string | number | null): unknown => {
      if (this.#running !== job) return;
      if (answer === null) return load(parts + 1).then(retry, (error) => settle(String(error)));
      if (typeof answer === "number") return job.onProgress?.(answer);
      onAnswer();
      if (typeof answer === "string") {
        job.reject(answer);
        return this.#restart();
      }
      job.resolve(answer);
      this.#running = undefined;
      this.#next();
    };
    worker.onmessage = (event) => settle(event.data);
    worker.onerror = (event) => settle(event.message || "the worker could not start");
    worker.postMessage({ request: job.request, files: job.files });
  }
}

async function spawn(): Promise<{ worker: Worker; parts: number }> {
  const [script, first] = await engineCode;
  const { module, parts } = fullest ?? first;
  const worker = new Worker(script);
  worker.postMessage({ module, isWhole: parts === ENGINE_PARTS.length });
  return { worker, parts };
}
