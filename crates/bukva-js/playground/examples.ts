// The examples. Each file is made when it is asked for, so that its text can be read here.

/** Browsers have no encoder but UTF-8's, so this tries their decoder on every one or two bytes. */
function encode(text: string, encoding: string): Uint8Array<ArrayBuffer> {
  const [decoder, codes] = [new TextDecoder(encoding), new Map<string, number[]>()];
  const learn = (...code: number[]) => codes.set(decoder.decode(Uint8Array.from(code)), code);
  for (let lead = 0xff; lead >= 0x81 && encoding === "shift_jis"; lead--) {
    for (let trail = 0x40; trail < 0xff; trail++) learn(lead, trail);
  }
  for (let byte = 0; byte <= 0xff; byte++) learn(byte);
  return Uint8Array.from([...text].flatMap((character) => codes.get(character) ?? []));
}

const file = (name: string, encoding: string, lines: string[]) => (): File =>
  new File([encode(`${lines.join("\n")}\n`, encoding)], name);

export const FILES: Record<string, () => File> = {
  "A page that lies": file("pogoda.html", "koi8-r", [
    "<!DOCTYPE html>",
    '<meta charset="windows-1251">',
    "<title>Прогноз погоды</title>",
    "<h1>Погода на выходные</h1>",
    "<p>В субботу утром будет туман.</p>",
    "<p>К вечеру пойдёт мокрый снег.</p>",
    "<p>В воскресенье ясно и морозно.</p>",
  ]),
  "Czech subtitles": file("nadrazi.srt", "windows-1250", [
    "1\n00:00:02,000 --> 00:00:04,500\nPromiňte, kdy odjíždí příští vlak?\n",
    "2\n00:00:05,000 --> 00:00:08,000\nZa čtvrt hodiny, z třetího nástupiště.\n",
    "3\n00:00:08,500 --> 00:00:10,000\nDěkuji, to ještě stihnu.",
  ]),
  "A Japanese CSV": file("zaiko.csv", "shift_jis", [
    "商品名,産地,在庫,備考",
    "りんご,青森県,120,今週のおすすめです",
    "みかん,和歌山県,85,来月に入荷します",
    "緑茶,静岡県,40,残りわずかです",
  ]),
  "A page saved garbled": () =>
    new File(
      [
        '<meta charset="utf-8">\n<h1>CrÃªperie du marchÃ©</h1>\n<p>FermÃ© le lundi. Ã€ bientÃ´t !</p>\n',
      ],
      "creperie.html",
    ),
};

export const TEXTS: Record<string, { job: string; text: string }> = {
  "An email": {
    job: "repair",
    text: "Subject: Ïðèâåò èç Ìîñêâû\n\nWeâ€™ll meet at the cafÃ© on Friday.\nDas FrÃ¼hstÃ¼ck kostet 12 â‚¬.",
  },
  "Garbled twice": { job: "repair", text: "La rÃƒÂ©union est reportÃƒÂ©e au mois de fÃƒÂ©vrier." },
  References: { job: "unescape", text: "Fish &amp; chips &mdash; &pound;9 &#x1F41F; &copy 2027" },
  Markup: { job: "escape", text: '<a href="?q=crème&page=2">Crème brûlée</a>' },
};
