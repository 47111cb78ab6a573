// How Rust hands text over. Each view is of WebAssembly's memory, and is good only during the call.

import { codeUnits } from "#platform";

export { codeUnits };

/** Makes strings from their code units, on a platform that has a quick way to. */
export interface CodeUnits {
  fromLatin1(units: Uint8Array): string;
  fromUtf16(units: Uint16Array): string;
}

export function prefersCodeUnits(): boolean {
  return codeUnits !== undefined;
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export function fromUtf8(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

export function withText(text: string, fields: object): object {
  return { text, ...fields };
}
