// What the package costs besides time for each page: its start, its memory and its download.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { decode } from "bukva";
import type { Page } from "./pages.js";

const SOURCE = fileURLToPath(new URL("../../..", import.meta.url));
const OUTPUT = `${SOURCE}/../../target/js`;

/** From before the import until an undeclared legacy page is a string, in new processes. */
export function start(page: Buffer): void {
  console.log("\n## Import and first call\n");
  const loaders = { module: 'await import("bukva")', commonjs: 'require("bukva")' };
  for (const [type, load] of Object.entries(loaders)) {
    const script = `const bytes = Buffer.from(process.argv[1], "base64"), start = performance.now();
      (${load}).decode(bytes);
      const time = performance.now() - start;
      console.log(time)`;
    const flags = [`--input-type=${type}`, "--eval", script, page.toString("base64")];
    const run = () => Number(execFileSync(process.execPath, flags, { cwd: SOURCE }));
    const times = Array.from({ length: 21 }, run).sort((a, b) => a - b);
    const [least, median, most] = [0, 10, 20].map((at) => times[at]?.toFixed(1));
    console.log(
      `- ${type}: ${median} ms (median of 21; ${least} to ${most}), on ${page.length} bytes`,
    );
  }
}

export function memory(pages: Page[]): void {
  console.log("\n## Memory\n");
  for (let call = 1; call <= 100_000; call++) {
    decode(pages[call % pages.length]!.bytes);
    if (call % 20_000 === 0) {
      console.log(
        `- after ${call} calls: ${(process.memoryUsage.rss() / 1e6).toFixed(1)} MB resident`,
      );
    }
  }
}

export function download(): void {
  console.log("\n## Download\n");
  for (const name of readdirSync(OUTPUT).filter((name) => name.endsWith(".tgz"))) {
    console.log(`- ${name}: ${statSync(`${OUTPUT}/${name}`).size} bytes`);
  }
  const wasm = readFileSync(`${OUTPUT}/package/bukva.wasm`);
  const [gzip, brotli] = [gzipSync(wasm, { level: 9 }), brotliCompressSync(wasm)];
  console.log(`- bukva.wasm: ${wasm.length} bytes; gzip ${gzip.length}; brotli ${brotli.length}`);
}
