// Character references. Lone surrogates, which Rust's strings cannot hold, pass through.

import { engine } from "./engine.js";
import { BukvaError } from "./errors.js";
import { checkNames, checkText } from "./options.js";

export interface UnescapeOptions {
  /** The text is an attribute's value, where `?a=1&copy=2` stays as it is. */
  attribute?: boolean | undefined;
}

export interface EscapeOptions {
  /** Make the text safe in a quoted attribute value too. */
  attribute?: boolean | undefined;
  /** Write all but ASCII as references. It is an error if HTML has none for a character. */
  ascii?: boolean | undefined;
}

/** Makes text safe to put in an HTML element. */
export function escape(text: string, options?: EscapeOptions): string {
  const { attribute, ascii } = checkNames(options, ["attribute", "ascii"]);
  const escapePart = (part: string): string =>
    engine().escape(part, Boolean(attribute), Boolean(ascii)) ?? part;
  if (checkText(text).isWellFormed()) return escapePart(text);
  if (ascii) throw new BukvaError("INEXPRESSIBLE", "a lone surrogate cannot be written in HTML");
  return text.replace(/\P{Surrogate}+/gu, escapePart);
}

/** Replaces character references with what a browser shows. Unknown names stay as typed. */
export function unescape(text: string, options?: UnescapeOptions): string {
  const attribute = options !== undefined && Boolean(checkNames(options, ["attribute"]).attribute);
  const wasm = engine();
  // To copy the text in and out would take longer than all the rest, so only references cross.
  let result = "";
  let copied = 0;
  let at = checkText(text).indexOf("&");
  while (at >= 0) {
    let first = 0;
    let second = 0;
    let third = 0;
    let length = 0;
    let end = at + 1;
    while (end < text.length) {
      const unit = text.charCodeAt(end);
      if (!(unit < 128 && PART[unit])) break;
      if (length < 4) first |= unit << (7 * length);
      else if (length < 8) second |= unit << (7 * (length - 4));
      else third |= unit << (7 * (length - 8));
      length++;
      end++;
      if (PART[unit] === 2) break;
    }
    const found =
      length < 2 ? 0 : length > 12 ? -1 : wasm.shortReference(first, second, third, attribute);
    if (found > 0) {
      result += text.slice(copied, at) + String.fromCodePoint(found >> 4);
      copied = at + (found & 15);
    } else if (found < 0) {
      result += text.slice(copied, at) + wasm.unescape(text.slice(at, end), attribute);
      copied = end;
    }
    at = text.indexOf("&", end);
  }
  return copied === 0 ? text : result + text.slice(copied);
}

const PART = Uint8Array.from({ length: 128 }, (_, unit) => {
  const character = String.fromCharCode(unit);
  return /[#\dA-Za-z]/.test(character) ? 1 : /[;=]/.test(character) ? 2 : 0;
});
