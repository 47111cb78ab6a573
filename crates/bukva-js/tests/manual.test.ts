// Runs the examples of docs/javascript.md as they are written.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serve } from "./support/browser.js";
import { LIAR, LIAR_TEXT } from "./support/samples.js";

const manual = readFileSync("../../docs/javascript.md", "utf8");
const url = await serve((_, response) => {
  response.setHeader("Content-Type", "text/html; charset=iso-8859-1").end(LIAR);
});
const [path, copy] = ["build/manual/page.html", "build/manual/copy.html"];
mkdirSync("build/manual", { recursive: true });
writeFileSync(path, LIAR);

let scripts = 0;

/** Runs `code` as a module that has `url`, `path` and `copy`, and returns the value of `result`. */
async function run(code: string, result: string): Promise<unknown> {
  const script = resolve(`build/manual/${scripts++}.js`);
  const given = `const { url, path, copy } = ${JSON.stringify({ url, path, copy })};`;
  writeFileSync(script, `${given}\n${code}\nexport default ${result};`);
  return (await import(pathToFileURL(script).href)).default;
}

const IMPORTS = `
  import { decode, decodeResponse, DecoderStream } from "bukva";
  import { createReadStream, createWriteStream, readFileSync } from "node:fs";
  import { readFile } from "node:fs/promises";
  import { pipeline } from "node:stream/promises";
  import axios from "axios";
  import * as cheerio from "cheerio";
  import { JSDOM } from "jsdom";`;

const RECIPES: Record<string, [result: string, expected: string]> = {
  "`fetch`": ["text", LIAR_TEXT],
  "A file": ["text", LIAR_TEXT],
  "Node streams": ["readFileSync(copy, 'utf8')", LIAR_TEXT],
  cheerio: ["$('title').text()", "Погода"],
  jsdom: ["dom.window.document.title", "Погода"],
  axios: ["data", LIAR_TEXT],
};

for (const [name, [result, expected]] of Object.entries(RECIPES)) {
  test(`the recipe for ${name}`, async () => {
    const row = manual.split("\n").find((line) => line.startsWith(`| ${name} | `));
    const line = row?.match(/\| `([^`]+)` \|$/)?.[1];
    assert(line, "the manual lacks it");
    assert.equal(await run(`${IMPORTS}\n${line}`, result), expected);
  });
}

test("each block runs, and each comment after a call is its value", async () => {
  const blocks = [...manual.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]!);
  assert(blocks.length > 0);
  for (const block of blocks) {
    const checked = block.replace(
      /^(?!const|await)(\S.*); \/\/ (.*)$/gm,
      "assert.deepEqual($1, $2);",
    );
    await run(`import assert from "node:assert/strict";\n${checked}`, "0");
  }
});
