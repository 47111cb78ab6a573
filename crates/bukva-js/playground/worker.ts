// Runs bukva off the page's thread.

import { init } from "bukva";
import type { Reply, Request } from "./client.js";
import { jobs } from "./jobs.js";

/** Jobs run in turn, as each may need the file that the one before has opened. */
let queue = Promise.resolve();

addEventListener("message", ({ data: { id, job, parameters } }: MessageEvent<Request>) => {
  queue = queue.then(async () => {
    try {
      await init();
      const result = await Reflect.apply(jobs[job], undefined, parameters);
      postMessage({ id, result } satisfies Reply);
    } catch (error) {
      postMessage({ id, error: messageOf(error) } satisfies Reply);
    }
  });
});

function messageOf(error: unknown): string {
  // A trap is WebAssembly's way to run out of memory, and its message says only "unreachable".
  if (error instanceof WebAssembly.RuntimeError)
    return "bukva stopped, most likely for lack of memory";
  return error instanceof Error ? error.message : String(error);
}
