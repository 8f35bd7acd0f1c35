// The Hunt tab: sweeping seeds, explaining and losing a race, reducing; and the jtreg export.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  address,
  assertAccessible,
  open,
  press,
  save,
  scratch,
  screenshot,
  setSource,
  settled,
  source,
  tidepool,
  verdict,
} from "./harness.mjs";

const FIRES = /Base pointers must match/;

const withCores = (cores) => `Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`;

async function finish(page, button) {
  await press(page, button);
  await page.getByRole("button", { name: "Stop", exact: true }).waitFor({ state: "detached" });
}

async function sweep(page, first, last) {
  await press(page, "Hunt");
  await page.getByLabel("First seed").fill(String(first));
  await page.getByLabel("Last seed").fill(String(last));
  await finish(page, "Sweep");
}

test("a sweep finds a seed, and changing the deciding choice by hand ends the assert", async (t) => {
  const page = await open(t);
  const seed = Number(/StressSeed=(\d+)/.exec(await page.getByLabel("Flags").inputValue())[1]);
  await page.getByLabel("Flags").fill("-XX:-UseLoopPredicate");
  await settled(page);
  assert.match(await verdict(page), /Nothing fired/);
  await sweep(page, Math.max(seed - 20, 1), seed + 20);
  await press(page, `Use seed ${seed}`);
  assert.match(await verdict(page), FIRES);

  await finish(page, "Explain");
  const choice = page.locator(".choice", { hasText: /Phi \d+ ran before CastPP \d+/ }).first();
  const [, cast] = /ran before CastPP (\d+)/.exec(await choice.innerText());
  await choice.getByRole("button", { name: "Show" }).click();
  await press(page, "Worklist");
  await screenshot(page, "hunt-race");
  await assertAccessible(page);
  await press(page, `Run ${cast} CastPP next`);
  assert.match(await verdict(page), /Nothing fired/);
  await screenshot(page, "hunt-picked");

  const link = await address(page);
  assert.match(tidepool("run", link, "--trace").stdout, /pick-by-hand[\s\S]*nothing fired/);
  const reader = await open(t, { url: link });
  assert.match(await verdict(reader), /Nothing fired/);
  await press(reader, "Remove this pick");
  assert.match(await verdict(reader), FIRES);

  await choice.getByRole("button", { name: "Show" }).click();
  await page.locator(".verdict.bad").waitFor();
  await choice.getByRole("button", { name: "Swap" }).click();
  await page.locator(".verdict.good").waitFor();
});

test("a sweep finds what the command line finds, on any number of workers", async (t) => {
  const native = JSON.parse(tidepool("sweep", "--example", "JDK-8262831", "--seeds", "1..30", "--json").stdout);
  const [{ count, seeds }] = native.findings;
  for (const cores of [1, 3]) {
    const page = await open(t, { hash: "#example=JDK-8262831", init: withCores(cores) });
    await sweep(page, 1, 30);
    assert.equal(await page.getByText(/of 30 seeds fired/).innerText(), `${count} of 30 seeds fired`);
    const listed = await page.getByRole("button", { name: /^Use seed/ }).allInnerTexts();
    assert.deepEqual(listed.map(Number), seeds.slice(0, 12));
  }
});

test("a sweep says which flags matter, and a long one can be stopped", async (t) => {
  const page = await open(t, { hash: "#example=JDK-8262831" });
  await sweep(page, 1, 10);
  await finish(page, "Try flags");
  await page.getByText("No seed fires with -XX:-ReduceFieldZeroing").waitFor();
  await screenshot(page, "hunt-flags");

  await page.getByLabel("Last seed").fill("4000000000");
  await press(page, "Sweep");
  await page.getByText(/of \d\d+ seeds fired/).waitFor();
  await finish(page, "Stop");
  assert.match(await page.locator(".sweep-results").innerText(), /\d+ of [\d,]+ seeds fired/);
});

test("a reduction keeps its best result when it is stopped, and the original stays a step back", async (t) => {
  const page = await open(t);
  await page.getByLabel("Java source").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("\nclass Spare { int spare(int x) { return x * x + 1; } }");
  await settled(page);
  await press(page, "Hunt");
  await press(page, "Reduce");
  await page.locator(".reduced", { hasNotText: "Spare" }).waitFor();
  await screenshot(page, "hunt-reducing");
  await press(page, "Stop");
  await press(page, "Open the result");
  assert.match(await verdict(page), FIRES);
  assert.doesNotMatch(await source(page), /Spare|\/\//);
  await page.goBack();
  await page.getByText("// Waits up to three times").waitFor();
});

test("a reduction runs to its end, and says so when nothing fires", async (t) => {
  const page = await open(t, { hash: "#example=JDK-6910484" });
  await press(page, "Hunt");
  await finish(page, "Reduce");
  const [, before, after] = /Reduced from (\d+) to (\d+) lines/.exec(await page.locator(".hunt").innerText());
  assert.ok(Number(after) < Number(before));
  await press(page, "Open the result");
  assert.match(await verdict(page), /wrong result/);

  await press(page, "Apply the fix");
  await finish(page, "Reduce");
  assert.match(await page.locator(".hunt .notice").innerText(), /nothing fires/);
});

test("a bare method is saved as a jtreg test that javac compiles", async (t) => {
  const page = await open(t);
  await setSource(page, "static int test(int[] a) { return a[0] + 1; }");
  const download = await save(page, "Save as a jtreg test");
  const file = scratch(download.suggestedFilename());
  await download.saveAs(file);
  const text = readFileSync(file, "utf8");
  assert.match(text, /@bug 8351889[\s\S]*@summary [\s\S]*@run main\/othervm .*-XX:\+StressIGVN .*Test\n/);
  assert.doesNotMatch(text, /StressSeed/);
  assert.equal(spawnSync("javac", [file], { encoding: "utf8" }).stderr, "");
});
