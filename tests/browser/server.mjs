// A static host for the built site, under a sub-path and with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const siteFolder = join(root, "dist");

const PATH = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** `overrides` maps a file's name to the content to serve in its place. */
export async function serve() {
  const overrides = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(PATH.length) || "index.html";
    const read = () => overrides.get(name) ?? readFile(join(siteFolder, name)).catch(() => undefined);
    const body = pathname.startsWith(PATH) ? await read() : undefined;
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, overrides, close };
}
