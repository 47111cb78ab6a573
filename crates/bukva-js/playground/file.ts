// The tab that reads a file.

import type { Explanation, MenuItem } from "bukva";
import { call, coalesce } from "./client.js";
import { addExamples, byId, element, showStatus } from "./dom.js";
import { FILES } from "./examples.js";
import type { Choice, Reading } from "./jobs.js";
import * as words from "./words.js";

/** A phone has to hold the bytes and a few copies of the text. */
const LARGEST = 100_000_000;

const picker = byId<HTMLInputElement>("picker");
const other = byId<HTMLSelectElement>("other");
const repair = byId<HTMLInputElement>("repair");
const bom = byId<HTMLInputElement>("bom");
const save = byId<HTMLButtonElement>("save");

/** The file last asked for. Answers about any other are dropped. */
let file: File | undefined;
let opened: { verdict: Explanation; inBrowser: Reading } | undefined;
let encoding: string | undefined;

const choice = (): Choice => ({ encoding, repair: repair.checked });
const refuse = (message: string) => showStatus("file-status", message, true);
const fail = (error: Error) => refuse(`The file could not be read: ${error.message}.`);

export async function open(chosen: File): Promise<void> {
  [file, opened, encoding] = [chosen, undefined, undefined];
  const { name, size } = chosen;
  byId("report").hidden = true;
  if (size === 0) return refuse(`${name} is empty, so there is nothing to read.`);
  if (size > LARGEST) {
    const limit = words.size(LARGEST);
    return refuse(`${name} is over this page's limit of ${limit}. The bukva command has none.`);
  }
  showStatus("file-status", `Reading ${name}…`);
  try {
    const result = await call("open", chosen);
    if (file !== chosen) return;
    if (result.verdict.binary) {
      return refuse(
        `${name} is not text. It is binary data, such as an image, an archive or a PDF.`,
      );
    }
    opened = result;
    showVerdict(chosen, result.verdict);
    byId("browser-verb").textContent =
      `A browser ${result.inBrowser.isGuess ? "might" : "would"} show`;
    showReading("browser", result.inBrowser);
    await preview();
  } catch (error) {
    if (file === chosen) fail(error as Error);
  }
}

function showVerdict({ name, size }: File, verdict: Explanation): void {
  byId("file-name").replaceChildren(element("bdi", {}, name), ` · ${words.size(size)}`);
  byId("headline").textContent = words.headline(verdict);
  byId("reason").textContent = words.reason(verdict);
  const notes = [...verdict.notes, verdict.garbled ?? ""].filter(Boolean);
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, words.sentence(note))));
  repair.checked = verdict.garbled !== null;
  byId("repair-choice").hidden = !repair.checked;
  // Without a byte order mark, Excel reads UTF-8 in the system's legacy encoding.
  bom.checked = /\.[ct]sv$/i.test(name);
  byId("bom-choice").hidden = !bom.checked;
  showClaims(verdict);
  showMenu(verdict);
}

function showClaims({ claims, source, encoding, prohibited, menu }: Explanation): void {
  const row = (who: string, claim: string, outcome: string, style = "") =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, who),
      element("td", {}, claim),
      element("td", {}, element("span", { className: `badge ${style}` }, outcome)),
    );
  const rows = claims.map(({ source, label, offset, fate }) => {
    const style = fate === "refuted" ? "bad" : fate === "wins" ? "good" : "";
    const place = offset ? `, at byte ${offset}` : "";
    return row(words.SOURCES[source] + place, label, words.FATES[fate], style);
  });
  if (claims.length === 0) rows.push(row("Declaration", "none", "Absent"));
  if (prohibited) rows.push(row(words.SOURCES.detected, prohibited, "Refused", "bad"));
  else if (source === "detected" || source === "default") {
    rows.push(row(words.SOURCES[source], encoding, words.FATES.wins, "good"));
  } else if ((menu[0]?.confidence ?? 0) >= 0.5) {
    rows.push(row(words.SOURCES.detected, encoding, words.FATES.agrees));
  }
  byId("claims").replaceChildren(...rows);
}

