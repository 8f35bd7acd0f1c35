// The site's files, whether they stand beside the page or inside it.

import { type Bytes, embedded, embeddedText } from "./embedded.ts";
import { base64, withFiles } from "./frozen-files.ts";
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

/** The whole playground as one HTML file that opens at `link`, with the files that the link needs. */
export async function singleFile(link: string, files: File[]): Promise<string> {
  const template = new TextDecoder().decode(await asset(TEMPLATE));
  const fill = async (name: string) => (name === LINK ? btoa(link) : base64(new Blob([await asset(name)])));
  return withFiles(await fillTemplate(template, fill), files);
}
