// Puts bukva's findings in plain words.

import type { Claim, Explanation, Source } from "bukva";

export const SOURCES: Record<Source, string> = {
  bom: "Byte order mark",
  override: "Your choice",
  header: "Header",
  meta: "Declaration",
  xml: "XML declaration",
  detected: "The bytes",
  default: "The default",
};

export const FATES: Record<Claim["fate"], string> = {
  wins: "Followed",
  agrees: "Agrees",
  outranked: "Outranked",
  refuted: "False",
  "unknown-label": "Unknown name",
  ignored: "Ignored",
};

/** Rounds down, so that only what is certain shows as 100%. */
export function percent(confidence: number): string {
  const floored = Math.floor(confidence * 1000 + 1e-3) / 10;
  return floored < 1 ? "<1%" : `${floored >= 99 ? floored : Math.floor(floored)}%`;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function languageName(tag: string | null | undefined): string {
  return tag && tag !== "und"
    ? (new Intl.DisplayNames("en", { type: "language" }).of(tag) ?? "")
    : "";
}

export function headline({ encoding, prohibited, confidence, source, menu }: Explanation): string {
  if (prohibited) return `This file is in ${prohibited}, which web pages may not use`;
  if (source === "default" && encoding !== "UTF-8") return "This file is plain ASCII";
  const language = languageName(menu[0]?.language);
  const verb = confidence >= 0.9 ? "is" : confidence >= 0.5 ? "is probably" : "may be";
  return `This file ${verb} ${language && `${language} text `}in ${encoding}`;
}

export function reason({ prohibited, source, confidence, claims, menu }: Explanation): string {
  if (prohibited) {
    const isOffered = menu.some((item) => item.encoding === prohibited);
    const advice = isOffered ? "If you trust the file, choose it below." : "bukva cannot read it.";
    return `That encoding can hide scripts from filters. ${advice}`;
  }
  const refuted = claims.find((claim) => claim.fate === "refuted");
  const start = refuted ? `It claims ${refuted.label}, which is false. ` : "";
  switch (source) {
    case "bom":
      return `${start}Its byte order mark says so.`;
    case "detected": {
      const advice = confidence < 0.9 ? " Check the text, and try the other readings below." : "";
      return `${start}From the bytes, bukva is ${percent(confidence)} sure.${advice}`;
    }
    case "default":
      return `${start}It has nothing that would read differently in another common encoding.`;
    default:
      return `${start}It declares that encoding, and the bytes agree.`;
  }
}
