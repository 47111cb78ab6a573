import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import chardet, { jschardet as viaChardet } from "bukva/chardet";
import jschardet from "bukva/jschardet";
import realChardet from "chardet";
import iconv from "iconv-lite";
import realJschardet from "jschardet";
import { encode, FRENCH, JAPANESE, LIAR, PNG, RUSSIAN, UTF_32_PAGE } from "./support/samples.js";

const keys = (object: object | undefined) => Object.keys(object ?? {}).sort();

test("the stand-ins have their originals' functions and fields", () => {
  assert.deepEqual(
    keys(realChardet).filter((key) => !(key in chardet) && key !== "default"),
    [],
  );
  assert.deepEqual(
    keys(realJschardet).filter((key) => !(key in jschardet)),
    ["VERSION"],
  );
  assert.deepEqual(keys(chardet.analyse(LIAR)[0]), keys(realChardet.analyse(LIAR)[0]));
  assert.deepEqual(keys(jschardet.detect(LIAR)), keys(realJschardet.detect(LIAR)));
  assert.equal(viaChardet, jschardet);
});

test("iconv-lite takes their names, and gives the right text", () => {
  const samples = {
    [RUSSIAN]: [
      "utf-8",
      "utf-16",
      "utf-32",
      "koi8-r",
      "cp1251",
      "cp866",
      "iso-8859-5",
      "maccyrillic",
    ],
    [FRENCH]: ["cp1252", "cp850", "macintosh"],
    [JAPANESE]: ["shift_jis", "euc-jp"],
    "Just ASCII": ["ascii"],
  };
  for (const [text, encodings] of Object.entries(samples)) {
    for (const bytes of encodings.map((encoding) => encode(text, encoding))) {
      for (const name of [chardet.detect(bytes), jschardet.detect(bytes).encoding]) {
        assert.equal(iconv.decode(bytes, name!), text);
      }
    }
  }
});

test("binary data and hidden markup have no encoding", () => {
  for (const bytes of [PNG, UTF_32_PAGE]) {
    assert.equal(chardet.detect(bytes), null);
    assert.deepEqual(chardet.analyse(bytes), []);
    assert.equal(jschardet.detect(bytes).encoding, null);
  }
});

test("chardet's confidence is a percentage, and it reads files and samples of them", async (t) => {
  const { name, confidence, lang } = chardet.analyse(LIAR)[0]!;
  assert.deepEqual([name, lang, confidence > 90], ["KOI8-R", "ru", true]);

  const folder = mkdtempSync(join(tmpdir(), "bukva-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "page");
  writeFileSync(path, encode(`Weather: ${RUSSIAN}`, "koi8-r"));
  for (const detect of [chardet.detectFile, chardet.detectFileSync]) {
    assert.equal(await detect(path), "KOI8-R");
    assert.equal(await detect(path, { sampleSize: 8 }), "ASCII");
    assert.equal(await detect(path, { sampleSize: 1000, offset: 9 }), "KOI8-R");
    await assert.rejects(async () => detect(join(folder, "none")), { code: "ENOENT" });
  }
});

test("jschardet's strings and options work", () => {
  const french = encode(FRENCH, "latin1");
  const name = (input: Buffer | string, options = {}) => jschardet.detect(input, options).encoding;
  assert.equal(name(LIAR.toString("latin1")), "KOI8-R");
  assert.equal(name("plain"), "ascii");
  assert.equal(name("plain", { detectEncodings: ["utf-8"] }), "UTF-8");
  assert.equal(name(french, { detectEncodings: ["utf-8", "iso-8859-15"] }), "ISO-8859-15");
  assert.equal(name(french, { excludeEncodings: ["ascii"] }), "windows-1252");
  assert.match(name(french, { excludeEncodings: ["windows-1252"] })!, /^(?!windows-1252)/);
  assert.equal(name(french, { detectEncodings: ["utf-8"] }), null);
  assert.equal(jschardet.detectAll(LIAR).length, 1);
  assert(jschardet.detectAll(Buffer.of(0xe0), { minimumThreshold: 0 }).length > 1);
});
