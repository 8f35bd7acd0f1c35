// The site with no network, and as one file. The harness serves it from a sub-path and fails on foreign requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  open,
  press,
  profile,
  root,
  save,
  scratch,
  setSource,
  settled,
  site,
  source,
  step,
  tidepool,
  verdict,
} from "./harness.mjs";
import { adder } from "./programs.mjs";
import { serve, siteFolder } from "./server.mjs";

const MISMATCH = /Base pointers must match/;
const fileUrl = (path) => pathToFileURL(path).href;

async function visitOnce(t) {
  const host = await serve();
  t.after(host.close);
  const page = await open(t, { url: host.url, serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { host, page };
}

async function saveAndOpen(t, page, name) {
  await (await save(page, "Save as HTML")).saveAs(scratch(name));
  return open(t, { url: fileUrl(scratch(name)) });
}

test("after one visit the site works with its host gone", async (t) => {
  const { host, page } = await visitOnce(t);
  host.close();
  await page.close();
  const later = await page.context().newPage();
  await later.goto(`${host.url}?present#example=JDK-8351889`);
  await press(later, "Stop presenting");
  assert.match(await verdict(later), MISMATCH);
  await setSource(later, adder(1));
  assert.match(await verdict(later), /Nothing fired/);
  assert.equal(await source(await saveAndOpen(t, later, "offline.html")), adder(1));
});

test("the rest of the engine is fetched when it is first needed, and again if that fails", async (t) => {
  const host = await serve();
  t.after(host.close);
  const page = await open(t, { url: `${host.url}#example=JDK-8351889` });
  await setSource(page, adder(1));
  const fetches = () =>
    page.evaluate(() => performance.getEntriesByType("resource").filter((file) => file.name.endsWith(".bin")).length);
  assert.equal(await fetches(), 0);

  await page.route("**/engine_rest.bin", (route) => route.fulfill({ body: "not the engine" }), { times: 1 });
  await page.goto(`${host.url}#example=OPENJ9-19836`);
  await page.getByText(/CompileError/).waitFor();
  await page.goto(`${host.url}#example=OPENJ9-19849`);
  await page.locator(".verdict", { hasText: "Too many dependencies" }).waitFor();
  assert.equal(await fetches(), 2);
});

/** Opens the bare address on a host that sends the later parts only once `arrive` has been called. */
async function visitSlowly(t, options) {
  const page = await (await profile(t, options)).newPage();
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const asked = [];
  await page.route(/_(more|rest)\./, async (route) => {
    const kind = route.request().resourceType();
    asked.push(kind);
    // A request that blocks the page is answered at once, or the test could not go on.
    if (kind !== "xhr") await arrival;
    await route.continue().catch(() => {});
  });
  await page.goto(site.url);
  await settled(page);
  return { page, asked, arrive };
}

test("a first visit gives its verdict on the first parts alone, and then fetches the second ones", async (t) => {
  const { page, asked, arrive } = await visitSlowly(t);
  assert.match(await verdict(page), /Nothing fired/);
  await page.locator(".code-lines").hover();
  await page.getByLabel("Java source").hover();
  await page.waitForFunction(() => location.hash);
  await page.waitForTimeout(1000);
  assert.deepEqual(asked, ["fetch", "fetch"]);

  const arrived = page.waitForResponse(/ui_more/);
  arrive();
  await (await arrived).finished();
  await page.waitForTimeout(1000);
  await press(page, "Trace a real bug");
  assert.match(await verdict(page), MISMATCH);
  assert.deepEqual(asked, ["fetch", "fetch"]);
});

test("a user who is quicker than the second parts loses nothing", async (t) => {
  const { page, asked, arrive } = await visitSlowly(t);
  await page.getByRole("button", { name: "Trace a real bug" }).click();
  assert.equal(asked.filter((kind) => kind === "xhr").length, 1);
  arrive();
  await page.locator(".verdict", { hasText: MISMATCH }).waitFor();
  await page.goBack();
  await page.getByRole("region", { name: "Welcome" }).waitFor();
});

test("a page whose second part cannot be had says so", async (t) => {
  const page = await (await profile(t, { expectedFault: /ui_more/ })).newPage();
  await page.route(/ui_more/, (route) => route.fulfill({ status: 404 }));
  await page.goto(site.url);
  await settled(page);
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByText("The rest of Tidepool could not be loaded").waitFor();
});

test("a new release replaces the old one whole, and the page offers it", async (t) => {
  const { host, page } = await visitOnce(t);
  const built = (name) => readFileSync(join(siteFolder, name), "utf8");
  const [old] = await page.evaluate(() => caches.keys());
  host.overrides.set("offline.js", built("offline.js").replace(old.split(" ").at(-1), "next"));
  host.overrides.set("app.css", `${built("app.css")}:root{--release:next}`);
  await setSource(page, adder(4));

  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await page.getByText("A newer Tidepool is ready").waitFor();
  await page.reload();
  await settled(page);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--release")), "next");
  assert.deepEqual(await page.evaluate(() => caches.keys()), [`tidepool ${host.url} next`]);
  assert.equal(await source(page), adder(4));
});

test("the single file works from file://, with links, Back and reload", async (t) => {
  const page = await open(t, { url: `${fileUrl(join(root, "target/dist/tidepool.html"))}#example=JDK-8351889` });
  assert.match(await verdict(page), MISMATCH);
  await press(page, "New");
  await setSource(page, adder(2));
  await page.reload();
  await settled(page);
  assert.equal(await source(page), adder(2));
  await page.goBack();
  await page.locator(".verdict", { hasText: MISMATCH }).waitFor();
});

test("a saved page opens at its step and tour, and can be saved again", async (t) => {
  const page = await open(t);
  await press(page, /^Take the tour/);
  await press(page, "Next");
  const again = await saveAndOpen(t, await saveAndOpen(t, page, "saved.html"), "saved-again.html");
  assert.equal(await step(again), await step(page));
  assert.equal(await again.locator(".tour-note").innerText(), await page.locator(".tour-note").innerText());
});

test("the command line exports a page that stands alone", async (t) => {
  const file = scratch("exported.html");
  const { stderr } = tidepool(
    "export",
    "--example",
    "JDK-8351889",
    "--fix",
    "JDK-8351889",
    "--html",
    file,
    "--site",
    siteFolder,
  );
  assert.equal(readFileSync(file, "utf8").slice(0, 15).toLowerCase(), "<!doctype html>", stderr);
  assert.match(await verdict(await open(t, { url: fileUrl(file) })), /Nothing fired/);
});

test("the Content-Security-Policy of both forms stops a script that is not the site's", async (t) => {
  const host = await serve();
  t.after(host.close);
  for (const url of [host.url, fileUrl(join(root, "target/dist/tidepool.html"))]) {
    const page = await open(t, { url, expectedFault: /Content Security Policy/ });
    const ran = await page.evaluate(() => {
      document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
      return window.ran;
    });
    assert.equal(ran, undefined);
  }
});
