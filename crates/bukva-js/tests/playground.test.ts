// Each job of the playground, in Chromium.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch, serveFolder } from "./support/browser.js";
import {
  encode,
  FRENCH,
  LIAR,
  LIAR_TEXT,
  PNG,
  RUSSIAN,
  setting,
  UTF_32_PAGE,
} from "./support/samples.js";

const browser = await launch();
const site = await serveFolder(setting("BUKVA_PLAYGROUND"));
const folder = mkdtempSync(join(tmpdir(), "bukva-"));
after(() => rmSync(folder, { recursive: true }));

/** Opens the page. The test fails if that has an error, or asks for anything but its own files. */
async function visit(t: TestContext, options?: BrowserContextOptions): Promise<Page> {
  const [context, faults] = [await browser.newContext(options), [] as string[]];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => faults.push(message.text()));
  context.on("request", (request) => {
    const isOwn = request.url() === site || request.url().startsWith(`${site}assets/`);
    if (!isOwn || request.method() !== "GET") faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(site);
  return page;
}

/** Waits until the element is visible and has the text. */
function sees(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  return page.locator(selector, { hasText }).first().waitFor();
}

function pick(page: Page, name: string, bytes: Uint8Array, length = bytes.length): Promise<void> {
  const path = join(folder, name);
  writeFileSync(path, bytes);
  truncateSync(path, length);
  return page.setInputFiles("#picker", path);
}

async function saved(page: Page, press = () => page.click("#save")) {
  const [download] = await Promise.all([page.waitForEvent("download"), press()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

test("a file gets a verdict, its claims, both readings and a UTF-8 copy", async (t) => {
  const page = await visit(t);
  await pick(page, "pogoda.html", LIAR);
  await sees(page, "#headline", "This file is Russian text in KOI8-R");
  await sees(page, "#claims tr", /windows-1251\s*False/);
  assert.equal(
    await page.textContent("#browser-text"),
    new TextDecoder("windows-1251").decode(LIAR),
  );
  assert.equal(await page.textContent("#bukva-text"), LIAR_TEXT);
  const text = LIAR_TEXT.replace("windows-1251", "utf-8");
  assert.deepEqual(await saved(page), { name: "pogoda.utf8.html", text });
});

test("the menu changes the preview and the copy", async (t) => {
  const page = await visit(t);
  await pick(page, "README", encode(RUSSIAN, "koi8-r"));
  const asGreek = new TextDecoder("iso-8859-7").decode(encode(RUSSIAN, "koi8-r"));
  await page.selectOption("#other", "ISO-8859-7");
  await sees(page, "#bukva-text", asGreek);
  assert.deepEqual(await saved(page), { name: "README.utf8", text: asGreek });
  await page.getByRole("radio", { name: /KOI8-R/ }).check();
  await sees(page, "#bukva-text", RUSSIAN);
});

test("a dropped CSV is saved with a mark for Excel, if that is wanted", async (t) => {
  const page = await visit(t);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(bytes)], "shops.csv"));
      return data;
    },
    [...encode(FRENCH, "cp1252")],
  );
  await page.click("#text-tab");
  await page.dispatchEvent("header", "drop", { dataTransfer });
  assert.equal((await saved(page)).text, `\ufeff${FRENCH}`);
  await page.uncheck("#bom");
  assert.equal((await saved(page)).text, FRENCH);
});

test("every example is one click away", async (t) => {
  const page = await visit(t);
  const click = (name: string) => page.getByRole("button", { name }).click();
  const files = {
    "A page that lies": "Прогноз погоды",
    "Czech subtitles": "příští vlak",
    "A Japanese CSV": "りんご,青森県",
    "A page saved garbled": "Crêperie du marché",
  };
  for (const [name, text] of Object.entries(files)) {
    await click(name);
    await sees(page, "#bukva-text", text);
  }
  await page.uncheck("#repair");
  await sees(page, "#bukva-text", "CrÃªperie");

  await page.click("#text-tab");
  const texts = {
    "An email": "Frühstück kostet 12 €",
    "Garbled twice": "La réunion est reportée",
    References: "Fish & chips — £9 🐟 © 2027",
    Markup: "&lt;/a&gt;",
  };
  for (const [name, text] of Object.entries(texts)) {
    await click(name);
    await sees(page, "#output", text);
  }
});

test("pasted text is mended with each step marked, copied, escaped and unescaped", async (t) => {
  const page = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.evaluate(() => navigator.clipboard.writeText("😀 Ïðèâåò èç Ìîñêâû\n<b> cafÃ© fermÃ©"));
  await page.keyboard.press("ControlOrMeta+V");
  await sees(page, "#steps li", "windows-1251 read as windows-1252");
  assert.deepEqual(await page.locator("#output mark").allTextContents(), [
    "Привет из Москвы",
    "café fermé",
  ]);
  await page.click("#copy");
  await sees(page, "#copy", "Copied");
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "😀 Привет из Москвы\n<b> café fermé",
  );

  await page.fill("#input", '"é" &copy=1');
  await sees(page, "#text-status", "Nothing here looks garbled");
  await page.getByLabel("Unescape").check();
  await sees(page, "#output", '"é" ©=1');
  await page.check("#attribute");
  await sees(page, "#text-status", "Nothing to unescape");
  await page.getByLabel("Escape", { exact: true }).check();
  await page.check("#ascii");
  await sees(page, "#output", "&quot;&#233;&quot; &amp;copy=1");
  await page.fill("#input", "\x80");
  await sees(page, "#text-status.problem", "cannot be written in HTML");
});

