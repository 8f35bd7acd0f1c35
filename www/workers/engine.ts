// The worker: takes the compiled engine, then answers each request with bytes, or with a string if it crashed.

export {};

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  handle(request: Uint8Array): Uint8Array;
};

let panic: string | undefined;
Object.assign(self, {
  reportPanic(message: string) {
    panic = message;
  },
});

self.onmessage = ({ data: module }) => {
  const ready = wasm_bindgen({ module_or_path: module });
  self.onmessage = async ({ data: request }) => {
    try {
      await ready;
      const answer = wasm_bindgen.handle(request);
      self.postMessage(answer, [answer.buffer]);
    } catch (error) {
      self.postMessage(panic ?? String(error));
    }
  };
};
