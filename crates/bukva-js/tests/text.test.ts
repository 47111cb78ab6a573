import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { escape, repair, unescape } from "bukva";
import { decodeHTML, decodeHTMLAttribute } from "entities";
import { needsSuites, SUITES } from "./support/samples.js";

test("a step's indices are JavaScript's", () => {
  const garbled = "😀 Тема: Ïðèâåò èç Ìîñêâû\n😀\nLe cafÃ© est fermÃ©";
  const { text, steps } = repair(garbled);
  assert.equal(text, "😀 Тема: Привет из Москвы\n😀\nLe café est fermé");
  assert.deepEqual(
    steps.map((step) => [
      garbled.slice(...step.span),
      text.slice(...step.mended),
      step.description,
    ]),
    [
      ["Ïðèâåò èç Ìîñêâû", "Привет из Москвы", "windows-1251 read as windows-1252"],
      ["cafÃ© est fermÃ©", "café est fermé", "UTF-8 read as windows-1252"],
    ],
  );
});

test("repair leaves good text, and a page's links", () => {
  assert.deepEqual(repair("Déjà vu"), { text: "Déjà vu", steps: [] });
  const page = "<a href='/cafÃ©'>Le cafÃ© est fermÃ©</a>";
  assert.equal(repair(page, { html: true }).text, "<a href='/cafÃ©'>Le café est fermé</a>");
});

test("lone surrogates pass through", () => {
  assert.equal(
    repair("\ud800 Le cafÃ© \udc00 est fermÃ© \x01").text,
    "\ud800 Le café \udc00 est fermé \x01",
  );
  assert.equal(escape("\udc00<😀\ud800>"), "\udc00&lt;😀\ud800&gt;");
  assert.equal(unescape("\ud800&lt;&NotEqualTilde;\udc00"), "\ud800<≂\u0338\udc00");
});

test("escape has a form for attributes and one in ASCII", () => {
  assert.equal(escape(`"R&D" <é>`), `"R&amp;D" &lt;é&gt;`);
  assert.equal(escape(`"it's"`, { attribute: true }), "&quot;it&#39;s&quot;");
  assert.equal(escape("é", { ascii: true }), "&#233;");
  for (const text of ["\x80", "\ud800"]) {
    assert.throws(() => escape(text, { ascii: true }), { code: "INEXPRESSIBLE" });
  }
});

test("the functions on text check their arguments, and suit map", () => {
  for (const call of [repair, escape, unescape] as ((...all: unknown[]) => unknown)[]) {
    assert.throws(() => call(Buffer.from("a")), /the text must be a string, not Uint8Array/);
    assert.throws(() => call("a", { atribute: true }), /unknown option "atribute"/);
    assert.equal(["a", "b"].map(call).length, 2);
  }
});

test("unescape agrees with entities on every short sequence of awkward pieces", () => {
  const pieces = [
    "&",
    "&amp",
    "&not",
    "&#",
    "&#x",
    "in",
    "1",
    "80",
    "D800",
    "0".repeat(12),
    ";",
    "=",
    "Ц",
    " ",
  ];
  const long = ["&CounterClockwiseContourIntegral", "&nGt", "&blacksquare", "&Rightarrow"];
  const all = [...pieces, ...long];
  let texts = [""];
  for (let length = 0; length < 4; length++) {
    texts = texts.flatMap((text) => all.map((piece) => text + piece));
    for (const text of texts) {
      assert.equal(unescape(text), decodeHTML(text), text);
      assert.equal(unescape(text, { attribute: true }), decodeHTMLAttribute(text), text);
    }
  }
});

test("unescape knows every name of the standard", needsSuites, () => {
  const json = readFileSync(`${SUITES}/conformance/whatwg/entities.json`, "utf8");
  const entities: Record<string, { characters: string }> = JSON.parse(json);
  for (const [name, { characters }] of Object.entries(entities)) {
    assert.equal(unescape(`a${name} ${name}`), `a${characters} ${characters}`);
  }
});

test("unescape agrees with entities on long text, dense or sparse, with more names than it caches", () => {
  const reference = (index: number) =>
    [`&#${index + 200};`, `&#x${index.toString(16)}`, "&notit;", "&copy="][index % 4];
  for (const between of ["", "a", "\ud800", " Ц😀 ", " ".repeat(300)]) {
    const text = Array.from({ length: 20_000 }, (_, index) => reference(index) + between).join("");
    assert(unescape(text) === decodeHTML(text));
    assert(unescape(text, { attribute: true }) === decodeHTMLAttribute(text));
  }
});
