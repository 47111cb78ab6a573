// Undoes mojibake in a string.

import { engine } from "./engine.js";
import { checkNames, checkText } from "./options.js";
import type { Repair } from "./results.js";

export interface RepairOptions {
  /** The text is a page, whose links, names, scripts and styles must stay as they are. */
  html?: boolean | undefined;
}

/**
 * Undoes mojibake, and leaves good text alone.
 *
 * @example
 * repair("Le cafÃ© est fermÃ©").text; // "Le café est fermé"
 */
export function repair(text: string, options?: RepairOptions): Repair {
  const { html } = checkNames(options, ["html"]);
  // Rust's strings cannot hold lone surrogates, so a control that repair leaves alone stands in.
  const masked = checkText(text).isWellFormed() ? text : text.replace(/\p{Surrogate}/gu, "\x01");
  const repaired: Repair | undefined = engine().repair(masked, Boolean(html));
  if (!repaired || masked === text) return repaired ?? { text, steps: [] };

  let [unmasked, copied] = ["", 0];
  for (const { span, mended } of repaired.steps) {
    unmasked += text.slice(copied, span[0]) + repaired.text.slice(...mended);
    copied = span[1];
  }
  return { text: unmasked + text.slice(copied), steps: repaired.steps };
}
