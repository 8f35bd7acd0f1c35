// What a user does in the viewer.

export const caption = (page) => page.locator(".caption").first().innerText();

/** The box of the node with this number. */
export const node = (page, number) =>
  page.locator(".canvas .node").filter({ has: page.locator(".number", { hasText: new RegExp(`^${number}$`) }) });

export const classes = async (locator) => (await locator.getAttribute("class")).split(" ");

export async function keys(page, ...names) {
  await page.evaluate(() => document.activeElement.blur());
  for (const name of names) await page.keyboard.press(name);
}

/** Returns the rows of the results. */
export async function search(page, words) {
  await keys(page, "/");
  await page.getByLabel("Search all steps").fill(words);
  return page.getByRole("group", { name: "Results" }).getByRole("button");
}

export const goTo = async (page, words) => (await search(page, words)).first().click();

/** Selects the node and returns the numbers of its inputs, as the inspector lists them. */
export async function inputsOf(page, number) {
  await goTo(page, `${number}`);
  await keys(page, "n");
  return (await page.locator(".slot .node-link").allInnerTexts()).map((name) => Number.parseInt(name, 10));
}

/** Where each node in the page stands, by its name, unless the step changed it. */
export const places = (page) =>
  page
    .locator(".canvas .node:not(.added, .changed, .removed)")
    .evaluateAll((boxes) => boxes.map((box) => [box.querySelector("text").textContent, box.getAttribute("transform")]));
