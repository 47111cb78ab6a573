// What the worker does for the page. Of a file only excerpts come back, however large it is.

import { decode, encodings, escape, explain, type Repair, repair, toUtf8, unescape } from "bukva";
import { type Excerpt, excerpt } from "./excerpt.js";

/** How the user wants a file read. */
export interface Choice {
  encoding: string | undefined;
  repair: boolean;
}

export interface Reading extends Excerpt {
  encoding: string;
  isGuess: boolean;
  malformed: number;
}

export interface TextRequest {
  text: string;
  job: string;
  attribute: boolean;
  ascii: boolean;
}

let [bytes, fileName] = [new Uint8Array(), ""];

function read(options: Partial<Choice> & { browser?: boolean }): Reading {
  const { text, encoding, source, malformed } = decode(bytes, { fileName, ...options });
  const isGuess = source === "detected" || source === "default";
  return { ...excerpt(text), encoding, isGuess, malformed };
}

export const jobs = {
  encodings,

  /** Keeps the file for `preview` and `save`. */
  async open(file: File) {
    [bytes, fileName] = [new Uint8Array(await file.arrayBuffer()), file.name];
    return { verdict: explain(bytes, { fileName }), inBrowser: read({ browser: true }) };
  },

  preview: (choice: Choice): Reading => read(choice),

  save(choice: Choice, withBom: boolean): Blob {
    const copy = toUtf8(bytes, { fileName, ...choice }) as Uint8Array<ArrayBuffer>;
    // With this type no browser shows the copy, which might have scripts.
    return new Blob(withBom ? ["\ufeff", copy] : [copy], { type: "application/octet-stream" });
  },

  transform({ text, job, attribute, ascii }: TextRequest): Repair {
    if (job === "repair") return repair(text);
    const changed =
      job === "escape" ? escape(text, { attribute, ascii }) : unescape(text, { attribute });
    return { text: changed, steps: [] };
  },
};

export type Jobs = typeof jobs;
