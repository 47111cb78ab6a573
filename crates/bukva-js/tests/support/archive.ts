// Reads a ZIP file of real documents, such as `corpus/pages.zip` of the outside suites.

import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";

export function unzip(path: string): Map<string, Buffer> {
  const entries = Object.entries(unzipSync(readFileSync(path)));
  return new Map(entries.map(([name, bytes]) => [name, Buffer.from(bytes)]));
}

export function jsonLines<T>(bytes: Buffer): T[] {
  const lines = bytes.toString().split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** The same bytes, with spaces for the label of each declaration. */
export function undeclare(bytes: Buffer): Buffer {
  const declaration = /((?:charset|encoding)\s*=\s*["']?)([\w.:-]+)/gi;
  const blank = (_: string, name: string, label: string) => name + " ".repeat(label.length);
  const blanked = bytes.toString("latin1").replace(declaration, blank);
  return Buffer.from(blanked, "latin1");
}
