// The packed tarball, installed in a project outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import type { Verdict } from "bukva";
import { rolldown } from "rolldown";
import * as vite from "vite";
import { launch, serveFolder } from "./support/browser.js";
import { runCommand, writeDocuments } from "./support/command.js";
import { LIAR, setting } from "./support/samples.js";

const root = mkdtempSync(join(tmpdir(), "bukva-"));
after(() => rmSync(root, { recursive: true }));
const write = (name: string, text: string) => writeFileSync(join(root, name), text);
write("package.json", "{}");
execSync(`npm install --offline --no-audit --no-fund "${setting("BUKVA_PACKAGE")}"`, { cwd: root });

const browser = await launch();
const site = await serveFolder(root);
const PAGE = `Uint8Array.of(${LIAR.join()})`;

function node(name: string, script: string): string {
  write(name, script);
  return execFileSync(process.execPath, [name], { cwd: root, maxBuffer: 1 << 30 })
    .toString()
    .trim();
}

/** What the page at `url` gives to `report`. */
async function reportOf<T>(url: string): Promise<T> {
  const page = await browser.newPage();
  return new Promise<T>((resolve, reject) => {
    page.on("pageerror", reject);
    page
      .exposeFunction("report", resolve)
      .then(() => page.goto(url))
      .catch(reject);
  }).finally(() => page.close());
}

function inChromium<T>(script: string): Promise<T> {
  const module = `import * as bukva from "./node_modules/bukva/web/index.js"; ${script}`;
  write("plain.html", `<script type="module">${module}</script>`);
  return reportOf(`${site}plain.html`);
}

test("the download is under 2 MiB, and has no dependencies", () => {
  assert(statSync(setting("BUKVA_PACKAGE")).size < 2 << 20);
  const manifest = readFileSync(join(root, "node_modules/bukva/package.json"), "utf8");
  assert.doesNotMatch(manifest, /dependencies/i);
});

test("Node needs no set-up, in a module, in CommonJS or in a worker", () => {
  const print = `console.log(decode(${PAGE}).encoding, chardet.detect(${PAGE}), detect(${PAGE}).encoding)`;
  const [expected, names] = ["KOI8-R KOI8-R KOI8-R", ["{ decode }", "chardet", "{ detect }"]];
  const from = ["bukva", "bukva/chardet", "bukva/jschardet"];
  const imports = names.map((name, at) => `import ${name} from "${from[at]}";`).join("");
  const requires = names.map((name, at) => `const ${name} = require("${from[at]}");`).join("");
  assert.equal(node("a.mjs", imports + print), expected);
  assert.equal(node("a.cjs", requires + print), expected);
  assert.equal(node("b.cjs", `new (require("node:worker_threads").Worker)("./a.mjs")`), expected);
  const withoutGlobals = "delete globalThis.TextDecoder; delete globalThis.TextEncoder;";
  assert.equal(node("c.cjs", withoutGlobals + requires + print), expected);
  // Node has had this function only since 20.16.
  assert.equal(node("c.mjs", `delete process.getBuiltinModule; await import("./a.mjs")`), expected);
});

test("a bundle for Node says that it lacks the module, and takes it from init", async () => {
  write(
    "app.mjs",
    `import { decode, init } from "bukva";
    try { decode(${PAGE}) } catch (error) { console.log(error.code) }
    await init("node_modules/bukva/bukva.wasm");
    console.log(decode(${PAGE}).encoding);`,
  );
  const build = await rolldown({ input: join(root, "app.mjs"), platform: "node" });
  const [{ code }] = (await build.generate()).output;
  assert.equal(node("bundle.mjs", code), "LOAD_FAILED\nKOI8-R");
});

test("the types hold in each of TypeScript's modes, with the DOM's types or Node's", () => {
  const source = `import { decode, decodeResponse, DecoderStream, type Verdict } from "bukva";
    import chardet from "bukva/chardet";
    import { detect } from "bukva/jschardet";
    export const verdict: Verdict = decode(new Uint8Array(), { url: new URL("http://example.com") });
    export const names: (string | null)[] = [chardet.detect(new Uint8Array()), detect("").encoding];
    export const page = decodeResponse(fetch(""));
    export const texts: ReadableStream<string> = new Response().body!.pipeThrough(new DecoderStream());
    // @ts-expect-error
    decode("text");`;
  write("typed.mts", source);
  write("typed.cts", source);
  const modes = [
    "--module nodenext --lib es2022,dom typed.mts typed.cts",
    "--module preserve --lib es2022,dom typed.mts",
    `--module node16 --lib es2022 --types node --typeRoots "${resolve("node_modules/@types")}" typed.mts typed.cts`,
  ];
  for (const mode of modes) {
    execSync(`"${resolve("node_modules/.bin/tsc")}" --strict --noEmit ${mode}`, {
      cwd: root,
      stdio: "inherit",
    });
  }
});

