// The site's size, its cold load, and the time and memory from an edit to the drawn result.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { launchChromium, privateMegabytes } from "../tests/browser/browsers.mjs";
import { address } from "../tests/browser/page.mjs";
import { root, serve, siteFolder } from "../tests/browser/server.mjs";

const LOADS = 7;
const EDITS = 21;

/** The link has no seed, so the page searches for one that brings its finding back. */
const baseMismatch = {
  reproducer: {
    source: readFileSync(join(root, "tests/reference/base-mismatch/BaseMismatch.java"), "utf8"),
    flags: ["-XX:-UseLoopPredicate"],
    bugs: ["JDK-8351889"],
  },
  seen: { finding: { title: "Base pointers must match", function: "Compile::final_graph_reshaping_main_switch" } },
};
const example = (name, target) => [name, `#example=${name}`, target];
const CASES = [
  ["BaseMismatch", `#v1.${deflateSync(JSON.stringify(baseMismatch)).toString("base64url")}`, 150],
  example("JDK-8351889", 100),
  example("OPENJ9-19836", 50),
  example("OPENJ9-19849", 50),
];

function report(what, values, unit, target) {
  const sorted = values.toSorted((a, b) => a - b).map(Math.round);
  const median = sorted[sorted.length >> 1];
  const range = sorted.length > 1 ? ` (median of ${sorted.length}, ${sorted[0]} to ${sorted.at(-1)})` : "";
  console.log(`${what}: ${median} ${unit}${range}; ${median <= target ? "within" : "OVER"} the target of ${target}`);
}

/** Runs in the page. `drawn()` gives the time after the first frame that follows the next first result. */
function installStopwatch() {
  window.drawn = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('.app[data-waiting="false"]')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, attributeFilter: ["data-waiting"] });
    });
  window.loaded = drawn();
  addEventListener("keydown", (event) => (window.edited = drawn().then((end) => end - event.timeStamp)), true);
}

async function inFreshBrowser(url, measure) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(installStopwatch);
  // So that the browser's own start is over before the page's begins.
  await page.waitForTimeout(1000);
  await page.goto(url);
  await page.locator(url.includes("#") ? ".verdict.bad" : ".verdict.good").waitFor({ timeout: 120_000 });
  const result = await measure(page, browser);
  await browser.close();
  return result;
}

/** Each key changes the text, so each run starts again from the front end and the warm-up. */
async function timeEdits(page) {
  await page.getByLabel("Java source").focus();
  await page.keyboard.press("ControlOrMeta+Home");
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.waitForTimeout(400);
    await page.keyboard.press("Enter");
    times.push(await page.evaluate(() => window.edited));
  }
  return times;
}

const gzipped = readdirSync(siteFolder).map((name) => [name, gzipSync(readFileSync(join(siteFolder, name))).length]);
console.log(gzipped.map(([name, size]) => `${name} ${Math.round(size / 1000)}`).join(", "));

const site = await serve();

async function kilobytesBeforeVerdict(url) {
  const fetched = await inFreshBrowser(url, (page) =>
    page.evaluate(async () => {
      const verdict = await window.loaded;
      return performance.getEntriesByType("resource").flatMap((file) => (file.startTime < verdict ? [file.name] : []));
    }),
  );
  const first = gzipped.filter(([name]) => name === "index.html" || fetched.includes(site.url + name));
  return first.reduce((sum, [, size]) => sum + size, 0) / 1000;
}

report("Fetched before the first verdict", [await kilobytesBeforeVerdict(site.url)], "kB", 1200);
const ofLink = await kilobytesBeforeVerdict(`${site.url}#example=JDK-8351889`);
report("The same, if the first visit is by a link", [ofLink], "kB", 1200);

const loads = [];
while (loads.length < LOADS) loads.push(await inFreshBrowser(site.url, (page) => page.evaluate(() => window.loaded)));
report("Cold load to the first example, drawn", loads, "ms", 1000);

for (const [name, hash, target] of CASES) {
  const firing = await inFreshBrowser(site.url + hash, address);
  await inFreshBrowser(firing, async (page, browser) => {
    report(`${name}, key press to drawn result`, await timeEdits(page), "ms", target);
    if (process.platform === "linux")
      report(`${name}, memory after that`, [await privateMegabytes(browser)], "MB", 100);
  });
}
const methods = Array.from({ length: 200 }, (_, id) => `m${id}`);
const many = `class Many {
${methods.map((name, id) => `static int ${name}(int[] a) { int s = 0; for (int v : a) s += v * ${id}; return s; }`).join("\n")}
public static void main(String[] x) { int[] a = new int[20]; for (int i = 0; i < 3000; i++) { ${methods.map((name) => `${name}(a);`).join(" ")} } } }`;
await inFreshBrowser(site.url, async (page, browser) => {
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "Many.java", mimeType: "text/plain", buffer: Buffer.from(many) });
  await page.getByRole("button", { name: /^Compilation \d+ of 2\d\d/ }).waitFor({ timeout: 120_000 });
  if (process.platform === "linux")
    report("A run of 200 compilations, memory", [await privateMegabytes(browser)], "MB", 300);
});

await inFreshBrowser(site.url, async (page) => {
  await page.locator("input[type=file]").setInputFiles(join(root, "tests/reference/programs/Wide.java"));
  await page.getByText(/^Wide::test: /).waitFor();
  await page.locator('.app[aria-busy="false"]').waitFor();
  const times = await page.evaluate(async () => {
    const [slider, times] = [document.querySelector(".scrubber input"), []];
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (let share = 1; share < 40; share++) {
      slider.value = String(Math.floor((slider.max * share) / 40));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await frame();
      const start = performance.now();
      document.querySelector('[aria-label="Next step"]').click();
      await frame();
      times.push(performance.now() - start);
    }
    return times;
  });
  report("Wide.java, a step in the code view", times, "ms", 50);
});
site.close();