function showMenu({ menu, claims, prohibited }: Explanation): void {
  const MOST_GUESSES = 4;
  const isClaimed = (name: string) => claims.some((claim) => claim.encoding === name);
  const isPlausible = (item: MenuItem) =>
    item.confidence >= 0.01 || !item.preview.includes("\ufffd");
  const guesses = menu.filter((item, at) => at === 0 || isPlausible(item)).slice(0, MOST_GUESSES);
  const items = menu.filter((item) => guesses.includes(item) || isClaimed(item.encoding));
  const options = items.map((item, at) => {
    // The first is bukva's own reading, which mends mixed files as a named encoding would not.
    const checked = at === 0 && !prohibited;
    const value = checked ? "" : item.encoding;
    return element(
      "label",
      {},
      element("input", { type: "radio", name: "encoding", value, checked }),
      element("b", {}, item.encoding),
      element("span", { className: "quiet" }, words.percent(item.confidence)),
      element("samp", {}, item.preview),
    );
  });
  byId("menu").replaceChildren(...options);
  other.value = "";
}

function showReading(side: "browser" | "bukva", reading: Reading | undefined): void {
  byId(`${side}-encoding`).textContent = reading?.encoding ?? "nothing yet";
  byId(`${side}-text`).textContent = reading?.text ?? "";
}

const preview = coalesce(async () => {
  const current = opened;
  if (!current) return;
  const isRefused = current.verdict.prohibited !== null && encoding === undefined;
  byId("readings").ariaBusy = "true";
  const reading = isRefused ? undefined : await call("preview", choice());
  if (current !== opened) return;
  byId("readings").ariaBusy = "false";
  byId("bukva-verb").textContent = encoding ? "With your choice" : "bukva reads";
  // On a phone the text is out of sight of the menu.
  byId("other-line").textContent = reading?.text.match(/.{0,20}[\u0080-\uffff].{0,80}/u)?.[0] ?? "";
  byId("other-line").hidden = !encoding || byId("menu").querySelector(":checked") !== null;
  showReading("bukva", reading);
  save.disabled = isRefused;
  byId("excerpt").textContent = caveats(current.inBrowser, reading).join(" ");
  showStatus("file-status", "");
  if (byId("report").hidden) {
    byId("report").hidden = false;
    byId("headline").focus();
  }
});

function caveats(inBrowser: Reading, reading: Reading | undefined): string[] {
  const { isWhole, firstLine, malformed } = reading ?? inBrowser;
  return [
    !isWhole && `This is an excerpt, from line ${firstLine}. The copy has it all.`,
    reading &&
      malformed > 0 &&
      `${words.count(malformed, "sequence")} of bytes could not be read (\ufffd).`,
    inBrowser.isGuess && "Nothing tells a browser the encoding, so yours may guess another.",
  ].filter((caveat) => typeof caveat === "string");
}

function choose(name: string): void {
  encoding = name || undefined;
  other.value = name;
  for (const radio of byId("menu").querySelectorAll("input")) radio.checked = radio.value === name;
  preview().catch(fail);
}

async function saveCopy(): Promise<void> {
  const download = file!.name.replace(/(?<=.)(\.[^.]+)?$/, ".utf8$1");
  const href = URL.createObjectURL(await call("save", choice(), bom.checked));
  element("a", { href, download }).click();
  // The download reads the blob after this returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function start(): Promise<void> {
  byId("limit").textContent = words.size(LARGEST);
  addExamples("file-examples", FILES, (make) => open(make()));
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    // Otherwise to pick the same file again would do nothing.
    picker.value = "";
  });
  byId("menu").addEventListener("change", ({ target }) =>
    choose((target as HTMLInputElement).value),
  );
  other.addEventListener("change", () => choose(other.value));
  repair.addEventListener("change", () => preview().catch(fail));
  save.addEventListener("click", () => saveCopy().catch(fail));

  const names = (await call("encodings")).map(({ name }) => name);
  names.sort(new Intl.Collator("en", { numeric: true }).compare);
  other.append(new Option("Choose…", ""), ...names.map((name) => new Option(name)));
}