test("a browser needs init, but for the functions that are asynchronous", async () => {
  const results = await inChromium(`
    const codeOf = async (call) => { try { await call() } catch (error) { return error.code } };
    const early = await codeOf(() => bukva.decode(${PAGE}));
    const misplaced = await codeOf(() => bukva.init("nowhere.wasm"));
    const decoder = new bukva.DecoderStream();
    await new Response(${PAGE}).body.pipeThrough(decoder).pipeTo(new WritableStream());
    const { encoding } = await bukva.decodeResponse(new Response(${PAGE}));
    report([early, misplaced, decoder.verdict.encoding, encoding, bukva.escape("\\ufeff<")]);`);
  assert.deepEqual(results, ["NOT_LOADED", "LOAD_FAILED", "KOI8-R", "KOI8-R", "\ufeff&lt;"]);
});

test("Vite needs no settings, for a page or a worker, in development or in a build", async (t) => {
  const use = `import { decode, init } from "bukva"; import chardet from "bukva/chardet";
    const names = init().then(() => [decode(${PAGE}).encoding, chardet.detect(${PAGE})]);`;
  write("worker.js", `${use} names.then(postMessage);`);
  write(
    "main.js",
    `${use}
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = async ({ data }) => report([...(await names), ...data]);`,
  );
  write("index.html", '<script type="module" src="./main.js"></script>');
  const settings = { root, base: "./", logLevel: "warn", configFile: false } as const;

  await vite.build(settings);
  assert.deepEqual(await reportOf(`${site}dist/index.html`), Array(4).fill("KOI8-R"));
  for (const name of ["dist", "plain.html"])
    rmSync(join(root, name), { recursive: true, force: true });

  const server = await vite.createServer({
    ...settings,
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  t.after(() => server.close());
  await server.listen();
  assert.deepEqual(await reportOf(server.resolvedUrls!.local[0]!), Array(4).fill("KOI8-R"));
});

test("Node and Chromium give the command's text and verdict", async (t) => {
  const folder = join(root, "documents");
  const documents = writeDocuments(folder);
  const batches = runCommand(folder, documents);
  t.diagnostic(`${documents.length} documents`);

  // Both run this. A text comes back as its length and its hash.
  type Result = Verdict & { length: number; hash: string };
  const survey = `const results = {}, all = await read("documents/all");
    for (const { name, range, ...options } of ${JSON.stringify(documents)}) {
      const bytes = all.subarray(...range), verdict = bukva.sniff(bytes, options);
      const { text = "", ...decoded } = verdict.prohibited ? verdict : bukva.decode(bytes, options);
      const utf8 = new TextEncoder().encode(text);
      const hash = new Uint8Array(await crypto.subtle.digest("SHA-1", utf8)).join();
      results[name] = { ...decoded, length: utf8.length, hash };
    }`;
  const inNode = node(
    "survey.mjs",
    `import * as bukva from "bukva";
    import { readFile as read } from "node:fs/promises"; ${survey} console.log(JSON.stringify(results));`,
  );
  const inBrowser = await inChromium<string>(`await bukva.init();
    const read = async (path) => (await fetch(path)).bytes();
    ${survey} report(JSON.stringify(results));`);

  for (const json of [inNode, inBrowser]) {
    const results: Record<string, Result> = JSON.parse(json);
    for (const { documents, verdicts, output } of batches) {
      let offset = 0;
      documents.forEach(({ name }, at) => {
        const [{ length, hash, ...verdict }, expected] = [results[name]!, verdicts[at]!];
        // The two builds have different functions for exponentials.
        assert(Math.abs(verdict.confidence - expected.confidence) < 1e-5, name);
        assert.deepEqual(
          { name, ...verdict },
          { name, ...expected, confidence: verdict.confidence },
        );
        const text = output.subarray(offset, offset + length);
        assert.equal(hash, createHash("sha1").update(text).digest().join(), name);
        offset += length;
      });
      assert.equal(offset, output.length);
    }
  }
});
