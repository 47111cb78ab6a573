// Loads the WebAssembly module, once.

import { load, loadNow } from "#platform";
import * as glue from "#wasm";
import { BukvaError } from "./errors.js";
import type { Bytes } from "./options.js";

/** Where `bukva.wasm` is, or its response, its bytes or its compiled `WebAssembly.Module`. */
export type ModuleSource = string | Bytes | object;

let isLoaded = false;
let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly module. In a browser or its workers, await this before the first call.
 * Node needs no such call, and to make it anyway or twice does no harm.
 *
 * @param source For a build that moves `bukva.wasm` away from the script.
 */
export function init(source?: ModuleSource): Promise<void> {
  if (isLoaded) return Promise.resolve();
  loading ??= compile(source)
    .then(start)
    .catch((cause: unknown) => {
      loading = undefined;
      throw loadFailure(cause);
    });
  return loading;
}

async function compile(given: ModuleSource | undefined): Promise<WebAssembly.Module> {
  let source: unknown = await given;
  if (source === undefined || typeof source === "string" || source instanceof URL) {
    source = await load(source);
  }
  if (source instanceof WebAssembly.Module) return source;
  if (isResponse(source)) {
    if (!source.ok) throw new Error(`${source.url} answered ${source.status}`);
    // To compile as it streams needs a Content-Type that many file servers do not send.
    source = await source.arrayBuffer();
  }
  return WebAssembly.compile(source as BufferSource);
}

function isResponse(source: unknown): source is Response {
  return typeof (source as Partial<Response> | null)?.arrayBuffer === "function";
}

/** @internal */
export type Start = typeof start;

function start(module: WebAssembly.Module, writeData?: (memory: ArrayBuffer) => void): void {
  if (isLoaded) return;
  const memory = glue.initSync({ module }).memory.buffer;
  if (writeData) writeData(memory);
  else copyData(module, memory);
  for (const section of WebAssembly.Module.customSections(module, "table")) {
    glue.unpack(new Uint8Array(section));
  }
  isLoaded = true;
}

/** The module's data is a custom section, whose layout `scripts/data.ts` has. */
function copyData(module: WebAssembly.Module, memory: ArrayBuffer): void {
  const section = WebAssembly.Module.customSections(module, "data")[0]!;
  const [address, length] = new Uint32Array(section.slice(-12));
  new Uint8Array(memory).set(new Uint8Array(section, 0, length), address);
}

function loadFailure(cause: unknown): BukvaError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const advice = "if your build moved it, say where with `await init(location)`";
  return new BukvaError("LOAD_FAILED", `cannot load bukva.wasm (${reason}); ${advice}`, { cause });
}

/**
 * The module's functions, loaded now if the platform can.
 * @internal
 */
export function engine(): typeof glue {
  if (!isLoaded) startNow();
  return glue;
}

function startNow(): void {
  try {
    loadNow(start);
  } catch (cause) {
    throw loadFailure(cause);
  }
  if (!isLoaded) {
    throw new BukvaError("NOT_LOADED", "in a browser, `await init()` before the first call");
  }
}
