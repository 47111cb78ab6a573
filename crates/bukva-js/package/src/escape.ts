// Writes character references. Lone surrogates, which Rust's strings cannot hold, pass through.

import { engine } from "./engine.js";
import { BukvaError } from "./errors.js";
import { checkNames, checkText } from "./options.js";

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
