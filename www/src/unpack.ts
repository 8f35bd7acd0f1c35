// Starts the single file. Its Content-Security-Policy names the hash of the script that is added here.

import { embeddedText } from "./embedded.ts";

const unpack = (tag: string, name: string) =>
  document.head.append(Object.assign(document.createElement(tag), { textContent: embeddedText(name) }));

unpack("style", "app.css");
unpack("script", "app.js");
