// Packs the library's largest tables. `src/tables.rs` describes the packings, and undoes them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import type { InitOutput } from "#wasm";
import { customSection } from "./data.js";

const PACKINGS = ["columns", "lines", "differences", "slots", "rows", "text"] as const;
const PAIR_ROW = 32;
const OFFSET_MASK = (1 << 20) - 1;

interface Packed {
  table: Buffer;
  packing: (typeof PACKINGS)[number];
  parameter: number;
  parts: Uint8Array[];
}

const read = (name: string): Buffer => readFileSync(`../bukva/src/${name}.bin`);

function packModel(): Packed[] {
  return [
    lines(read("model/data/pairs-after")),
    lines(read("model/data/pairs-before")),
    differences(read("model/data/ascii-rows"), 42, suffixRow(read("model/data/ascii-index"))),
    differences(read("model/data/transitions"), 256, nearestRow),
    differences(read("model/data/ascii-index"), 2048, () => 0),
    slots(read("model/data/ngram-slots")),
    rows(read("model/data/ngram-rows")),
    columns(read("model/data/ngram-pilots"), 2),
    columns(read("repair/pairs"), 8),
  ];
}

/** The first `count` bytes of each number, a column for each. */
function bytesOf(numbers: number[], count = 2): Uint8Array[] {
  return Array.from({ length: count }, (_, at) => Uint8Array.from(numbers, (n) => n >> (8 * at)));
}

function steps(numbers: number[]): Uint8Array[] {
  const differences = numbers.map((number, at) => (number - (numbers[at - 1] ?? 0)) & OFFSET_MASK);
  return bytesOf(differences, 3);
}

function range<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

function columns(table: Buffer, width: number): Packed {
  const column = (at: number) =>
    new Uint8Array(table.length / width).map((_, row) => table[row * width + at]!);
  return { table, packing: "columns", parameter: width, parts: range(width, column) };
}

function lines(table: Buffer): Packed {
  const [BLOCKS, ENCODINGS] = [128, 2 * PAIR_ROW];
  const height = table.length / BLOCKS / PAIR_ROW;
  // A line is a hexadecimal digit for each row.
  const all = range(BLOCKS * ENCODINGS, (index) => {
    const [block, encoding] = [Math.floor(index / ENCODINGS), index % ENCODINGS];
    const cost = (row: number) => {
      const two = table[(block * height + row) * PAIR_ROW + (encoding % PAIR_ROW)]!;
      return (encoding < PAIR_ROW ? two & 0xf : two >> 4).toString(16);
    };
    return range(height, cost).join("");
  });
  const sorted = [...new Set(all)].sort();
  const numbers = new Map(sorted.map((line, number) => [line, number]));
  const toBytes = (line: string) =>
    Buffer.from(`${line}0`, "hex").map((two) => (two >> 4) | (two << 4));
  const parts = [...bytesOf(all.map((line) => numbers.get(line)!)), ...sorted.map(toBytes)];
  return { table, packing: "lines", parameter: height, parts };
}

/** Picks an earlier row that is like the one numbered `row`. */
type Base = (row: number, rows: Buffer[]) => number;

/** The row of three letters includes that of the last two, which `index` finds by its low bits. */
function suffixRow(index: Buffer): Base {
  const bases = new Map<number, number>();
  for (let ngram = index.length / 2 - 1; ngram >= 0; ngram--) {
    const [row, base] = [index.readUInt16LE(2 * ngram), index.readUInt16LE(2 * (ngram % 1024))];
    if (base < row) bases.set(row, base);
  }
  return (row) => bases.get(row) ?? 0;
}

function nearestRow(row: number, rows: Buffer[]): number {
  const bits = (byte: number, at: number) => 32 - Math.clz32(Math.abs(byte - rows[row]![at]!));
  const costs = rows
    .slice(0, row)
    .map((other) => other.reduce((sum, byte, at) => sum + bits(byte, at), 0));
  return Math.max(0, costs.indexOf(Math.min(...costs)));
}

function differences(table: Buffer, width: number, base: Base): Packed {
  const rows = range(Math.floor(table.length / width), (at) =>
    table.subarray(at * width, (at + 1) * width),
  );
  const bases = rows.map((_, row) => base(row, rows));
  const rest = Uint8Array.from(table);
  for (let at = width; at < bases.length * width; at++) {
    rest[at]! -= table[bases[Math.floor(at / width)]! * width + (at % width)]!;
  }
  return { table, packing: "differences", parameter: width, parts: [...steps(bases), rest] };
}

