/**
 * Turns the bytes of a page or file into the text its author meant, and says how it knew.
 * @module
 */

export type { ResponseLike } from "./decode.js";
export { decode, decodeResponse, detect, encodings, explain, sniff, toUtf8 } from "./decode.js";
export type { ModuleSource } from "./engine.js";
export { init } from "./engine.js";
export type { ErrorCode } from "./errors.js";
export { BukvaError, ProhibitedEncodingError, UnknownEncodingError } from "./errors.js";
export { type EscapeOptions, escape } from "./escape.js";
export type {
  Bytes,
  DecodeOptions,
  DetectOptions,
  SniffOptions,
  StreamOptions,
} from "./options.js";
export { MAX_LENGTH } from "./options.js";
export type { RepairOptions } from "./repair.js";
export { repair } from "./repair.js";
export type * from "./results.js";
export { DecoderStream } from "./stream.js";
export { type UnescapeOptions, unescape } from "./unescape.js";
