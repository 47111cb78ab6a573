// Packs the model's largest tables. `package/src/tables.ts` describes the packings, and undoes them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { OFFSET_BITS, type PACKINGS, unpackTables } from "../package/src/tables.js";

interface Packed {
  table: Buffer;
  packing: keyof typeof PACKINGS;
  parameter: number;
  bytes: Uint8Array;
}

const read = (path: string): Buffer => readFileSync(`../bukva/src/${path}.bin`);

/** A width that no longer fits its table costs only bytes, and a test holds the package's size. */
function packAll(): Packed[] {
  return [
    nibbles(read("model/data/pairs-after"), 32),
    nibbles(read("model/data/pairs-before"), 32),
    slots(read("model/data/ngram-slots")),
    differences(read("model/data/ascii-rows"), 42, read("model/data/ascii-index")),
    columns(read("model/data/ngram-pilots"), 2),
    columns(read("repair/pairs"), 8),
  ];
}

function transpose(bytes: ArrayLike<number>, width: number): Uint8Array {
  const height = bytes.length / width;
  const source = (at: number) => (at % height) * width + Math.floor(at / height);
  return new Uint8Array(bytes.length).map((_, at) => bytes[source(at)]!);
}

function columns(table: Buffer, width: number): Packed {
  return { table, packing: "columns", parameter: width, bytes: transpose(table, width) };
}

function nibbles(table: Buffer, width: number): Packed {
  const [all, half] = [transpose(table, width), table.length / 2];
  const bytes = new Uint8Array(table.length);
  for (let at = 0; at < half; at++) {
    const [upper, lower] = [all[2 * at]!, all[2 * at + 1]!];
    bytes[at] = (upper & 15) | (lower << 4);
    bytes[half + at] = (upper >> 4) | (lower & 0xf0);
  }
  return { table, packing: "nibbles", parameter: width, bytes };
}

/** The row of three letters includes that of the last two, which `index` finds in its low bits. */
function differences(table: Buffer, width: number, index: Buffer): Packed {
  const bases = new Uint16Array(Math.floor(table.length / width));
  for (let ngram = index.length / 2 - 1; ngram >= 0; ngram--) {
    const [row, base] = [index.readUInt16LE(2 * ngram), index.readUInt16LE(2 * (ngram % 1024))];
    if (base < row) bases[row] = base;
  }
  const rest = Uint8Array.from(table);
  for (let at = width; at < bases.length * width; at++) {
    rest[at]! -= table[bases[Math.floor(at / width)]! * width + (at % width)]!;
  }
  const bytes = Buffer.concat([rest, transpose(new Uint8Array(bases.buffer), 2)]);
  return { table, packing: "differences", parameter: width, bytes };
}

function slots(table: Buffer): Packed {
  const mask = (1 << OFFSET_BITS) - 1;
  const all = new Uint32Array(Uint8Array.from(table).buffer);
  const counts = new Map<number, number>();
  for (const slot of all) counts.set(slot & mask, (counts.get(slot & mask) ?? 0) + 1);
  // Offsets that are about as common stay in order, so their differences are small.
  const rarity = (offset: number) => Math.clz32(counts.get(offset)!);
  const offsets = [...counts.keys()].sort((a, b) => rarity(a) - rarity(b) || a - b);
  const places = new Map(offsets.map((offset, place) => [offset, place]));

  const steps = Uint32Array.from(offsets, (offset, at) => (offset - (offsets[at - 1] ?? 0)) & mask);
  const renumbered = all.map((slot) => (slot & ~mask) | places.get(slot & mask)!);
  const bytes = Buffer.concat([
    transpose(new Uint8Array(steps.buffer), 4).subarray(0, 3 * offsets.length),
    transpose(new Uint8Array(renumbered.buffer), 4),
  ]);
  return { table, packing: "slots", parameter: offsets.length, bytes };
}

/** The memory of a new instance, whose imports are never called. */
function memoryOf(module: WebAssembly.Module): WebAssembly.Memory {
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: assert.fail };
  }
  return new WebAssembly.Instance(module, imports).exports.memory as WebAssembly.Memory;
}

function customSection({ table, packing, parameter, bytes }: Packed, address: number): Buffer {
  const header = new Uint8Array(Uint32Array.of(address, table.length, parameter).buffer);
  const body = Buffer.concat([Buffer.of(packing.length), Buffer.from(packing), header, bytes]);
  const leb128 = [0, 7, 14, 21].map((shift) => ((body.length >> shift) & 0x7f) | 0x80);
  return Buffer.concat([Buffer.of(0, ...leb128, 0), body]);
}

/** Moves the tables of `wasm` to custom sections. `shrink` must drop the zeros that they leave. */
export function packTables(wasm: Buffer, shrink: (wasm: Buffer) => Buffer): Buffer {
  const before = Buffer.from(memoryOf(new WebAssembly.Module(Uint8Array.from(wasm))).buffer);
  const blanked = Buffer.from(wasm);
  const sections = packAll().map((packed) => {
    const [start, address] = [wasm.indexOf(packed.table), before.indexOf(packed.table)];
    assert(start >= 0 && address >= 0, "the module lacks one of the model's tables");
    blanked.fill(0, start, start + packed.table.length);
    return customSection(packed, address);
  });
  const result = Buffer.concat([shrink(blanked), ...sections]);

  const module = new WebAssembly.Module(result);
  const after = memoryOf(module);
  unpackTables(module, after);
  assert(before.equals(Buffer.from(after.buffer)), "the tables do not unpack as they were");
  return result;
}