function slots(table: Buffer): Packed {
  const all = range(table.length / 4, (index) => table.readInt32LE(4 * index));
  const counts = new Map<number, number>();
  for (const slot of all) counts.set(slot & OFFSET_MASK, (counts.get(slot & OFFSET_MASK) ?? 0) + 1);
  // Offsets that are about as common stay in order, so that the steps between them are small.
  const rarity = (offset: number) => Math.clz32(counts.get(offset)!);
  const offsets = [...counts.keys()].sort((a, b) => rarity(a) - rarity(b) || a - b);
  const places = new Map(offsets.map((offset, place) => [offset, place]));

  const renumbered = all.map((slot) => (slot & ~OFFSET_MASK) | places.get(slot & OFFSET_MASK)!);
  const parts = [...steps(offsets), ...bytesOf(renumbered, 4)];
  return { table, packing: "slots", parameter: offsets.length, parts };
}

function rows(table: Buffer): Packed {
  const starts: number[] = [];
  for (let at = 0; at + 2 <= table.length; at += 2 + table[at + 1]!) starts.push(at);
  const heads = bytesOf(starts.map((at) => table.readUInt16LE(at)));
  const weights = starts.map((at) => table.subarray(at + 2, at + 2 + table[at + 1]!));
  return { table, packing: "rows", parameter: starts.length, parts: [...heads, ...weights] };
}

/** The long runs of UTF-8 in `data` that are mostly not ASCII. They are the CJK character sets. */
function packTexts(data: Buffer): Packed[] {
  return data
    .toString()
    .split(/[\p{Cc}\ufffd\u{100000}-\u{10ffff}]+/u)
    .filter((run) => run.length > 1000 && Buffer.byteLength(run) > 2 * run.length)
    .map((run) => {
      const codePoints = Array.from(run, (character) => character.codePointAt(0)!);
      const [table, parameter] = [Buffer.from(run), codePoints.length];
      return { table, packing: "text", parameter, parts: steps(codePoints) };
    });
}

/** The stretches of `data` that compress better by columns. Most are tables of 16-bit characters. */
function packOthers(data: Buffer): Packed[] {
  const STRETCH = 8 << 10;
  const size = (parts: Uint8Array[]) => deflateRawSync(Buffer.concat(parts)).length;
  return range(Math.floor(data.length / STRETCH), (index) => {
    const table = data.subarray(index * STRETCH, (index + 1) * STRETCH);
    const byWidth = [2, 4].map((width) => columns(table, width));
    const [best] = byWidth.sort((a, b) => size(a.parts) - size(b.parts));
    return size(best!.parts) < 0.97 * size([table]) ? [best!] : [];
  }).flat();
}

/** The memory of a new instance, with its tables restored. */
function memoryOf(wasm: Buffer): Buffer {
  const module = new WebAssembly.Module(Uint8Array.from(wasm));
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: assert.fail };
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  const { memory, unpack, __wbindgen_malloc: allocate } = exports as unknown as InitOutput;
  for (const section of WebAssembly.Module.customSections(module, "table")) {
    const address = allocate(section.byteLength, 1);
    Buffer.from(section).copy(Buffer.from(memory.buffer), address);
    unpack(address, section.byteLength);
  }
  return Buffer.from(memory.buffer);
}

export function packTables(wasm: Buffer): Buffer {
  const before = memoryOf(wasm);
  const known = [...packModel(), ...packTexts(before)];
  const others = Buffer.from(before);
  for (const { table } of known) {
    const address = before.indexOf(table);
    assert(address >= 0, "the module lacks one of the model's tables");
    others.fill(0, address, address + table.length);
  }
  // A stretch that overlaps those zeros, or is not all in one segment, is not in the file.
  const tables = [...known, ...packOthers(others).filter(({ table }) => wasm.includes(table))];

  const edited = Buffer.from(wasm);
  const sections = tables.map(({ table, packing, parameter, parts }) => {
    const [bytes, start] = [Buffer.concat(parts), wasm.indexOf(table)];
    edited.fill(0, start, start + table.length).set(bytes.subarray(0, table.length), start);
    const header = [before.indexOf(table), table.length, PACKINGS.indexOf(packing), parameter];
    return customSection("table", header, bytes.subarray(table.length));
  });
  const packed = Buffer.concat([edited, ...sections]);

  const after = memoryOf(packed);
  for (const { table } of tables) {
    assert.equal(after.indexOf(table), before.indexOf(table), "a table does not unpack as it was");
  }
  return packed;
}
