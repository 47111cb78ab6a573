import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as bukva from "bukva";
import { BukvaError, decode, decodeResponse, detect, explain, sniff, toUtf8 } from "bukva";
import {
  encode,
  FRENCH,
  JAPANESE,
  LIAR,
  LIAR_TEXT,
  PNG,
  RUSSIAN,
  UTF_32_PAGE,
} from "./support/samples.js";

test("a false declaration is overruled, unless the policy is the browser's", () => {
  const { text, encoding, source, confidence, notes } = decode(LIAR);
  assert.deepEqual([text, encoding, source], [LIAR_TEXT, "KOI8-R", "detected"]);
  assert(confidence > 0.9);
  assert.match(notes[0]!, /"windows-1251" at byte 0 is false/);
  assert.equal(decode(LIAR, { browser: true }).encoding, "windows-1251");
  assert.deepEqual({ ...sniff(LIAR), text }, decode(LIAR));
});

test("text of every width comes back whole, wherever its widest character stands", () => {
  for (const character of ["a", "é", "€", "ж", "日", "\ufeff", "😀"]) {
    for (let padding = 1; padding < 140; padding++) {
      const text = `${"x".repeat(padding)}${character.repeat(padding % 19)}${"y".repeat(padding % 70)}`;
      for (const encoding of ["utf-8", "utf-16le", "utf-16be", "gb18030"]) {
        assert.equal(decode(encode(text, encoding), { encoding }).text, text, encoding);
      }
    }
  }
});

test("every byte of every single-byte encoding reads the same in a run as alone", () => {
  const all = Uint8Array.from({ length: 256 }, (_, byte) => 255 - byte);
  const isSingleByte = /^(windows-|ISO-8859|KOI8|IBM|mac|x-mac)/;
  const names = bukva
    .encodings()
    .map(({ name }) => name)
    .filter((name) => isSingleByte.test(name));
  assert(names.length > 40);
  for (const encoding of names) {
    const alone = [...all].map((byte) => decode(Uint8Array.of(byte), { encoding }).text).join("");
    assert.equal(decode(all, { encoding }).text, alone, encoding);
    assert.equal(Buffer.from(toUtf8(all, { encoding })).toString(), alone, encoding);
  }
});

test("any view or buffer is taken, from any realm", () => {
  const padded = Uint8Array.from([0, 0, ...LIAR, 0]);
  const shared = new SharedArrayBuffer(LIAR.length);
  new Uint8Array(shared).set(LIAR);
  const foreign = runInNewContext("Uint8Array.from(bytes)", { bytes: LIAR });
  const views = [padded.subarray(2, -1), new DataView(padded.buffer, 2, LIAR.length)];
  for (const input of [...views, Uint8Array.from(LIAR).buffer, shared, foreign, foreign.buffer]) {
    assert.equal(decode(input).text, LIAR_TEXT);
  }
  assert.equal(decode(new Uint8Array()).text, "");
});

test("each option reaches the library", () => {
  const [ascii, french] = [Buffer.from("plain"), encode(FRENCH, "latin1")];
  assert.equal(decode(french, { contentType: "text/html; charset=latin1" }).source, "header");
  assert.equal(
    decode(french, { contentType: ["text/html;charset=l1", "text/html"] }).source,
    "header",
  );
  assert.equal(decode(french, { encoding: "cp850" }).encoding, "IBM850");
  assert.equal(decode(french, { encodings: ["iso-8859-15"] }).encoding, "ISO-8859-15");
  assert.equal(decode(ascii, { locale: "ru" }).encoding, "windows-1251");
  assert.equal(decode(ascii, { fileName: "data.json" }).encoding, "UTF-8");
  assert.equal(
    decode(Buffer.from("Le cafÃ© est fermÃ©"), { repair: true }).text,
    "Le café est fermé",
  );
  assert.equal(decode(ascii, { contentType: null, url: undefined }).text, "plain");

  const chance = (url?: string | URL) =>
    detect(Buffer.of(0xe0), { url }).find(({ encoding }) => encoding === "windows-1251")
      ?.confidence ?? 0;
  assert(chance("http://example.ru/") > chance());
  assert.equal(chance(new URL("http://example.ru/")), chance("http://example.ru/"));
});

