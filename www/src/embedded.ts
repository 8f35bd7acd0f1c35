// Reads the files that the single file carries.

export type Bytes = Uint8Array<ArrayBuffer>;

export function embedded(name: string): Bytes | undefined {
  const element = document.getElementById(name);
  return element instanceof HTMLScriptElement ? decode(element.text) : undefined;
}

export const decode = (base64: string) => lowBytes(atob(base64));

export function lowBytes(binary: string): Bytes {
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export const embeddedText = (name: string) => new TextDecoder().decode(embedded(name));
