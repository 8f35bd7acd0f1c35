// A smoke test of both forms of the site in Firefox, which Playwright can drive only in a build of its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { executable } from "./browsers.mjs";
import { root, serve } from "./server.mjs";

test("Firefox shows the assert, applies the fix and reloads the link", async (t) => {
  const site = await serve();
  t.after(site.close);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: executable("FIREFOX", ["firefox-esr", "firefox"]),
    extraPrefsFirefox: { "network.dns.disabled": true },
    timeout: 120_000,
  });
  t.after(() => browser.close());

  for (const url of [site.url, pathToFileURL(join(root, "target/dist/tidepool.html")).href]) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.setViewport({ width: 1440, height: 900 });
    const verdict = async (tone) => (await page.waitForSelector(`.verdict.${tone}`)).evaluate((it) => it.textContent);
    await page.goto(url);
    assert.match(await verdict("bad"), /Base pointers must match/);
    assert.match(await page.$eval(".stage", (stage) => stage.textContent), /AddP/);
    await page.click(".bug input:checked");
    assert.match(await verdict("good"), /Nothing fired/);
    await page.reload();
    assert.match(await verdict("good"), /Nothing fired/);
    await page.close();
  }
});
