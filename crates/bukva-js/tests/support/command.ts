// Documents, and what the `bukva` command makes of them.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "bukva";
import { jsonLines, undeclare, unzip } from "./archive.js";
import * as samples from "./samples.js";

export interface Document {
  /** Its file, which holds its bytes. */
  name: string;
  /** Where the file `all` has them too, as thousands of requests would be slow. */
  range: [start: number, end: number];
  contentType: string | undefined;
  browser: boolean;
}

type Input = [bytes: Buffer, contentType?: string | undefined, browser?: boolean];

interface Case {
  op?: string;
  hex?: string;
  body_base64?: string;
  content_type?: string | string[] | null;
}

function ownInputs(): Input[] {
  const { encode, LIAR, PNG, UTF_32_PAGE, RUSSIAN, FRENCH, JAPANESE } = samples;
  const mixed = Buffer.concat([Buffer.from(`${FRENCH}😀\n`.repeat(9)), encode(FRENCH, "latin1")]);
  const others = [encode(JAPANESE, "euc-jp"), encode(RUSSIAN, "utf-16le"), encode(FRENCH, "cp850")];
  const all = [LIAR, PNG, UTF_32_PAGE, mixed, ...others];
  return all.flatMap((bytes): Input[] => [
    [bytes],
    [bytes, "text/plain"],
    [bytes, undefined, true],
  ]);
}

function outsideInputs(suites: string): Input[] {
  const archived = (name: string) =>
    [...unzip(`${suites}/corpus/${name}.zip`)]
      .filter(([path]) => path.startsWith(`${name}/`))
      .map(([, bytes]) => bytes);
  const listed = (name: string, browser: boolean) =>
    jsonLines<Case>(readFileSync(`${suites}/${name}.jsonl`))
      .filter(({ op }) => op !== "repair")
      .map(({ hex, body_base64, content_type: type }): Input => {
        const bytes = Buffer.from(hex ?? body_base64 ?? "", hex ? "hex" : "base64");
        return [bytes, Array.isArray(type) ? type.join(", ") : (type ?? undefined), browser];
      });
  const pages = archived("pages");
  const blanked = pages.map(undeclare).filter((bytes, at) => !bytes.equals(pages[at]!));
  return [
    ...[...pages, ...blanked].map((bytes): Input => [bytes]),
    ...archived("files").map((bytes): Input => [bytes, "text/plain"]),
    ...["cases/wild-pages", "cases/reported"].flatMap((name) => listed(name, false)),
    ...["conformance/browsers", "conformance/wpt/cases"].flatMap((name) => listed(name, true)),
  ];
}

/** Writes the documents to `folder`: a few of our own, and all those of the outside suites. */
export function writeDocuments(folder: string): Document[] {
  mkdirSync(folder);
  const inputs = [...ownInputs(), ...(samples.SUITES ? outsideInputs(samples.SUITES) : [])];
  writeFileSync(join(folder, "all"), Buffer.concat(inputs.map(([bytes]) => bytes)));
  let end = 0;
  return inputs.map(([bytes, contentType, browser = false], index) => {
    end += bytes.length;
    writeFileSync(join(folder, `${index}`), bytes);
    return { name: `${index}`, range: [end - bytes.length, end], contentType, browser };
  });
}

/** Documents that share their options, so that one run of the command reads them all. */
export interface Batch {
  documents: Document[];
  verdicts: Verdict[];
  /** The texts, end to end, in UTF-8. */
  output: Buffer;
}

export function runCommand(folder: string, all: Document[]): Batch[] {
  const groups = new Map<string, Document[]>();
  for (const document of all) {
    const key = JSON.stringify([document.contentType, document.browser]);
    groups.set(key, [...(groups.get(key) ?? []), document]);
  }
  return [...groups.values()].map((documents) => {
    const { contentType, browser } = documents[0]!;
    const flags = [
      contentType !== undefined && `--content-type=${contentType}`,
      browser && "--browser",
    ];
    const operands = [
      ...flags.filter((flag) => flag !== false),
      ...documents.map(({ name }) => name),
    ];
    const run = (...command: string[]) =>
      spawnSync(samples.setting("BUKVA_COMMAND"), [...command, ...operands], {
        cwd: folder,
        maxBuffer: 1 << 30,
      }).stdout;
    type Report = Verdict & { path: string; garbled: boolean };
    const verdicts = jsonLines<Report>(run("sniff", "--format=json")).map(
      // The command alone adds a note on mojibake.
      ({ path: _, garbled, ...rest }) => ({
        ...rest,
        notes: rest.notes.slice(0, garbled ? -1 : undefined),
      }),
    );
    return { documents, verdicts, output: run("decode") };
  });
}
