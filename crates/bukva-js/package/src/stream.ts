// Decodes a document that comes in chunks.

import type { Stream } from "#wasm";
import { engine, init } from "./engine.js";
import { type Bytes, checkOptions, type StreamOptions, viewOf } from "./options.js";
import type { Decoded, Verdict } from "./results.js";

/** A larger chunk is taken in pieces, because WebAssembly's memory never shrinks. */
const PIECE = 1 << 20;

/**
 * Like `TextDecoderStream`, but it finds the encoding. Node's `pipeline` takes it too.
 *
 * @example
 * for await (const text of response.body.pipeThrough(new DecoderStream({ contentType }))) { … }
 */
export class DecoderStream {
  readonly readable: ReadableStream<string>;
  readonly writable: WritableStream<Bytes>;
  #stream: Stream | undefined;
  #verdict: Verdict | null = null;

  constructor(options?: StreamOptions) {
    const checked = checkOptions(options);
    // `cancel` is newer than TypeScript's types. Where it is not called, the collector frees.
    const transformer: Transformer<Bytes, string> & { cancel(): void } = {
      start: async () => {
        await init();
        this.#stream = new (engine().Stream)(checked);
      },
      transform: (chunk, output) => {
        try {
          const bytes = viewOf(chunk);
          for (let at = 0; at < bytes.length; at += PIECE) {
            const text: string = this.#stream?.push(bytes.subarray(at, at + PIECE));
            if (text) output.enqueue(text);
          }
        } catch (error) {
          this.#free();
          throw error;
        }
      },
      flush: (output) => {
        const stream = this.#stream!;
        this.#stream = undefined;
        const { text, ...verdict }: Decoded = stream.finish();
        this.#verdict = verdict;
        if (text) output.enqueue(text);
      },
      cancel: () => this.#free(),
    };
    ({ readable: this.readable, writable: this.writable } = new TransformStream(transformer));
  }

  /** The verdict, once the encoding is known. Its notes are final when the stream has ended. */
  get verdict(): Verdict | null {
    return this.#stream?.verdict() ?? this.#verdict;
  }

  #free(): void {
    this.#verdict = this.verdict;
    this.#stream?.free();
    this.#stream = undefined;
  }
}
