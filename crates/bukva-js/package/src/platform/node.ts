// What differs in Node: the module is read from disk, and Buffer makes the strings.

import { createRequire } from "node:module";
import type { Start } from "../engine.js";
import type { CodeUnits } from "../strings.js";

/** To import `node:fs` loads its streams and promises too, which takes longer than all the rest. */
function fs(): typeof import("node:fs") {
  return process.getBuiltinModule?.("node:fs") ?? createRequire(import.meta.url)("node:fs");
}

/** Reads the code, and then the data straight into memory. `scripts/data.ts` has the layout. */
export function loadNow(start: Start): void {
  const { openSync, fstatSync, readSync, closeSync } = fs();
  const file = openSync(new URL("../bukva.wasm", import.meta.url), "r");
  const read = <View extends NodeJS.ArrayBufferView>(into: View, position: number): View => {
    const length = readSync(file, into, 0, into.byteLength, position);
    if (length < into.byteLength) throw new Error("it is cut short");
    return into;
  };
  try {
    const end = fstatSync(file).size - 12;
    const [address, length, codeLength] = read(new Uint32Array(3), end);
    const module = new WebAssembly.Module(read(new Uint8Array(codeLength!), 0));
    start(module, (memory) => read(new Uint8Array(memory, address, length), end - length!));
  } finally {
    closeSync(file);
  }
}

export async function load(url?: string | URL): Promise<Response | Uint8Array<ArrayBuffer>> {
  if (!url) return fs().promises.readFile(new URL("../bukva.wasm", import.meta.url));
  if (/^https?:/.test(String(url))) return fetch(url);
  return fs().promises.readFile(String(url).startsWith("file:") ? new URL(url) : url);
}

/** The whole file, or `length` bytes of it from `offset`. */
export async function readFile(path: string, offset: number, length?: number): Promise<Uint8Array> {
  if (!length) return fs().promises.readFile(path);
  const sample = fs().createReadStream(path, { start: offset, end: offset + length - 1 });
  return Buffer.concat(await sample.toArray());
}

export function readFileSync(path: string, offset: number, length?: number): Uint8Array {
  if (!length) return fs().readFileSync(path);
  const [sample, file] = [new Uint8Array(length), fs().openSync(path, "r")];
  try {
    return sample.subarray(0, fs().readSync(file, sample, 0, length, offset));
  } finally {
    fs().closeSync(file);
  }
}

/** Buffer only copies these, while Node's TextDecoder takes up to 60 times as long on UTF-8. */
export const codeUnits: CodeUnits | undefined = {
  fromLatin1: (units) => bufferOf(units).toString("latin1"),
  fromUtf16: (units) => bufferOf(units).toString("utf16le"),
};

function bufferOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}
