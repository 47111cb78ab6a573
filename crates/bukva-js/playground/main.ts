// Starts the page: its two tabs, and dropping or pasting anywhere on it.

import { byId } from "./dom.js";
import * as file from "./file.js";
import * as text from "./text.js";

type Tab = "file" | "text";
const TABS: Tab[] = ["file", "text"];

function select(chosen: Tab): void {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== chosen;
    byId(`${tab}-tab`).ariaSelected = String(tab === chosen);
    byId(`${tab}-tab`).tabIndex = tab === chosen ? 0 : -1;
  }
}

for (const tab of TABS) {
  byId(`${tab}-tab`).addEventListener("click", () => select(tab));
  byId(`${tab}-tab`).addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const next = tab === "file" ? "text" : "file";
    select(next);
    byId(`${next}-tab`).focus();
  });
}

/** Takes a file from anywhere, and text unless its own box will. */
function receive(event: Event, data: DataTransfer | null): void {
  const [given, pasted] = [data?.files[0], data?.getData("text/plain")];
  const isInBox = event.target instanceof HTMLTextAreaElement;
  // Office programs put a picture of copied text beside it.
  const prefersText = event.type === "paste" && isInBox && Boolean(pasted);
  if (given ? prefersText : isInBox) return;
  // The browser would otherwise leave the page to open what was dropped.
  event.preventDefault();
  if (given) {
    select("file");
    file.open(given);
  } else if (pasted) {
    select("text");
    text.use({ text: pasted, job: "repair" });
  }
}

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  receive(event, event.dataTransfer);
});
addEventListener("paste", (event) => receive(event, event.clipboardData));

text.start();
file.start().catch((error: Error) => {
  byId("failure").textContent = `bukva could not start: ${error.message}.`;
  byId("failure").hidden = false;
});
