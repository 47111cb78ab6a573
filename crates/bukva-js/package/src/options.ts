// The arguments that the functions take, and their checks.

import { BukvaError } from "./errors.js";

/** A `Uint8Array`, a `Buffer`, an `ArrayBuffer` or any other view of one. */
export type Bytes = ArrayBufferView | ArrayBufferLike;

/** What is known of a document that helps a guess. */
export interface DetectOptions {
  /** The Content-Type header. Pass `text/plain` for CSV, subtitles and logs: the default is HTML. */
  contentType?: string | readonly string[] | null | undefined;
  /** A file's name, which gives the kind of document where no Content-Type does. */
  fileName?: string | null | undefined;
  /** The address, whose top-level domain is a hint. */
  url?: string | { readonly href: string } | null | undefined;
  /** The reader's locale, such as `ro` or `zh-TW`: a hint, and the last resort. */
  locale?: string | null | undefined;
  /** The only legacy encodings to guess. */
  encodings?: readonly string[] | null | undefined;
}

/** What is known of a document besides its bytes. */
export interface SniffOptions extends DetectOptions {
  /** Read it in this encoding, whatever it declares. */
  encoding?: string | null | undefined;
  /** Do exactly what browsers do, and never doubt a declaration. */
  browser?: boolean | undefined;
}

export interface DecodeOptions extends SniffOptions {
  /** Also mend text that was garbled before it was saved. */
  repair?: boolean | undefined;
}

export interface StreamOptions extends DecodeOptions {
  /** How many bytes to weigh before any text is given out: 4 MiB by default, and 1024 at least. */
  window?: number | undefined;
}

/** @internal */
export type CheckedOptions = ReturnType<typeof checkOptions>;

/** The most bytes or characters for one call. WebAssembly's 4 GiB must hold several copies. */
export const MAX_LENGTH: number = 256 << 20;

const NAMES = [
  "contentType",
  "fileName",
  "url",
  "locale",
  "encodings",
  "encoding",
  "browser",
  "repair",
  "window",
];

/**
 * Rust trusts these types, and reads them when an exception would leak its memory.
 * @internal
 */
export function checkOptions(given: StreamOptions | null | undefined) {
  const options = checkNames(given, NAMES);
  const { contentType: type, url, encodings, window } = options;
  const isList = Array.isArray(encodings) && encodings.length > 0;
  if (encodings != null && !isList) {
    throw wrongType("encodings", "a list of one or more names", encodings);
  }
  if (window != null && !(Number.isInteger(window) && window >= 0 && window <= MAX_LENGTH)) {
    throw new RangeError(`window must be a whole number of bytes, up to ${MAX_LENGTH}`);
  }
  return {
    contentType: optionalString("contentType", Array.isArray(type) ? type.join(", ") : type),
    fileName: optionalString("fileName", options.fileName),
    url: optionalString("url", typeof url === "object" ? (url?.href ?? url) : url),
    locale: optionalString("locale", options.locale),
    encoding: optionalString("encoding", options.encoding),
    encodings: encodings ? Array.from(encodings, (name) => string("a name", name)) : undefined,
    window: window ?? undefined,
    browser: Boolean(options.browser),
    repair: Boolean(options.repair),
  };
}

/**
 * A misspelt option would otherwise give wrong text in silence.
 * @internal
 */
export function checkNames<T extends object>(
  options: T | null | undefined,
  names: readonly string[],
): Partial<T> {
  // A number is the index that `list.map(decode)` passes.
  if (options == null || typeof options === "number") return {};
  if (typeof options !== "object") throw wrongType("options", "an object", options);
  for (const name of Object.keys(options)) {
    if (!names.includes(name)) {
      throw new TypeError(`unknown option "${name}"; the options are ${names.join(", ")}`);
    }
  }
  return options;
}

/** @internal */
export function checkBytes(bytes: Bytes): Uint8Array {
  const view = viewOf(bytes);
  checkLength(view.length, "bytes; use a DecoderStream");
  return view;
}

/** @internal */
export function viewOf(bytes: Bytes): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  // `instanceof` fails for a buffer from another realm, as under Jest.
  if (/ArrayBuffer$/.test(bytes?.[Symbol.toStringTag])) return new Uint8Array(bytes);
  const advice = typeof bytes === "string" ? ": it is decoded already, so try repair()" : "";
  throw wrongType("the input", "a Uint8Array or an ArrayBuffer", bytes, advice);
}

/** @internal */
export function checkText(text: string): string {
  checkLength(string("the text", text).length, "characters; pass it in parts");
  return text;
}

function checkLength(length: number, advice: string): void {
  if (length > MAX_LENGTH) {
    throw new BukvaError("TOO_LARGE", `the input has more than ${MAX_LENGTH} ${advice}`);
  }
}

function optionalString(name: string, value: unknown): string | undefined {
  return value == null ? undefined : string(name, value);
}

function string(name: string, value: unknown): string {
  if (typeof value !== "string") throw wrongType(name, "a string", value);
  return value;
}

function wrongType(name: string, expected: string, value: unknown, advice = ""): TypeError {
  const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return new TypeError(`${name} must be ${expected}, not ${type}${advice}`);
}
