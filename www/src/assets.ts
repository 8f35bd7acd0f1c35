// The site's files, whether they stand beside the page or inside it.

import { type Bytes, embedded, embeddedText } from "./embedded.ts";
import { fillTemplate, LINK, TEMPLATE } from "./template.ts";

export const isSingleFile = document.getElementById(TEMPLATE) !== null;

export async function asset(name: string): Promise<Bytes> {
  return embedded(name) ?? new Uint8Array(await (await download(name)).arrayBuffer());
}

async function download(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status})`);
  return response;
}

/** The fragment that a saved page was frozen with, or nothing. */
export const frozenLink = () => embeddedText(LINK);

function base64(bytes: Bytes): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([bytes]));
  });
}

/** The whole playground as one HTML file that opens at `link`. */
export async function singleFile(link: string): Promise<string> {
  const template = new TextDecoder().decode(await asset(TEMPLATE));
  return fillTemplate(template, async (name) => (name === LINK ? btoa(link) : base64(await asset(name))));
}
