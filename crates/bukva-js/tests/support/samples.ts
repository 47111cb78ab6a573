// Small documents for the tests, and the places that `cargo xtask js --test` names.

import iconv from "iconv-lite";

export const RUSSIAN = "Завтра утром в городе будет туман, а к вечеру пойдёт снег.";
export const FRENCH = "La crêperie du marché est fermée le lundi. À bientôt !";
export const JAPANESE = "今週のおすすめは青森県のりんごです。来月はみかんが入荷します。";

export const encode = (text: string, encoding: string): Buffer => iconv.encode(text, encoding);

export const LIAR_TEXT = `<meta charset="windows-1251"><title>Погода</title><p>${RUSSIAN}</p>`;
/** A page in KOI8-R that declares windows-1251. */
export const LIAR = encode(LIAR_TEXT, "koi8-r");
export const UTF_32_PAGE = encode("\ufeff<p>Hello, world</p>", "utf-32le");
export const PNG = Buffer.from(
  "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06",
  "latin1",
);

export function setting(name: "BUKVA_PACKAGE" | "BUKVA_PLAYGROUND" | "BUKVA_COMMAND"): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`cargo xtask js --test\``);
  return value;
}

/** The folder of the outside suites, if there is one. */
export const SUITES = process.env.BUKVA_TEST_DATA || undefined;
export const needsSuites = { skip: !SUITES && "BUKVA_TEST_DATA is not set" };
