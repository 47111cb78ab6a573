// Calls the worker's jobs from the page.

import type { Jobs } from "./jobs.js";

export interface Request {
  id: number;
  job: keyof Jobs;
  parameters: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const waiting = new Map<number, (reply: Reply) => void>();
let lastId = 0;

worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
});

const failure = new Promise<Reply>((resolve) => {
  worker.addEventListener("error", () => resolve({ id: 0, error: "its worker did not load" }));
});

export async function call<Job extends keyof Jobs>(
  job: Job,
  ...parameters: Parameters<Jobs[Job]>
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const id = ++lastId;
  const reply = await new Promise<Reply>((resolve) => {
    waiting.set(id, resolve);
    worker.postMessage({ id, job, parameters } satisfies Request);
    failure.then(resolve);
  });
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply.result as Awaited<ReturnType<Jobs[Job]>>;
}

/** Calls that come while `task` runs make it run once more, so that typing queues no work. */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let [isRunning, isStale] = [false, false];
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isStale) {
        isStale = false;
        await task();
      }
    } finally {
      isRunning = false;
    }
  };
}
