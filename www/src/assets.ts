// The site's files, whether they stand beside the page or inside it.

import { type Bytes, embedded, embeddedText, lowBytes } from "./embedded.ts";
import { base64, withFiles } from "./frozen-files.ts";
import { fillTemplate, LINK, TEMPLATE } from "./template.ts";

export const isSingleFile = document.getElementById(TEMPLATE) !== null;

/**
 * Whether the page opens on the first example, with its files still to be downloaded. It then fetches only what that
 * example needs before it shows the verdict.
 */
export const isFirstVisit = !isSingleFile && !location.hash && !isStored();

function isStored(): boolean {
  try {
    return navigator.serviceWorker.controller !== null;
  } catch {
    // Plain http and sandboxed frames have no service workers.
    return false;
  }
}

export async function asset(name: string): Promise<Bytes> {
  return embedded(name) ?? new Uint8Array(await (await download(name)).arrayBuffer());
}

/** Blocks the page until the file has come. */
export function assetNow(name: string): Bytes {
  const request = new XMLHttpRequest();
  request.open("GET", name, false);
  // A request that blocks can only give text. In this character set, the low byte of each character is the file's.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw new Error(`${name} could not be loaded (HTTP ${request.status})`);
  return lowBytes(request.responseText);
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
