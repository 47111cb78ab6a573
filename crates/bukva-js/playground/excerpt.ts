// The part of a text that the page shows. To lay out megabytes would freeze it.

export interface Excerpt {
  text: string;
  firstLine: number;
  isWhole: boolean;
}

export const MOST_SHOWN = 10_000;

/** Text before the first non-ASCII character that is longer than this would hide that. */
const LONGEST_LEAD = 400;

/** Starts near the first non-ASCII character, as ASCII reads the same in most encodings. */
export function excerpt(text: string): Excerpt {
  const first = text.search(/[\u0080-\uffff]/);
  const lineStart = text.lastIndexOf("\n", first) + 1;
  const start = first > LONGEST_LEAD ? Math.max(lineStart, first - LONGEST_LEAD / 4) : 0;
  let firstLine = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) {
    firstLine++;
  }
  const shown = text.slice(start, start + MOST_SHOWN).toWellFormed();
  return { text: shown, firstLine, isWhole: shown.length === text.length };
}
