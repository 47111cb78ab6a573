"""Measures repair beside ftfy: how much it mends, how much good text it changes, and its speed."""

import argparse
import html
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import _venv
from _corpus import HANDBOOK, THAI, handbook, html_files

if __name__ == "__main__":
    _venv.enter()

import ftfy

import bukva
from python import race

WESTERN = ["cp1252", "iso8859_15", "mac_roman", "cp850", "cp437"]
CENTRAL = ["cp1250", "iso8859_2", "iso8859_16", "cp852"]
CYRILLIC = ["cp1251", "koi8_r", "koi8_u", "cp866", "iso8859_5", "mac_cyrillic", "cp855"]

# A script, its translations, and the legacy encodings that it was written in.
SCRIPTS = [
    ("Latin, Western", ["fr-FR", "de-DE", "es-ES", "pt-BR", "nb-NO"], WESTERN),
    ("Latin, Central", ["pl-PL", "cs-CZ", "hr-HR"], CENTRAL),
    ("Latin, Turkish", ["tr-TR"], ["cp1254", "iso8859_3"]),
    ("Cyrillic", ["ru-RU"], CYRILLIC),
    ("Greek", ["el-GR"], ["cp1253", "iso8859_7"]),
    ("Arabic", ["ar-MA", "fa-IR"], ["cp1256", "iso8859_6"]),
    ("Chinese", ["zh-CN", "zh-TW"], ["gbk", "big5"]),
    ("Japanese", ["ja-JP"], ["cp932", "euc_jp"]),
    ("Korean", ["ko-KR"], ["cp949"]),
]
OTHERS = ["cp874", "cp1255", "cp1257", "cp1258", *(f"iso8859_{n}" for n in (4, 8, 10, 13, 14))]
READERS = sorted({*OTHERS, *(codec for _, _, codecs in SCRIPTS for codec in codecs)})

# Lengths are in characters outside ASCII, which are all that can be garbled.
LENGTHS = {"1-3": range(1, 4), "4-11": range(4, 12), "12+": range(12, 200)}
SAMPLES_PER_PAIR = 8

LOOK_ALIKES = dict(zip("aeopcxy", "\u0430\u0435\u043e\u0440\u0441\u0445\u0443", strict=True))
# Lines that may be garbled already.
DAMAGED = re.compile("[\x00-\x1f\x80-\x9f\ufffdÂÃ]|â€")

# At 100 MB, ftfy would take minutes.
SIZES = {"100 B": 100, "10 KB": 10**4, "1 MB": 10**6}

MENDERS: list[Callable[[str], str]] = [lambda text: bukva.repair(text).text, ftfy.fix_encoding]


@cache
def prose(locale: str) -> list[str]:
    """The distinct lines of a translation's text that are not all ASCII."""
    pages = "\n".join(page.decode() for page in handbook(locale))
    text = html.unescape(re.sub("<[^>]*>", "", re.sub("</(div|h.|li|td|title)>", "\n", pages)))
    return list(dict.fromkeys(line.strip() for line in text.split("\n") if not line.isascii()))


def sentences(locales: list[str], length: range) -> list[str]:
    split = (re.split("(?<=[.!?]) +|(?<=。)", line) for locale in locales for line in prose(locale))
    return [
        sentence
        for parts in split
        for sentence in parts
        if sum(c > "\x7f" for c in sentence) in length
    ]


def misread(text: str, writer: str, reader: str) -> str | None:
    """The text garbled, unless that changes nothing or loses something."""
    try:
        data = text.encode(writer)
        if reader.startswith("cp125") or reader == "cp874":
            # Browsers and Windows give controls for the bytes that these leave undefined.
            escaped = data.decode(reader, "surrogateescape")
            garbled = escaped.translate({0xDC00 + byte: byte for byte in range(0x80, 0xA0)})
            garbled.encode()
        else:
            garbled = data.decode(reader)
    except UnicodeError:
        return None
    return garbled if garbled != text else None


