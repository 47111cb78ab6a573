// The pages to time: the web pages of a labelled archive, or else the Debian Administrator's Handbook.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { unzip } from "../tests/support/archive.js";

export interface Page {
  bytes: Buffer;
  encoding: string;
}

/** The rows of `sources.tsv` whose origin is `wild`. */
export function webPages(archive: string): Page[] {
  const files = unzip(archive);
  const rows = String(files.get("sources.tsv")).split("\n");
  return rows
    .map((row) => row.split("\t"))
    .filter(([, , , origin]) => origin === "wild")
    .map(([name, label]) => ({ bytes: files.get(`pages/${name}`)!, encoding: label! }));
}

const LEGACY = {
  "cs-CZ": "windows-1250",
  "fr-FR": "windows-1252",
  "ja-JP": "Shift_JIS",
  "ru-RU": "windows-1251",
  "zh-CN": "GBK",
};

/** Twenty pages in each of five languages, as UTF-8 and in a legacy encoding. */
export function handbook(): Page[] {
  const root = process.env.BUKVA_HANDBOOK ?? "/usr/share/doc/debian-handbook/html";
  return Object.entries(LEGACY).flatMap(([locale, legacy]) => {
    const names = readdirSync(join(root, locale)).filter((name) => name.endsWith(".html"));
    return names.slice(0, 20).flatMap((name) => {
      const text = readFileSync(join(root, locale, name), "utf8");
      return ["UTF-8", legacy].map((encoding) => ({
        bytes: iconv.encode(text.replaceAll("UTF-8", encoding), encoding),
        encoding,
      }));
    });
  });
}
