// The tab that mends, escapes or unescapes pasted text.

import type { Repair, Step } from "bukva";
import { call, coalesce } from "./client.js";
import { addExamples, byId, element, showStatus } from "./dom.js";
import { TEXTS } from "./examples.js";
import { MOST_SHOWN } from "./excerpt.js";
import * as words from "./words.js";

const MOST_STEPS = 100;
const LONGEST_QUOTE = 60;

const input = byId<HTMLTextAreaElement>("input");
const copy = byId<HTMLButtonElement>("copy");
const jobs = [...byId("jobs").querySelectorAll("input")];
const isChecked = (id: string) => byId<HTMLInputElement>(id).checked;

let result = "";

const update = coalesce(async () => {
  const [text, job] = [input.value, jobs.find((radio) => radio.checked)!.value];
  byId("attribute-choice").hidden = job === "repair";
  byId("ascii-choice").hidden = job !== "escape";
  try {
    const request = { text, job, attribute: isChecked("attribute"), ascii: isChecked("ascii") };
    const changed = await call("transform", request);
    show(text, changed);
    showStatus("text-status", text && summary(job, text, changed));
  } catch (error) {
    show("", { text: "", steps: [] });
    showStatus("text-status", words.sentence((error as Error).message), true);
  }
});

function summary(job: string, before: string, { text, steps }: Repair): string {
  if (text === before)
    return job === "repair" ? "Nothing here looks garbled." : `Nothing to ${job}.`;
  const done = job === "repair" ? `Mended ${words.count(steps.length, "span")}.` : "";
  const isCut = text.length > MOST_SHOWN || steps.length > MOST_STEPS;
  return isCut ? `${done} Only the start is shown, but Copy takes it all.` : done;
}

function show(before: string, { text, steps }: Repair): void {
  result = text;
  copy.disabled = text === "";
  copy.textContent = "Copy";
  const visible = text.slice(0, MOST_SHOWN);
  const marked = steps.slice(0, MOST_STEPS).filter(({ mended }) => mended[0] < visible.length);
  const parts: (Node | string)[] = [];
  let shown = 0;
  for (const { mended, description } of marked) {
    parts.push(visible.slice(shown, mended[0]));
    parts.push(element("mark", { title: description }, visible.slice(...mended)));
    shown = mended[1];
  }
  byId("output").replaceChildren(...parts, visible.slice(shown));
  byId("steps").replaceChildren(...marked.map((step) => describe(step, before, text)));
}

function describe(step: Step, before: string, after: string): HTMLElement {
  const quote = (text: string, [start, end]: [number, number]) =>
    end - start > LONGEST_QUOTE
      ? `${text.slice(start, start + LONGEST_QUOTE)}…`
      : text.slice(start, end);
  return element(
    "li",
    {},
    element("bdi", { className: "garbled" }, quote(before, step.span)),
    " → ",
    element("bdi", { className: "mended" }, quote(after, step.mended)),
    element(
      "small",
      { className: "quiet" },
      `${step.description} · ${words.percent(step.confidence)}`,
    ),
  );
}

export function use({ text, job }: { text: string; job: string }): void {
  input.value = text;
  for (const radio of jobs) radio.checked = radio.value === job;
  update();
}

async function copyResult(): Promise<void> {
  try {
    await navigator.clipboard.writeText(result);
    copy.textContent = "Copied";
  } catch {
    // Browsers give the clipboard only to pages on https or localhost.
    byId("output").replaceChildren(result);
    getSelection()?.selectAllChildren(byId("output"));
    showStatus("text-status", "The text is selected: copy it with your keyboard or menu.");
  }
}

export function start(): void {
  addExamples("text-examples", TEXTS, use);
  byId("text").addEventListener("input", update);
  copy.addEventListener("click", copyResult);
}
