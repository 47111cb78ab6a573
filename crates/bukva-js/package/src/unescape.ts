// Reads character references.
//
// To copy a page to WebAssembly and back takes longer than to replace its few references. So the
// text stays here, Rust is asked what each reference means, and its answers are cached. Only a
// stretch that is dense with references crosses whole.

import { engine } from "./engine.js";
import { checkNames, checkText } from "./options.js";

export interface UnescapeOptions {
  /** The text is an attribute's value, where `?a=1&copy=2` stays as it is. */
  attribute?: boolean | undefined;
}

/** The ASCII characters that can bear on a reference: those inside it, and those that end it. */
const [INSIDE, LAST] = [1, 2];
const ROLES = new Uint8Array(128).map((_, unit) => {
  const character = String.fromCharCode(unit);
  return /[#\dA-Za-z]/.test(character) ? INSIDE : /[;=]/.test(character) ? LAST : 0;
});

/** A key is the characters after the `&`, seven bits each, in two numbers of 32 bits. */
const LONGEST_KEY = 9;
const SLOT_BITS = 12;
/** Half of the slots are for attributes. An answer is undefined if the text stays as typed. */
const keys = new Int32Array(4 << SLOT_BITS);
const answers = new Array<string | undefined>(2 << SLOT_BITS).fill(undefined);

/** What a cached answer and a new one cost, in characters that could cross in the same time. */
const [HIT_COST, MISS_COST] = [16, 160];
/** When references have cost this much more than the text around them, a stretch crosses. */
const DENSE = 400;
const STRETCH = 8192;

/** Replaces character references with what a browser shows. Unknown names stay as typed. */
export function unescape(text: string, options?: UnescapeOptions): string {
  const attribute = options !== undefined && Boolean(checkNames(options, ["attribute"]).attribute);
  const wasm = engine();
  const first = checkText(text).indexOf("&");
  return first < 0 ? text : replaceFrom(first, text, attribute, wasm.unescape);
}

type Ask = (text: string, attribute: boolean) => string | undefined;

function replaceFrom(first: number, text: string, attribute: boolean, ask: Ask): string {
  let result = "";
  let copied = 0;
  let excess = 0;
  for (let at = first; at >= 0; ) {
    let end = at + 1;
    let answer: string | undefined;
    let stretch = "";
    if (excess > DENSE) [stretch, excess] = [stretchFrom(at, text), 0];
    if (stretch) {
      answer = ask(stretch, attribute);
      end = at + stretch.length;
    } else {
      let high = 0;
      let low = 0;
      while (end < text.length) {
        const unit = text.charCodeAt(end);
        const role = unit < 128 ? ROLES[unit] : 0;
        if (role === 0) break;
        high = (high << 7) | (low >>> 25);
        low = (low << 7) | unit;
        end++;
        if (role === LAST) break;
      }
      const hash = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> (32 - SLOT_BITS);
      const slot = 2 * hash + (attribute ? 1 : 0);
      const hasKey = end - at - 1 <= LONGEST_KEY;
      if (hasKey && keys[2 * slot] === low && keys[2 * slot + 1] === high) {
        answer = answers[slot];
        excess += HIT_COST;
      } else {
        answer = ask(text.slice(at, end), attribute);
        excess += MISS_COST;
        if (hasKey) {
          keys.set([low, high], 2 * slot);
          answers[slot] = answer;
        }
      }
    }
    if (answer !== undefined) {
      if (copied < at) result += text.slice(copied, at);
      result += answer;
      copied = end;
    }
    const next = end < text.length && text.charCodeAt(end) === 0x26 ? end : text.indexOf("&", end);
    excess = Math.max(0, excess - (next - at));
    at = next;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

/** Text that ends before an `&`. It is empty if it has a lone surrogate, which cannot cross. */
function stretchFrom(start: number, text: string): string {
  const end = start + STRETCH < text.length ? text.lastIndexOf("&", start + STRETCH) : text.length;
  const stretch = text.slice(start, end);
  return stretch.isWellFormed() ? stretch : "";
}