test("detect ranks by content, and names the language", () => {
  const [best, ...others] = detect(LIAR);
  assert.deepEqual([best?.encoding, best?.language], ["KOI8-R", "ru"]);
  assert(others.every((other) => other.confidence <= best!.confidence));
  assert.equal(detect(encode(JAPANESE, "euc-jp"))[0]?.encoding, "EUC-JP");
  assert.equal(detect(Buffer.from(JAPANESE))[0]?.language, null);
});

test("explain gives the claims, the menu and any mojibake", () => {
  const { claims, menu, garbled } = explain(LIAR);
  assert.deepEqual(
    claims.map(({ source, label, fate }) => [source, label, fate]),
    [["meta", "windows-1251", "refuted"]],
  );
  assert(RUSSIAN.startsWith(menu[0]!.preview));
  assert.equal(garbled, null);
  assert.match(explain(Buffer.from("Le cafÃ© est fermÃ©")).garbled!, /UTF-8 read as windows-1252/);
});

test("toUtf8 rewrites declarations, and adds a meta only to HTML", () => {
  const convert = (text: string) => Buffer.from(toUtf8(encode(text, "koi8-r"))).toString();
  assert.equal(convert(LIAR_TEXT), LIAR_TEXT.replace("windows-1251", "utf-8"));
  assert.equal(convert(`<p>${RUSSIAN}`), `<meta charset="utf-8"><p>${RUSSIAN}`);
  assert.equal(convert(`<rss>${RUSSIAN}</rss>`), `<rss>${RUSSIAN}</rss>`);
});

test("binary data is flagged, has no candidates and is not converted", () => {
  const { encoding, confidence, binary } = decode(PNG);
  assert.deepEqual([encoding, confidence, binary], ["binary", 0, true]);
  assert.deepEqual(detect(PNG), []);
  assert.throws(() => toUtf8(PNG), { name: "BukvaError", code: "BINARY_DATA" });
});

test("a prohibited encoding is a typed error in markup, unless it is named", () => {
  const expected = { code: "PROHIBITED_ENCODING", encoding: "UTF-32LE" };
  assert.throws(() => decode(UTF_32_PAGE), bukva.ProhibitedEncodingError);
  assert.throws(() => decode(UTF_32_PAGE), expected);
  assert.equal(sniff(UTF_32_PAGE).prohibited, "UTF-32LE");
  for (const options of [{ encoding: "UTF-32LE" }, { contentType: "text/plain" }]) {
    assert.equal(decode(UTF_32_PAGE, options).text, "<p>Hello, world</p>");
  }
});

test("wrong arguments say what is wrong", () => {
  const call = decode as (input: unknown, options?: unknown) => unknown;
  const cases: [unknown, unknown, RegExp][] = [
    ["text", undefined, /not String: it is decoded already/],
    [undefined, undefined, /not Undefined/],
    [[1, 2], undefined, /not Array/],
    [Promise.resolve(LIAR), undefined, /not Promise/],
    [LIAR, "koi8-r", /options must be an object/],
    [LIAR, { content_type: "text/csv" }, /unknown option "content_type"/],
    [LIAR, { encoding: 1251 }, /encoding must be a string, not Number/],
    [LIAR, { url: {} }, /url must be a string/],
    [LIAR, { encodings: "koi8-r" }, /encodings must be a list/],
    [LIAR, { encodings: [] }, /encodings must be a list/],
    [LIAR, { encodings: [null] }, /a name must be a string/],
  ];
  for (const [input, options, message] of cases) {
    assert.throws(() => call(input, options), { name: "TypeError", message });
  }
  assert.throws(() => decode(LIAR, { encoding: "klingon" }), bukva.UnknownEncodingError);
  assert.throws(() => decode(LIAR, { encodings: ["klingon"] }), BukvaError);
  assert.throws(() => decode(new ArrayBuffer(bukva.MAX_LENGTH + 1)), { code: "TOO_LARGE" });
});

test("decodeResponse takes the header, unless the options have another", async () => {
  const headers = { "Content-Type": "text/html; charset=koi8-r" };
  assert.equal(
    (await decodeResponse(new Response(Uint8Array.from(LIAR), { headers }))).source,
    "header",
  );
  const promised = Promise.resolve(new Response(Uint8Array.from(LIAR), { headers }));
  assert.equal((await decodeResponse(promised, { contentType: "text/html" })).source, "detected");
  assert.equal((await decodeResponse(new Response(null, { status: 204 }))).text, "");
  await assert.rejects(decodeResponse(LIAR as never), /for bytes, use decode/);
});
