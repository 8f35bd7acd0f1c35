// The single file is made from a template in which `{{NAME}}` stands for the base64 of the site's file NAME.

export const TEMPLATE = "single-file.txt";
/** The one name that is no file: the fragment of the link that the single file opens with. */
export const LINK = "link";

export async function fillTemplate(
  template: string,
  base64Of: (name: string) => string | Promise<string>,
): Promise<string> {
  const parts = template.split(/(?<=>)\{\{([\w.-]+)\}\}(?=<)/);
  const filled = await Promise.all(parts.map((part, index) => (index % 2 ? base64Of(part) : part)));
  return filled.join("");
}