test("an empty, binary, huge or prohibited file gets a clear message", async (t) => {
  const page = await visit(t);
  await pick(page, "page.html", LIAR);
  await sees(page, "#headline", "KOI8-R");
  await pick(page, "empty.txt", Buffer.of());
  await sees(page, "#file-status", "empty.txt is empty");
  assert(await page.isHidden("#report"));
  await pick(page, "photo.png", PNG);
  await sees(page, "#file-status", "photo.png is not text");
  await pick(page, "huge.log", LIAR, 100_000_001);
  await sees(page, "#file-status", "over this page's limit of 100 MB");

  await pick(page, "wide.html", UTF_32_PAGE);
  await sees(page, "#headline", "UTF-32LE, which web pages may not use");
  assert(await page.isDisabled("#save"));
  await page.getByRole("radio", { name: /UTF-32LE/ }).check();
  await sees(page, "#bukva-text", "<p>Hello, world</p>");
});

test("a file's markup is only ever text", async (t) => {
  // The page's own policy would hide a fault here, so it is off.
  const page = await visit(t, { bypassCSP: true });
  const markup = `<img src="${site}x.png"><script>console.log("ran")</script>`;
  const text = `<meta charset="<img src=x>">${markup}é<link rel=stylesheet href="${site}x.css">`;
  await page.setInputFiles("#picker", {
    name: "<img src=x>.html",
    mimeType: "text/html",
    buffer: encode(text, "latin1"),
  });
  await sees(page, "#bukva-text", markup);
  await page.click("#text-tab");
  await page.fill("#input", `cafÃ© ${markup} fermÃ©`);
  await sees(page, "#output", `café ${markup} fermé`);
  assert.equal(await page.locator("main :is(img, script, link, meta)").count(), 0);
});

test("a file of 50 MB is read and saved off the page's thread, which gets only an excerpt", async (t) => {
  const page = await visit(t);
  const text = `${"id,note\n".repeat(5000)}${`1,${RUSSIAN}\n`.repeat(820_000)}`;
  await page.evaluate(() => {
    for (const name of ["arrayBuffer", "bytes", "stream", "text"])
      Reflect.deleteProperty(Blob.prototype, name);
    Reflect.deleteProperty(window, "WebAssembly");
  });
  await pick(page, "large.log", encode(text, "cp1251"));
  await sees(page, "#file-name", "50.1 MB");
  await sees(page, "#excerpt", "from line 5001");
  assert((await page.textContent("#report"))!.length < 30_000);
  assert((await saved(page)).text === text);
});

test("it works by keyboard alone", async (t) => {
  const page = await visit(t);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    press("Tab", "Tab", "Space"),
  ]);
  await chooser.setFiles({ name: "page.html", mimeType: "text/html", buffer: LIAR });
  await sees(page, "#headline:focus", "KOI8-R");
  assert.equal((await saved(page, () => press("Tab", "Enter"))).name, "page.utf8.html");
  await press("Tab", "Tab", "Tab", "ArrowDown");
  await sees(page, "#bukva-title", "With your choice");

  await page.reload();
  await press("Tab", "ArrowRight", "Tab", "Enter");
  await sees(page, "#output", "Привет из Москвы");
});

test("it fits a phone, in light and dark", async (t) => {
  const backgrounds = new Set<string>();
  for (const colorScheme of ["light", "dark"] as const) {
    const page = await visit(t, { viewport: { width: 320, height: 600 }, colorScheme });
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    await pick(page, `${"long".repeat(40)}.html`, LIAR);
    await sees(page, "#headline", "KOI8-R");
    assert.equal(await width(), 320);
    await page.click("#text-tab");
    await page.fill("#input", "cafÃ©".repeat(100));
    await sees(page, "#output", "café");
    assert.equal(await width(), 320);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});

const screenshot = { skip: !process.env.BUKVA_UPDATE_DOCS && "BUKVA_UPDATE_DOCS is not set" };

test("the manual's picture is taken again", screenshot, async (t) => {
  const page = await visit(t, { viewport: { width: 1128, height: 900 } });
  await page.getByRole("button", { name: "A page that lies" }).click();
  await sees(page, "#headline", "KOI8-R");
  await page.mouse.move(0, 0);
  await page.screenshot({
    path: "../../docs/images/playground.png",
    fullPage: true,
    caret: "initial",
  });
});
