// Assembles the npm package in a folder: `node package.js FOLDER VERSION`.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { rolldown } from "rolldown";
import { packTables } from "./tables.js";

const [folder, version] = process.argv.slice(2) as [string, string];

const FEATURES = [
  "simd",
  "bulk-memory",
  "sign-ext",
  "reference-types",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
];

function shrink(wasm: Buffer): Buffer {
  const path = "build/wasm/optimised.wasm";
  writeFileSync(path, wasm);
  const flags = [
    ...FEATURES.map((feature) => `--enable-${feature}`),
    ...(process.env.OPT ?? "--memory-packing").split(" "),
  ];
  execFileSync(process.execPath, [
    "node_modules/binaryen/bin/wasm-opt",
    path,
    "-o",
    path,
    ...flags,
  ]);
  return readFileSync(path);
}

async function bundle(platform: "node" | "browser", format: "esm" | "cjs"): Promise<void> {
  const input = ["index", "chardet", "jschardet"].map((name) => `package/src/${name}.ts`);
  const build = await rolldown({ input, platform, transform: { target: "es2022" } });
  const extension = format === "esm" ? "js" : "cjs";
  await build.write({
    dir: join(folder, platform === "node" ? "node" : "web"),
    format,
    exports: "named",
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `shared-[name].${extension}`,
    comments: false,
  });
}

function copyTypes(type: "module" | "commonjs"): void {
  const isPrivate = (path: string) => /\.js$|^(platform|strings|tables)\b/.test(basename(path));
  const to = join(folder, "types", type);
  cpSync("build/tools/package/src", to, { recursive: true, filter: (path) => !isPrivate(path) });
  writeFileSync(join(to, "package.json"), JSON.stringify({ type }));
}

rmSync(folder, { recursive: true, force: true });
await Promise.all([bundle("node", "esm"), bundle("node", "cjs"), bundle("browser", "esm")]);
copyTypes("module");
copyTypes("commonjs");

const wasm = packTables(readFileSync("build/wasm/bukva_bg.wasm"), shrink);
writeFileSync(join(folder, "bukva.wasm"), wasm);

const manifest = JSON.parse(readFileSync("package/manifest.json", "utf8"));
writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
for (const path of ["package/README.md", "../../LICENSE-APACHE", "../../LICENSE-MIT"]) {
  cpSync(path, join(folder, basename(path)));
}
