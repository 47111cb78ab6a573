// What the functions return.

/** Where an encoding came from. */
export type Source = "bom" | "override" | "header" | "meta" | "xml" | "detected" | "default";

/** Which encoding a document is in, and how we know. */
export interface Verdict {
  /** Its name, such as `windows-1251`. Binary data has `binary`, and a refusal `replacement`. */
  encoding: string;
  source: Source;
  /** 1 for a declaration that stands, the chance of the right text for a guess, 0 for binary data. */
  confidence: number;
  /** A sentence for each way in which the result departs from a browser's. */
  notes: string[];
  /** The prohibited encoding that the bytes are in, if `decode` would refuse them. */
  prohibited: string | null;
  /** Whether the bytes are an image, an archive or the like, and not text. */
  binary: boolean;
  /** How many malformed sequences became U+FFFD. Only decoding counts them. */
  malformed: number;
}

/** A document's text, with the verdict that gave it. */
export interface Decoded extends Verdict {
  /** The text, without its byte order mark. */
  text: string;
}

/** An encoding that some bytes may be in. */
export interface Candidate {
  encoding: string;
  /** The chance that it gives the right text, from 0 to 1. */
  confidence: number;
  /** The tag of the text's language, such as `ru`, where that was part of the guess. */
  language: string | null;
}

/** What one source says the encoding is. */
export interface Claim {
  source: Source;
  /** The name as the source gives it. */
  label: string;
  /** The encoding that the label names or plainly means. */
  encoding: string | null;
  /** The byte at which the declaration starts, if it is in the document. */
  offset: number | null;
  /** Whether a browser accepts it. */
  valid: boolean;
  fate: "wins" | "agrees" | "outranked" | "refuted" | "unknown-label" | "ignored";
}

/** A choice in the encoding menu. */
export interface MenuItem extends Candidate {
  /** A line of the document, read in this encoding. */
  preview: string;
}

/** A verdict, with all that a person needs to check it. */
export interface Explanation extends Verdict {
  /** In order of precedence. */
  claims: Claim[];
  /** The verdict's encoding, then every other that is plausible or declared. */
  menu: MenuItem[];
  /** A sentence on the first mojibake, if the text was garbled before it was saved. */
  garbled: string | null;
}

/** The mending of one span. Its indices are those of `String.prototype.slice`. */
export interface Step {
  /** The damage, such as `UTF-8 read as windows-1252`. */
  description: string;
  /** The garbled part of the input. */
  span: [start: number, end: number];
  /** The part of the output that took its place. */
  mended: [start: number, end: number];
  confidence: number;
  /** How many characters had lost a byte, which was restored because only one was plausible. */
  restored: number;
  /** How many characters could not be mended, because some of their bytes are lost. */
  lost: number;
}

/** Mended text, and what was done to it. */
export interface Repair {
  text: string;
  steps: Step[];
}

/** An encoding that bukva can decode. */
export interface Encoding {
  name: string;
  labels: string[];
  /** Browsers know the `standard` ones. A `prohibited` one can hide markup. */
  status: "standard" | "extra" | "prohibited";
}