def cases(pool: list[str], writers: list[str], readers: list[str]) -> Iterator[tuple[str, str]]:
    choose = random.Random(5).choices
    count = SAMPLES_PER_PAIR * len(READERS) // len(readers)
    for writer in writers:
        for reader in readers:
            for text in choose(pool, k=count) if pool else []:
                if damaged := misread(text, writer, reader):
                    yield damaged, text


def print_mended(_: argparse.Namespace) -> None:
    for title, from_utf8, readers in [
        ("UTF-8 read as windows-1252", True, ["cp1252"]),
        ("UTF-8 read as any encoding", True, READERS),
        ("A legacy encoding read as windows-1252", False, ["cp1252"]),
        ("A legacy encoding read as any other", False, READERS),
    ]:
        print(f"\n### {title}: % mended, bukva / ftfy\n\n| Script | {' | '.join(LENGTHS)} |")
        print("| --- " * (1 + len(LENGTHS)) + "|")
        total: Counter[str] = Counter()
        for script, locales, legacy in SCRIPTS:
            cells = []
            for length in LENGTHS.values():
                pool = sentences(locales, length)
                pairs = list(cases(pool, ["utf-8"] if from_utf8 else legacy, readers))
                ours, theirs = (
                    sum(mend(given) == text for given, text in pairs) for mend in MENDERS
                )
                total.update(cases=len(pairs), bukva=ours, ftfy=theirs)
                enough = len(pairs) >= 30
                cells.append(
                    f"{ours / len(pairs):.0%} / {theirs / len(pairs):.0%}" if enough else ""
                )
            print(f"| {script} | {' | '.join(cells).replace('%', '')} |", flush=True)
        print(f"\nIn all: {dict(total)}")


def visible_lines(folder: Path) -> list[str]:
    pages = (bukva.decode(page).text for page in html_files(folder))
    texts = (re.sub(r"(?is)<(script|style).*?</\1>", "", page) for page in pages)
    lines = (line.strip() for text in texts for line in re.split(r"<[^>]*>|[\n\r\t]", text))
    return sorted({line for line in lines if 15 < len(line) < 300 and not DAMAGED.search(line)})


def with_look_alike(line: str, choose: random.Random) -> str:
    at = choose.choice([at for at, letter in enumerate(line) if letter in LOOK_ALIKES])
    return line[:at] + LOOK_ALIKES[line[at]] + line[at + 1 :]


def print_hard(args: argparse.Namespace) -> None:
    print("\n### Hard lines: % right, bukva / ftfy\n")
    for folder in args.folders or [HANDBOOK]:
        lines, choose = visible_lines(folder), random.Random(5)
        spaced = [pair for pair in zip(garbled(lines), lines, strict=True) if "\xa0" in pair[0]]
        prose = (
            line for line in lines if line.isascii() and len(re.findall(r"\b[a-z]+ ", line)) > 2
        )
        swapped = [with_look_alike(line, choose) for line in prose if set(line) & set(LOOK_ALIKES)]
        for title, pairs in [
            ("flattened no-break space", [(a.replace("\xa0", " "), b) for a, b in spaced]),
            ("one look-alike letter", [(line, line) for line in swapped]),
        ]:
            right = (sum(mend(given) == meant for given, meant in pairs) for mend in MENDERS)
            shares = " / ".join(f"{count / max(len(pairs), 1):.2%}" for count in right)
            print(f"{folder}: {len(pairs)} lines with {title}: {shares}")


def print_alarms(args: argparse.Namespace) -> None:
    print("\n### Changed lines in good text\n")
    for folder in [HANDBOOK, *args.folders]:
        texts = [bukva.decode(page).text for page in html_files(folder)]
        lines = [line for text in texts for line in text.split("\n")]
        others = [line for line in lines if not line.isascii()]
        changed = [line for line in others if bukva.repair(line).steps]
        theirs = sum(ftfy.fix_encoding(line) != line for line in others)
        print(f"{folder}: {len(lines)} lines, {len(others)} not ASCII")
        print(f"  changed by ftfy: {theirs}\n  changed by bukva: {len(changed)}")
        for line in changed:
            print(f"    {line.strip()[:200]!a}")


