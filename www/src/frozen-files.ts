// The files of a real JVM that a saved page carries.

import { decode } from "./embedded.ts";

const PAYLOAD = '<script type="application/octet-stream"';

export function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

async function gzipped(file: File): Promise<Blob> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return file;
  return new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** The files go before the page's own, so that they are there when it starts. */
export async function withFiles(page: string, files: File[]): Promise<string> {
  const element = async (file: File) =>
    `${PAYLOAD} data-file="${encodeURIComponent(file.name)}">${await base64(await gzipped(file))}</script>\n`;
  const elements = await Promise.all(files.map(element));
  return page.replace(PAYLOAD, () => elements.join("") + PAYLOAD);
}

export const frozenFiles = () =>
  [...document.querySelectorAll<HTMLScriptElement>("script[data-file]")].map(
    ({ text, dataset }) => new File([decode(text)], decodeURIComponent(dataset.file ?? "")),
  );
