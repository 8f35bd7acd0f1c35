// The drawer under the editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bugSwitch, open, openFile, press, settled, verdict } from "./harness.mjs";
import { adder, javaFile, SUM } from "./programs.mjs";

const drawer = (page) => page.locator(".drawer-body").innerText();

async function choose(page, label, index) {
  await page.getByLabel(label, { exact: true }).selectOption({ index });
  await settled(page);
}

async function openSum(t) {
  const page = await open(t);
  await openFile(page, javaFile(SUM));
  return page;
}

test("the method and the compiler can be chosen", async (t) => {
  const page = await openSum(t);
  const methods = await page.getByLabel("Method").locator("option").allInnerTexts();
  await choose(
    page,
    "Method",
    methods.findIndex((method) => method.startsWith("Sum::twice")),
  );
  assert.match(await verdict(page), /Sum::twice compiled/);

  await choose(page, "Compiler", 1);
  assert.match(await verdict(page), /Sum::twice compiled/);
  assert.match(await page.locator(".status-line").innerText(), /model of OpenJ9/);
  assert.equal(await (await bugSwitch(page, "OPENJ9")).count(), 2);
});

test("a jtreg header offers its runs and its bug, and flags with no effect are named", async (t) => {
  const page = await open(t);
  const header = `/* @test
 * @bug 8351889
 * @run main/othervm -Xcomp T
 * @run main/othervm -XX:+UseZGC T
 */`;
  await openFile(page, javaFile(`${header}\nclass T { ${adder(1)} public static void main(String[] a) { test(1); } }`));
  assert.doesNotMatch((await page.locator(".notice").allInnerTexts()).join(), /UseZGC/);
  await choose(page, "@run", 1);
  assert.match((await page.locator(".notice").allInnerTexts()).join(), /UseZGC/);

  await press(page, "Switch on JDK-8351889");
  assert.ok(await page.getByRole("switch", { name: /JDK-8351889/ }).isChecked());
});

test("the profile, the bytecode and the logs show", async (t) => {
  const page = await openSum(t);
  assert.ok((await page.locator('.cm-profile [title*="Branch at bci"]').count()) > 0);
  assert.ok((await page.locator('.cm-profile [title*="when the compilation on screen began"]').count()) > 0);
  assert.ok(await page.getByText("the profile as the compiler saw it, not the whole run").isVisible());

  await press(page, "Bytecode");
  await page.locator(".cm-line").nth(4).click();
  await page.locator(".at-caret", { hasText: "iaload" }).waitFor();

  await press(page, "Log");
  assert.match(await drawer(page), /warming up 42/);
  await press(page, "Add -XX:+TraceLoopOpts");
  assert.match(await drawer(page), /Counted\s+Loop: N\d+/);
});

test("typed arguments run in the graph and in the interpreter", async (t) => {
  const page = await openSum(t);
  await press(page, "Evaluate");
  await page.getByLabel("Sum::test(int[])").fill("{10, 20, 12}");
  await press(page, "Run it");
  assert.match(
    await page.locator(".evaluation").innerText(),
    /This graph\s+returned 42[\s\S]*Interpreter\s+returned 42/,
  );

  await page.getByLabel("Sum::test(int[])").fill("true");
  await press(page, "Run it");
  await page.locator(".problem").waitFor();
});

test("a graph edit is listed, and removing it ends the bad graph", async (t) => {
  const page = await open(t, { hash: "#example=JDK-8286800" });
  assert.match(await verdict(page), /must always find an LCA/);
  while (await page.locator(".edits").count()) {
    await page.getByLabel("Remove this edit").first().click();
    await settled(page);
  }
  assert.match(await verdict(page), /Nothing fired/);
});

test("the page names the model's version and lists its rules", async (t) => {
  const page = await open(t);
  await press(page, "Its limits and rules");
  await page.getByText(/matching, register allocation and most of macro expansion/).waitFor();
  await page.getByLabel("Filter the rules").fill("phi-through-addp");
  assert.match(await page.locator(".rules tbody").innerText(), /PhiNode::Ideal/);
});

test("when a bug is on and nothing fires, one click finds a seed that does", async (t) => {
  const page = await open(t);
  await page.getByLabel("Flags").fill("-XX:-UseLoopPredicate");
  await press(page, "Search for a seed that fires");
  await page.locator(".verdict.bad").waitFor();
  assert.match(await page.getByLabel("Flags").inputValue(), /StressSeed=\d+$/);
});
