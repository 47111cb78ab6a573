// Assembles the npm package in a folder: `node package.js FOLDER VERSION`.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { rolldown } from "rolldown";
import { moveData } from "./data.js";
import { packTables } from "./tables.js";

const [folder, version] = process.argv.slice(2) as [string, string];

async function bundle(platform: "node" | "browser", format: "esm" | "cjs"): Promise<void> {
  const input = ["index", "chardet", "jschardet"].map((name) => `package/src/${name}.ts`);
  // Jest's jsdom environment, which loads CommonJS, hides these globals.
  const inject: Record<string, [string, string]> = {};
  for (const name of format === "cjs" ? ["TextDecoder", "TextEncoder"] : []) {
    inject[name] = ["node:util", name];
  }
  const build = await rolldown({ input, platform, transform: { target: "es2022", inject } });
  const extension = format === "esm" ? "js" : "cjs";
  await build.write({
    dir: join(folder, platform === "node" ? "node" : "web"),
    format,
    exports: "named",
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `shared-[name].${extension}`,
    comments: false,
    minify: { mangle: false },
  });
}

function copyTypes(type: "module" | "commonjs"): void {
  const isPrivate = (path: string) => /\.js$|^(platform|strings)\b/.test(basename(path));
  const to = join(folder, "types", type);
  cpSync("build/tools/package/src", to, { recursive: true, filter: (path) => !isPrivate(path) });
  writeFileSync(join(to, "package.json"), JSON.stringify({ type }));
}

await Promise.all([bundle("node", "esm"), bundle("node", "cjs"), bundle("browser", "esm")]);
copyTypes("module");
copyTypes("commonjs");

const wasm = moveData(packTables(readFileSync("build/wasm/bukva_bg.wasm")));
writeFileSync(join(folder, "bukva.wasm"), wasm);

const manifest = JSON.parse(readFileSync("package/manifest.json", "utf8"));
writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
cpSync("package/README.md", join(folder, "README.md"));
