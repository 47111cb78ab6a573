// Moves a module's data to a custom section at its end, which `package/src/engine.ts` loads.
//
// V8 copies a whole module before it compiles it, and then copies the data again. Apart from the
// code, the data can go from the file straight into memory, which saves several milliseconds.
// The format: https://webassembly.github.io/spec/core/binary/modules.html

import assert from "node:assert/strict";

const [DATA, DATA_COUNT] = [11, 12];
const [I32_CONST, END] = [0x41, 0x0b];

class Reader {
  at = 0;
  constructor(readonly bytes: Buffer) {}

  /** A number in LEB128, which must not be negative. */
  number(): number {
    const byte = this.bytes[this.at++]!;
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * this.number();
  }

  vector(): Buffer {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

/** A custom section with some numbers of 32 bits, before or after its other bytes. */
export function customSection(name: string, ...parts: (Uint8Array | number[])[]): Buffer {
  const toBytes = (part: Uint8Array | number[]) =>
    Array.isArray(part) ? new Uint8Array(Uint32Array.from(part).buffer) : part;
  const body = Buffer.concat([Buffer.of(name.length), Buffer.from(name), ...parts.map(toBytes)]);
  const leb128 = [0, 7, 14, 21].map((shift) => ((body.length >> shift) & 0x7f) | 0x80);
  return Buffer.concat([Buffer.of(0, ...leb128, 0), body]);
}

/** The segments of a data section as one stretch of memory, and its address. */
function flatten(section: Buffer): [image: Buffer, address: number] {
  const reader = new Reader(section);
  const segments = Array.from({ length: reader.number() }, () => {
    const [mode, start, address, end] = Array.from({ length: 4 }, () => reader.number());
    assert.deepEqual([mode, start, end], [0, I32_CONST, END], "a segment has no fixed address");
    return { address: address!, bytes: reader.vector() };
  });
  const start = Math.min(...segments.map(({ address }) => address));
  const end = Math.max(...segments.map(({ address, bytes }) => address + bytes.length));
  const image = Buffer.alloc(end - start);
  for (const { address, bytes } of segments) image.set(bytes, address - start);
  return [image, start];
}

/** The file ends with the data, and then its address, its length and the length of the code. */
export function moveData(wasm: Buffer): Buffer {
  const reader = new Reader(wasm.subarray(8));
  const kept = [wasm.subarray(0, 8)];
  let data: Buffer | undefined;
  while (reader.at < reader.bytes.length) {
    const [start, id, body] = [reader.at, reader.number(), reader.vector()];
    if (id === DATA) data = body;
    else if (id !== DATA_COUNT) kept.push(reader.bytes.subarray(start, reader.at));
  }
  const [code, [image, address]] = [Buffer.concat(kept), flatten(data!)];
  return Buffer.concat([code, customSection("data", image, [address, image.length, code.length])]);
}
