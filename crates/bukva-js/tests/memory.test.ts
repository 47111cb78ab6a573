import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { DecoderStream, decode, detect, escape, repair, sniff, toUtf8, unescape } from "bukva";
import { LIAR, UTF_32_PAGE } from "./support/samples.js";

// The package keeps its instance to itself, so it is caught as it is made.
const instances = mock.method(WebAssembly, "Instance");
decode(LIAR);
const memory = instances.mock.calls[0]!.result!.exports.memory as WebAssembly.Memory;

test("memory stays flat over 100,000 calls, failed ones included", () => {
  const options = { contentType: "text/html", url: "http://example.ru/", encodings: ["koi8-r"] };
  const calls = [
    () => decode(LIAR, options),
    () => sniff(LIAR),
    () => detect(LIAR),
    () => toUtf8(LIAR),
    () => repair("Le cafÃ© est fermÃ©"),
    () => unescape(escape("<é> ≂\u0338", { ascii: true })),
    () => assert.throws(() => decode(UTF_32_PAGE, options)),
    () => assert.throws(() => decode(LIAR, { ...options, encoding: "klingon" })),
  ];
  const run = (count: number) => {
    for (let call = 0; call < count; call++) calls[call % calls.length]!();
    gc!();
    return { wasm: memory.buffer.byteLength, heap: process.memoryUsage().heapUsed };
  };
  const [before, after] = [run(10_000), run(100_000)];
  assert.equal(after.wasm, before.wasm);
  assert(after.heap - before.heap < 500_000, `the heap grew by ${after.heap - before.heap} bytes`);
});

test("a stream's memory is freed whether it ends, is aborted or is dropped", async () => {
  const chunk = Buffer.concat(Array(1000).fill(LIAR));
  const run = async (count: number) => {
    for (let stream = 0; stream < count; stream++) {
      const { readable, writable } = new DecoderStream();
      readable.pipeTo(new WritableStream()).catch(() => {});
      const writer = writable.getWriter();
      await writer.write(chunk);
      if (stream % 3 === 0) await writer.close();
      if (stream % 3 === 1) await writer.abort();
      if (stream % 6 === 5) gc!();
      await new Promise(setImmediate);
    }
    return memory.buffer.byteLength;
  };
  const [before, after] = [await run(30), await run(150)];
  assert(after - before < 10 * chunk.length, `it grew by ${after - before} bytes`);
});
