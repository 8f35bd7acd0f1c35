import { micromark } from "micromark";

/** HTML for a note by anyone: raw HTML stays text, images become links, and links keep only safe protocols. */
export function markdown(text: string): string {
  const html = micromark(text, { extensions: [{ disable: { null: ["htmlFlow", "htmlText", "labelStartImage"] } }] });
  return html.replace(/<a href="(?!#)/g, '<a target="_blank" rel="noreferrer" href="');
}