def garbled(texts: list[str]) -> list[str]:
    return [misread(text, "utf-8", "cp1252") or text for text in texts]


def run(mend: Callable[[str], str], texts: list[str]) -> Callable[[], object]:
    # Slicing makes a new string, so that CPython's cached UTF-8 does not flatter bukva.
    return lambda: [mend(text[1:]) for text in texts]


def print_speed(args: argparse.Namespace) -> None:
    columns = [
        f"{state} {unit}" for unit in ("pages", "paragraphs") for state in ("Good", "Garbled")
    ]
    print(f"\n### Times as fast as ftfy.fix_encoding\n\n| Translation | {' | '.join(columns)} |")
    print("| --- " * (1 + len(columns)) + "|")
    for locale in ["fr-FR", "de-DE", "pl-PL", "ru-RU", "ar-MA", "zh-CN", "ja-JP"]:
        pages = [" " + page.decode() for page in handbook(locale)[::8]]
        paragraphs = [" " + line for line in prose(locale)[::4]]
        cells = []
        for texts in [pages, garbled(pages), paragraphs, garbled(paragraphs)]:
            ours, theirs = race([run(mend, texts) for mend in MENDERS], args.millis / 1000)
            size = sum(len(text.encode()) for text in texts)
            cells.append(f"{theirs / ours:.0f}x, {size / ours / 1e6:.0f} MB/s")
        print(f"| {locale} | {' | '.join(cells)} |", flush=True)


def print_lines(args: argparse.Namespace) -> None:
    print("\n### Single lines: times as fast as ftfy.fix_encoding\n")
    for folder in args.folders or [HANDBOOK]:
        others = [line for line in visible_lines(folder) if not line.isascii()]
        lines = random.Random(5).sample(others, min(len(others), 4000))
        for state, texts in [("good", lines), ("garbled", garbled(lines))]:
            padded = [" " + text for text in texts]
            ours, theirs = race([run(mend, padded) for mend in MENDERS], args.millis / 1000)
            each = ours / len(texts) * 1e9
            print(f"{folder}: {len(texts)} {state} lines: {theirs / ours:.1f}x, {each:.0f} ns each")


def print_sizes(args: argparse.Namespace) -> None:
    russian = "\n".join(prose("ru-RU"))
    kinds = {
        "Dense Thai": THAI,
        "Chinese, no markup": re.sub("[^\u3000-\uffff]", "", "".join(prose("zh-CN"))),
        "One long script": f"<script>{russian}",
        "A stray on each line": russian.replace("\n", " \ufffd\n"),
    }
    kinds |= {f"{name}, garbled": garbled([text])[0] for name, text in kinds.items()}
    print(f"\n### The same by size\n\n| Input | {' | '.join(SIZES)} |")
    print("| --- " * (1 + len(SIZES)) + "|")
    for name, text in kinds.items():
        data = (text * (1 + 10**6 // len(text))).encode()
        cells = []
        for size in SIZES.values():
            cuts = range(0, max(size, 10**5), size)
            texts = [" " + data[at : at + size].decode(errors="ignore") for at in cuts]
            ours, theirs = race([run(mend, texts) for mend in MENDERS], args.millis / 1000)
            cells.append(f"{theirs / ours:.1f}x")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


TABLES = {
    "mended": print_mended,
    "hard": print_hard,
    "alarms": print_alarms,
    "speed": print_speed,
    "lines": print_lines,
    "sizes": print_sizes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="good pages, to look for alarms in")
    parser.add_argument("--only", action="append", choices=TABLES)
    parser.add_argument("--millis", type=int, default=200, help="how long to spend on a cell")
    args = parser.parse_args()
    for name in args.only or TABLES:
        TABLES[name](args)


if __name__ == "__main__":
    main()
