// Chromium, and a file server that is as plain as any that users may have.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";
import { type Browser, chromium } from "playwright-core";

/** Starts Chromium until the file's tests have run. */
export async function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error("these tests need Chromium on the PATH");
  const browser = await chromium.launch({ executablePath });
  after(() => browser.close());
  return browser;
}

/** Serves on loopback until the tests around the call have run, and returns the origin. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** It lacks `.wasm`, as many servers do. */
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves a folder below the root, and returns its address. */
export async function serveFolder(folder: string): Promise<string> {
  const PREFIX = "/some/folder/";
  const origin = await serve(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const body = await readFile(join(folder, name)).catch(() => undefined);
    if (!body || !pathname.startsWith(PREFIX)) return void response.writeHead(404).end();
    response
      .setHeader("Content-Type", TYPES[extname(name)] ?? "application/octet-stream")
      .end(body);
  });
  return origin + PREFIX;
}
