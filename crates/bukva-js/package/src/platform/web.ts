// What differs in browsers and their workers: the module is fetched, and there are no files.

import type { CodeUnits } from "../strings.js";

/** A browser can only fetch, which takes an `await`. */
export function loadNow(): void {}

export function load(url?: string | URL): Promise<Response> {
  // Bundlers look for this very expression, and copy the file.
  return fetch(url ?? new URL("../bukva.wasm", import.meta.url));
}

export function readFile(): never {
  throw new TypeError("only Node can read a file by its path; pass its bytes to detect()");
}

export const readFileSync = readFile;

/** In Chromium, TextDecoder makes a string from UTF-8 three times as fast as from UTF-16. */
export const codeUnits: CodeUnits | undefined = undefined;
