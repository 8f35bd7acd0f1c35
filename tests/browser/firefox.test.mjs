// The main flows, and both forms of the site in Firefox, which Playwright can drive only in a build of its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { executable } from "./browsers.mjs";
import { root, serve } from "./server.mjs";

async function start(t) {
  const site = await serve();
  t.after(site.close);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: executable("FIREFOX", ["firefox-esr", "firefox"]),
    extraPrefsFirefox: { "network.dns.disabled": true },
    timeout: 120_000,
  });
  t.after(() => browser.close());
  return { site, browser };
}

test("Firefox shows the assert, applies the fix and reloads the link", async (t) => {
  const { site, browser } = await start(t);
  for (const url of [site.url, pathToFileURL(join(root, "target/dist/tidepool.html")).href]) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.setViewport({ width: 1440, height: 900 });
    const verdict = async (tone) => (await page.waitForSelector(`.verdict.${tone}`)).evaluate((it) => it.textContent);
    await page.goto(`${url}#example=JDK-8351889`);
    assert.match(await verdict("bad"), /Base pointers must match/);
    assert.match(await page.$eval(".stage", (stage) => stage.textContent), /AddP/);
    await page.click(".bug input:checked");
    assert.match(await verdict("good"), /Nothing fired/);
    await page.reload();
    assert.match(await verdict("good"), /Nothing fired/);
    await page.close();
  }
});

test("Firefox goes on from a first visit, whether or not the page's second part has come", async (t) => {
  const { site, browser } = await start(t);
  for (const isHeldBack of [true, false]) {
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(120_000);
    await page.setViewport({ width: 1440, height: 900 });
    await page.evaluateOnNewDocument((isHeldBack) => {
      const { fetch } = window;
      window.fetch = (name) => (isHeldBack && name === "ui_more.wasm" ? new Promise(() => {}) : fetch(name));
    }, isHeldBack);
    await page.goto(site.url);
    await page.waitForSelector(".verdict.good");
    if (!isHeldBack) await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    await page.locator("button::-p-text(Trace a real bug)").click();
    await page.waitForSelector(".verdict ::-p-text(Base pointers must match)");
    await page.close();
  }
});

test("Firefox keeps typed work across Back, pins and shares a tour, compares, and opens and closes a dump", async (t) => {
  const { site, browser } = await start(t);
  const page = await browser.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
  await page.setViewport({ width: 1280, height: 800 });
  const press = (label) => page.locator(`button::-p-text(${label})`).click();
  const shows = (selector, text) => page.waitForSelector(`${selector} ::-p-text(${text})`);
  await page.goto(`${site.url}#example=JDK-8351889`);
  await shows(".verdict", "Base pointers must match");
  await page.keyboard.press("s");
  await shows(".sides", "Fixed");

  await press("New");
  await page.locator(".cm-content").click();
  await page.keyboard.type("static int test(int x) { return x * 8; ");
  await page.waitForSelector(".verdict.good");
  await page.keyboard.type("/* last words */");
  await page.evaluate(() => history.back());
  await shows(".verdict", "Base pointers must match");
  await page.evaluate(() => history.forward());
  await shows(".cm-content", "last words");
  await page.waitForSelector(".verdict.good");

  await press("Pin step");
  await page.locator("#note").fill("A shift.");
  await press("Done");
  await (await page.$("input[type=file]")).uploadFile(join(root, "tests/reference/base-mismatch/crash.xml.gz"));
  await shows(".verdict", "Base pointers must match");
  await press("Close the dump");
  await shows(".tour", "A shift.");

  await press("Share");
  const link = await (await page.waitForSelector("input[aria-label=Link]")).evaluate((field) => field.value);
  await page.goto("about:blank");
  await page.goto(link);
  await shows(".tour", "A shift.");
  await page.waitForSelector(".verdict.good");
  await press("Open");
  await shows(".recent", "test");
});
