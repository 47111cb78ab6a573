/**
 * Stands in for the `jschardet` package.
 * @module
 */

import { encodings } from "./decode.js";
import { engine } from "./engine.js";
import { type Bytes, checkBytes, checkOptions } from "./options.js";
import type { Candidate } from "./results.js";

export interface IDetectedMap {
  /** A name that iconv-lite takes, `ascii`, or null if the bytes are not text. */
  encoding: string | null;
  confidence: number;
  language: string | null;
  /** Always null. */
  mimeType: string | null;
}

export interface IOptionsMap {
  /** `detectAll` leaves out the guesses below this confidence, but for the best. It is 0.2. */
  minimumThreshold?: number | undefined;
  detectEncodings?: readonly string[] | undefined;
  excludeEncodings?: readonly string[] | undefined;
}

/** The best guess. A string stands for bytes, one to a character. */
export function detect(input: Bytes | string, options?: IOptionsMap): IDetectedMap {
  return detectAll(input, options)[0] as IDetectedMap;
}

/** One guess at least, and the best first. */
export function detectAll(input: Bytes | string, options?: IOptionsMap): IDetectedMap[] {
  const bytes = checkBytes(typeof input === "string" ? bytesOf(input) : input);
  const permitted = permittedNames(options ?? {});
  const legacy = permitted?.filter((name) => name !== "ASCII");
  const checked = checkOptions({ encodings: legacy?.length ? legacy : undefined });
  const guesses: Candidate[] = engine().guesses(bytes, checked, true);

  const results = guesses
    .map((guess) => {
      // Any encoding will do for ASCII.
      const isRefusedAscii = guess.encoding === "ASCII" && permitted?.includes("ASCII") === false;
      return isRefusedAscii ? { ...guess, encoding: permitted?.[0] ?? "ASCII" } : guess;
    })
    .filter(({ encoding }) => permitted?.includes(encoding) ?? true)
    .filter(({ confidence }, at) => at === 0 || confidence >= (options?.minimumThreshold ?? 0.2))
    .map((guess) => ({
      ...guess,
      encoding: guess.encoding.replace("ASCII", "ascii"),
      mimeType: null,
    }));
  return results.length
    ? results
    : [{ encoding: null, confidence: 0, language: null, mimeType: null }];
}

/** Does nothing. For the evidence behind a guess, use bukva's `explain`. */
export function enableDebug(): void {}

function permittedNames({ detectEncodings, excludeEncodings }: IOptionsMap): string[] | undefined {
  if (!detectEncodings && !excludeEncodings) return undefined;
  // On the web, `ascii` is a label of windows-1252.
  const nameOf = (label: string) =>
    /^(us-)?ascii$/i.test(label) ? "ASCII" : engine().encodingName(label.replace(/-sig$/i, ""));
  const included = detectEncodings?.map(nameOf) ?? [
    "ASCII",
    ...encodings().map(({ name }) => name),
  ];
  const excluded = excludeEncodings?.map(nameOf) ?? [];
  return included.filter((name) => !excluded.includes(name));
}

function bytesOf(binary: string): Uint8Array {
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

export default { detect, detectAll, enableDebug };
