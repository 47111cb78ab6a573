// From bytes to verdicts and text, in one call.

import { engine, init } from "./engine.js";
import {
  type Bytes,
  checkBytes,
  checkOptions,
  type DecodeOptions,
  type DetectOptions,
  type SniffOptions,
} from "./options.js";
import type { Candidate, Decoded, Encoding, Explanation, Verdict } from "./results.js";

/**
 * Turns a document's bytes into the text that its author meant. Malformed bytes become U+FFFD.
 *
 * @throws {ProhibitedEncodingError} For markup in UTF-7 or the like, unless `encoding` names it.
 * @example
 * const { text, encoding } = decode(await readFile("export.csv"), { contentType: "text/csv" });
 */
export function decode(bytes: Bytes, options?: DecodeOptions): Decoded {
  return engine().decode(checkBytes(bytes), checkOptions(options));
}

/** The verdict that `decode` gives, without the text. A prohibited encoding is no error here. */
export function sniff(bytes: Bytes, options?: SniffOptions): Verdict {
  return engine().sniff(checkBytes(bytes), checkOptions(options));
}

/** The encodings that the bytes may be in, best first, by content alone. Binary data has none. */
export function detect(bytes: Bytes, options?: DetectOptions): Candidate[] {
  return engine().detect(checkBytes(bytes), checkOptions(options));
}

/** The verdict, what each source claimed, and a line of the text in each plausible encoding. */
export function explain(bytes: Bytes, options?: SniffOptions): Explanation {
  return engine().explain(checkBytes(bytes), checkOptions(options));
}

/** The document in UTF-8, with its declarations rewritten to say so. Binary data is an error. */
export function toUtf8(bytes: Bytes, options?: DecodeOptions): Uint8Array {
  return engine().toUtf8(checkBytes(bytes), checkOptions(options));
}

/** Every encoding that bukva can decode, the Encoding Standard's first. */
export function encodings(): Encoding[] {
  return engine().encodings();
}

/** The part of a `Response` that `decodeResponse` uses. */
export interface ResponseLike {
  readonly url?: string;
  readonly headers: { get(name: string): string | null };
  arrayBuffer(): Promise<ArrayBuffer>;
}

/**
 * Reads a response's body, with its Content-Type and its address unless `options` has others.
 *
 * @example
 * const { text } = await decodeResponse(await fetch(url));
 */
export async function decodeResponse(
  response: ResponseLike | PromiseLike<ResponseLike>,
  options?: DecodeOptions,
): Promise<Decoded> {
  const [reply] = await Promise.all([response, init()]);
  const checked = checkOptions(options);
  if (typeof reply?.arrayBuffer !== "function") {
    throw new TypeError("decodeResponse takes what fetch returns; for bytes, use decode()");
  }
  checked.contentType ??= reply.headers.get("content-type") ?? undefined;
  checked.url ??= reply.url;
  return decode(await reply.arrayBuffer(), checked);
}
