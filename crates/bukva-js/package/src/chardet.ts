/**
 * Stands in for the `chardet` package. That and `jschardet` both have a `detect`, with different
 * results, so the stand-in for the second is this module's `jschardet`, and `bukva/jschardet`.
 * @module
 */

import { readFile, readFileSync } from "#platform";
import { engine } from "./engine.js";
import jschardet, { detectAll } from "./jschardet.js";
import { type Bytes, checkBytes, checkOptions } from "./options.js";
import type { Candidate } from "./results.js";

export { detectAll, jschardet };

export interface Match {
  name: string;
  /** From 0 to 100. */
  confidence: number;
  lang?: string | undefined;
}

export interface Options {
  /** Read only this many bytes. */
  sampleSize?: number | undefined;
  /** Where the sample starts. */
  offset?: number | undefined;
}

export type AnalyseResult = Match[];
export type DetectResult = string | null;

/** The encoding's name, `ASCII`, or null if the bytes are not text. */
export function detect(bytes: Bytes): DetectResult {
  return guesses(bytes, false)[0]?.encoding ?? null;
}

/** Every guess, the best first. */
export function analyse(bytes: Bytes): AnalyseResult {
  return guesses(bytes, true).map(({ encoding, confidence, language }) => ({
    confidence: Math.round(confidence * 100),
    name: encoding,
    lang: language ?? undefined,
  }));
}

export async function detectFile(path: string, options?: Options): Promise<DetectResult> {
  return detect(await readFile(path, options?.offset ?? 0, options?.sampleSize));
}

export function detectFileSync(path: string, options?: Options): DetectResult {
  return detect(readFileSync(path, options?.offset ?? 0, options?.sampleSize));
}

function guesses(bytes: Bytes, inFull: boolean): Candidate[] {
  return engine().guesses(checkBytes(bytes), checkOptions(undefined), inFull);
}

export default { analyse, detect, detectAll, detectFile, detectFileSync };
