// Finds and starts the system's browsers.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function executable(variable, names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  if (!found) throw new Error(`Install ${names[0]}, or set ${variable} to the path of its executable.`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: executable("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });

/** What the page's process, which also runs its workers, holds and shares with no other. Linux only. */
export async function privateMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const [busiest] = processInfo.filter(({ type }) => type === "renderer").sort((a, b) => b.cpuTime - a.cpuTime);
  return Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${busiest.id}/status`, "utf8"))[1]) / 1000;
}
