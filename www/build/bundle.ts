// The last step of `cargo xtask build`: adds scripts, styles, the single file's template and the service worker to the site.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync, transformSync } from "esbuild";
import { fillTemplate, LINK, TEMPLATE } from "../src/template.ts";
import { ENGINE_PARTS, UI_PARTS } from "../src/wasm/parts.ts";
import { partEngine, partUi } from "./part.ts";
import { type Program, rehearse } from "./rehearse.ts";

const site = "target/staging";
const read = (name: string) => readFileSync(join(site, name));
const write = (name: string, data: string | Uint8Array) => writeFileSync(join(site, name), data);
const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("base64");

function bundle(entry: string, options: BuildOptions = {}): string {
  const { outputFiles } = buildSync({ entryPoints: [entry], bundle: true, minify: true, ...options, write: false });
  return outputFiles.map((file) => file.text).join("");
}

/** What wasm-bindgen made, taken out of the site: the bindings become part of a larger script, and the module is parted. */
function takeProgram(name: string): Program {
  const [script, module] = [`${name}.js`, `${name}_bg.wasm`].map((file) => {
    const content = read(file);
    rmSync(join(site, file));
    return content;
  });
  // The page instantiates its module by itself, for which it needs two functions that the bindings keep private.
  const publicNames = "{ initSync }";
  if (!script?.includes(publicNames)) throw new Error(`${name}.js no longer has \`${publicNames}\``);
  const opened = script.toString().replace(publicNames, "{ imports: __wbg_get_imports, start: __wbg_finalize_init }");
  return { bindings: transformSync(opened, { minify: true }).code, module: new Uint8Array(module ?? []) };
}

/** The name, the tour and the source of one entry after another. */
function galleryTexts(): string[] {
  const folder = "www/gallery";
  const tours = readdirSync(folder).filter((file) => file.endsWith(".md"));
  const names = tours.sort().map((file) => file.slice(0, -".md".length));
  return names.flatMap((name) => [
    name,
    ...["md", "java"].map((ending) => readFileSync(join(folder, `${name}.${ending}`), "utf8")),
  ]);
}

function writeParts(names: readonly string[], parts: Uint8Array[]): void {
  for (const [at, name] of names.entries()) write(name, parts[at] ?? "");
}

/** `index.html` with a place for each file's base64 where it had the file's address. */
function singleFileTemplate(): string {
  const loader = bundle("www/src/unpack.ts");
  const names = [LINK, TEMPLATE, "app.css", "app.js", "worker.js", ...UI_PARTS, ...ENGINE_PARTS];
  const files = names.map((name) => `<script type="application/octet-stream" id="${name}">{{${name}}}</script>\n`);
  return read("index.html")
    .toString()
    .replace("script-src 'self'", `script-src 'sha256-${sha256(loader)}' 'sha256-${sha256(read("app.js"))}'`)
    .replace("connect-src 'self'; ", "")
    .replaceAll("'self' ", "")
    .replace(/<(link|script) [^>]*"app\.(css|js)".*?>(<\/script>)?\n?/g, "")
    .replace("</body>", () => `${files.join("")}<script>${loader}</script>\n</body>`);
}

function serviceWorker(): string {
  const files = readdirSync(site).sort();
  const version = sha256(Buffer.concat(files.map(read)));
  return bundle("www/workers/offline.ts", {
    define: { FILES: JSON.stringify(files), VERSION: JSON.stringify(version) },
  });
}

const [ui, engine] = [takeProgram("ui"), takeProgram("engine")];
// A build for work on the page is not worth a rehearsal, and is too large for a browser to compile while it waits.
const needs =
  process.env.SITE_PROFILE === "site-dev" ? { ui: () => true, engine: () => true } : await rehearse(ui, engine);
writeParts(UI_PARTS, partUi(ui.module, needs.ui, galleryTexts()));
writeParts(ENGINE_PARTS, partEngine(engine.module, needs.engine));
write("app.css", bundle("www/styles/index.css"));
write("app.js", ui.bindings + bundle("www/src/main.ts", { globalName: "Glue" }));
write("worker.js", engine.bindings + bundle("www/workers/engine.ts"));
write(TEMPLATE, singleFileTemplate());
write("offline.js", serviceWorker());

const singleFile = await fillTemplate(read(TEMPLATE).toString(), (name) =>
  name === LINK ? "" : read(name).toString("base64"),
);
mkdirSync("target/dist", { recursive: true });
writeFileSync("target/dist/tidepool.html", singleFile);
