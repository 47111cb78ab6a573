import assert from "node:assert/strict";
import { test } from "node:test";
import { DecoderStream, decode } from "bukva";
import { encode, JAPANESE, LIAR, RUSSIAN, UTF_32_PAGE } from "./support/samples.js";

async function read(bytes: Uint8Array, size: number, decoder: DecoderStream): Promise<string> {
  const chunks = new ReadableStream<Uint8Array>({
    start(output) {
      for (let at = 0; at < bytes.length; at += size) output.enqueue(bytes.subarray(at, at + size));
      output.close();
    },
  });
  let text = "";
  for await (const piece of chunks.pipeThrough(decoder)) text += piece;
  return text;
}

test("a stream gives the text and the verdict of one call, wherever it is cut", async () => {
  const pages = [
    LIAR,
    encode(JAPANESE, "shift_jis"),
    Buffer.from("😀 Le cafÃ© est fermÃ©"),
    Buffer.of(),
  ];
  for (const [page, size, repair] of pages.flatMap((it) => [
    [it, 1, false] as const,
    [it, 7, true] as const,
  ])) {
    const decoder = new DecoderStream({ repair });
    assert.equal(decoder.verdict, null);
    const text = await read(page, size, decoder);
    assert.deepEqual({ text, ...(decoder.verdict as object | null) }, decode(page, { repair }));
  }
});

test("a chunk of many megabytes is whole", async () => {
  const text = `${JAPANESE}\n`.repeat(100_000);
  assert((await read(encode(text, "euc-jp"), Infinity, new DecoderStream())) === text);
});

test("text and the verdict come once the window is full, and the verdict outlives a cancel", async () => {
  const decoder = new DecoderStream({ window: 1024 });
  const reader = decoder.readable.getReader();
  decoder.writable.getWriter().write(encode(`${RUSSIAN}\n`.repeat(3000), "koi8-r"));
  assert((await reader.read()).value?.startsWith(RUSSIAN));
  await reader.cancel();
  assert.equal(decoder.verdict?.encoding, "KOI8-R");
});

test("errors come out of the stream", async () => {
  await assert.rejects(read(UTF_32_PAGE, 5, new DecoderStream()), { code: "PROHIBITED_ENCODING" });
  await assert.rejects(read(LIAR, 5, new DecoderStream({ encoding: "klingon" })), {
    code: "UNKNOWN_ENCODING",
  });
  assert.throws(() => new DecoderStream({ window: -1 }), RangeError);
});
