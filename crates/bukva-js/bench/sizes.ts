// Each function from 100 bytes to 100 MB: ten times the input should take ten times as long.

import { decode, detect, repair, unescape } from "bukva";
import { encodeXML } from "entities";
import iconv from "iconv-lite";
import { undeclare } from "../tests/support/archive.js";
import type { Page } from "./pages.js";
import { time } from "./race.js";

const SIZES = { "100 B": 1e2, "10 KB": 1e4, "1 MB": 1e6, "10 MB": 1e7, "100 MB": 1e8 };
const LEGACY = "windows-1251";

/** Texts of `length` characters. Small ones differ, or branch predictors would learn them. */
function pieces(text: string, length: number): string[] {
  if (length >= text.length) return ["".padEnd(length, text)];
  const count = Math.min(500, Math.floor(text.length / length));
  const step = Math.floor(text.length / count);
  return Array.from({ length: count }, (_, at) => text.slice(at * step, at * step + length));
}

function printRow<T>(name: string, text: string, make: (it: string) => T, run: (it: T) => unknown) {
  const cells = Object.values(SIZES).map((length) => {
    const inputs = pieces(text, length).map(make);
    const best = Math.min(time(inputs, run), time(inputs, run), time(inputs, run));
    return Number(best.toPrecision(3));
  });
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}

export function sizes(pages: Page[]): void {
  const names = Object.keys(SIZES);
  console.log(`\n## Microseconds by size, in characters\n\n| Work | ${names.join(" | ")} |`);
  console.log(`| --- |${" ---: |".repeat(names.length)}`);
  const russian = pages.filter((page) => page.encoding === LEGACY);
  const text = russian.map((page) => iconv.decode(undeclare(page.bytes), LEGACY)).join("\n");
  const legacy = (piece: string) => iconv.encode(piece, LEGACY);
  const utf8 = (piece: string) => Buffer.from(piece);
  // A slice is only a view of its string. One that has been through bytes is flat.
  const flat = (piece: string) => utf8(piece).toString();
  printRow("`detect`", text, legacy, (bytes) => detect(bytes));
  printRow("`decode`, undeclared legacy", text, legacy, (bytes) => decode(bytes).text);
  printRow("`decode`, UTF-8", text, utf8, (bytes) => decode(bytes).text);
  printRow("`repair`, good", text, flat, (piece) => repair(piece).text);
  printRow("`repair`, garbled", utf8(text).toString("latin1"), flat, (piece) => repair(piece).text);
  printRow("`unescape`", encodeXML(text), flat, (piece) => unescape(piece));
}
