// `cargo xtask bench javascript`: times the npm package beside its rivals, in Node.

import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { decode, detect, unescape } from "bukva";
import chardet from "chardet";
import { decodeHTML, encodeHTML, encodeXML } from "entities";
import sniffHtml from "html-encoding-sniffer";
import iconv from "iconv-lite";
import jschardet from "jschardet";
import jschardet3 from "jschardet3";
import { undeclare } from "../tests/support/archive.js";
import * as footprint from "./footprint.js";
import { handbook, type Page, webPages } from "./pages.js";
import { printHeading, printTotal, race } from "./race.js";
import { sizes } from "./sizes.js";

const isUtf8 = (page: Page) => page.encoding === "UTF-8";
const isLegacy = (page: Page) => !page.encoding.startsWith("UTF-");
const undeclared = (pages: Page[]) => pages.map((page) => undeclare(page.bytes));
const byKind = (pages: Page[]) =>
  Object.entries({ Legacy: pages.filter(isLegacy), "UTF-8": pages.filter(isUtf8) });

const DETECTORS = {
  "jschardet 4": (bytes: Buffer) => jschardet.detect(bytes).encoding,
  "jschardet 3": (bytes: Buffer) => jschardet3.detect(bytes).encoding,
  chardet: (bytes: Buffer) => chardet.detect(bytes),
};

function detection(pages: Page[]): void {
  printHeading("Detection, with the declarations blanked");
  for (const [name, rival] of Object.entries(DETECTORS)) {
    const rows = byKind(pages).map(([kind, group]) =>
      race(`${kind}, ${name}`, undeclared(group), (bytes) => detect(bytes), rival),
    );
    printTotal(`All, ${name}`, rows);
  }
}

/** Only the pages on which both give the same text count. */
function raceToText<T>(name: string, all: T[], ...sides: [(it: T) => string, (it: T) => string]) {
  const agreed = all.filter((input) => sides[0](input) === sides[1](input));
  return race(`${name} (of ${all.length})`, agreed, ...sides);
}

function undeclaredPages(pages: Page[]): void {
  printHeading("An undeclared page to a string, against a detector and iconv-lite");
  const ours = (bytes: Buffer) => decode(bytes).text;
  for (const name of ["jschardet 4", "jschardet 3"] as const) {
    const theirs = (bytes: Buffer) => {
      const encoding = DETECTORS[name](bytes) ?? "";
      return iconv.decode(bytes, iconv.encodingExists(encoding) ? encoding : "windows-1252");
    };
    const rows = byKind(pages).map(([kind, group]) =>
      raceToText(`${kind}, ${name}`, undeclared(group), ours, theirs),
    );
    printTotal(`All, ${name}`, rows);
  }
}

function declaredPages(pages: Page[]): void {
  printHeading("A declared page to a string, against html-encoding-sniffer and @exodus/bytes");
  for (const [name, group] of byKind(pages)) {
    raceToText(
      `${name}, by header`,
      group.map((page) => ({ ...page, contentType: `text/html; charset=${page.encoding}` })),
      ({ bytes, contentType }) => decode(bytes, { contentType }).text,
      ({ bytes, encoding }) =>
        legacyHookDecode(bytes, sniffHtml(bytes, { transportLayerEncodingLabel: encoding })),
    );
    raceToText(
      `${name}, by meta`,
      group.map((page) => page.bytes).filter((bytes) => decode(bytes).source === "meta"),
      (bytes) => decode(bytes).text,
      (bytes) => legacyHookDecode(bytes, sniffHtml(bytes)),
    );
  }
}

function references(pages: Page[]): void {
  printHeading("unescape, against entities");
  const texts = pages.map((page) => decode(page.bytes).text);
  const runs = texts.flatMap((text) => text.split(/<[^>]*>/).filter((run) => run.trim()));
  const prose = texts.map((text) => text.replace(/<[^>]*>/g, "").slice(0, 5000));
  const groups = {
    "Whole pages": texts,
    "Runs of text between tags": runs,
    "Those runs that have an `&`": runs.filter((run) => run.includes("&")),
    "Their text in named references": prose.map((text) => encodeHTML(text)),
    "Their text in numeric references": prose.map((text) => encodeXML(text)),
  };
  for (const [name, group] of Object.entries(groups)) {
    // Text that has been through JSON is flat, as text from a file is.
    const inputs: string[] = JSON.parse(JSON.stringify(group));
    for (const text of inputs) assert.equal(unescape(text), decodeHTML(text));
    race(
      name,
      inputs,
      (text) => unescape(text),
      (text) => decodeHTML(text),
    );
  }
}

const PARTS: Record<string, (pages: Page[]) => void> = {
  memory: footprint.memory,
  detection,
  undeclared: undeclaredPages,
  declared: declaredPages,
  references,
  sizes,
  start(pages) {
    const bySize = undeclared(pages.filter(isLegacy)).sort((a, b) => a.length - b.length);
    footprint.start(bySize[bySize.length >> 1]!);
  },
  download: footprint.download,
};

const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true }, help: { type: "boolean" } },
  allowPositionals: true,
});
const chosen = values.only ?? Object.keys(PARTS);
if (values.help || !chosen.every((part) => part in PARTS)) {
  const parts = Object.keys(PARTS).join("|");
  console.log(`cargo xtask bench javascript [--only=${parts}]... [PAGES.zip]...`);
  process.exit(values.help ? 0 : 2);
}
const pages = positionals.length > 0 ? positionals.flatMap(webPages) : handbook();
const bytes = pages.reduce((sum, page) => sum + page.bytes.length, 0);
console.log(
  `Node ${process.version}; ${pages.length} pages of ${Math.round(bytes / pages.length)} bytes`,
);
for (const part of chosen) PARTS[part]!(pages);
