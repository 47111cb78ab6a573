// How text crosses to and from Rust. Each view is of WebAssembly's memory, and is good only during the call.

import { codeUnits } from "#platform";
import type { Candidate } from "./results.js";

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

const encoder = new TextEncoder();

export function writeUtf8(text: string, room: Uint8Array): number {
  return encoder.encodeInto(text, room).written;
}

export function withText(text: string, fields: object): object {
  return { text, ...fields };
}

const constants = new Map<number, string>();

/** A string of under 64 bytes that stays at its address, and so is decoded only once. */
function constant(bytes: Uint8Array): string {
  const key = bytes.byteOffset * 64 + bytes.length;
  return constants.get(key) ?? constants.set(key, fromUtf8(bytes)).get(key)!;
}

export function addCandidate(
  list: Candidate[],
  encoding: Uint8Array,
  confidence: number,
  language: Uint8Array,
): void {
  list.push({ encoding: constant(encoding), confidence, language: constant(language) || null });
}
