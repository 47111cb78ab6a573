"""Accuracy against speed, for each detector that Python can call. Draws a chart of them."""

import json
import math
import os
import re
import statistics
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import _venv
from _corpus import labelled

if __name__ == "__main__":
    _venv.enter()

import cchardet
import chardet
import chardetng_py
import charset_normalizer
from resiliparse.parse.encoding import detect_encoding

import bukva
from python import race

CHART = _venv.ROOT / "target/detection.svg"
LABEL = re.compile(rb"(?i)((?:charset|coding)\s*[=:]\s*(?:\\?[\"']|&quot;)?\s*)([\w.:-]+)")

DETECTORS: dict[str, Callable[[bytes], str | None]] = {
    "bukva": lambda page: bukva.sniff(page).encoding,
    "chardet": lambda page: chardet.detect(page)["encoding"],
    "cchardet": lambda page: cchardet.detect(page)["encoding"],
    "chardetng": chardetng_py.detect,
    "charset-normalizer": lambda page: charset_normalizer.detect(page)["encoding"],
    "resiliparse": lambda page: detect_encoding(page, html5_compatible=False),
}


class Score(NamedTuple):
    name: str
    percent_right: float
    microseconds: float


def pages() -> Iterator[tuple[bytes, str]]:
    """The labelled legacy files, with their declarations blanked out, and their true text."""
    with zipfile.ZipFile(Path(os.environ["BUKVA_TEST_DATA"], "corpus/pages.zip")) as archive:
        for case in map(json.loads, archive.read("cases.jsonl").splitlines()):
            if case["set"] == "legacy":
                page = LABEL.sub(
                    lambda found: found[1] + b" " * len(found[2]), archive.read(case["file"])
                )
                yield page, bukva.decode(page, encoding=case["label"]).text


def is_right(page: bytes, answer: str | None, text: str) -> bool:
    """An answer counts if either the web's or Python's meaning of the name gives the text."""
    for read in (lambda name: bukva.decode(page, encoding=name).text, page.decode):
        try:
            if answer and read(answer) == text:
                return True
        except (LookupError, ValueError):
            continue
    return False


def score(name: str, cases: list[tuple[bytes, str]]) -> Score:
    seconds, answers = [], []
    for page, _ in cases:
        start = time.perf_counter()
        answers.append(DETECTORS[name](page))
        seconds.append(time.perf_counter() - start)
    right = sum(
        is_right(page, answer, text) for (page, text), answer in zip(cases, answers, strict=True)
    )
    return Score(name, 100 * right / len(cases), 1e6 * statistics.median(seconds))


def chart(scores: list[Score]) -> str:
    def x(microseconds: float) -> float:
        return round(70 + 140 * math.log10(microseconds), 1)

    def y(percent: float) -> float:
        return round(24 + 10 * (100 - percent), 1)

    def text(left: float, top: float, anchor: str, words: str, style: str = "") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" {style}>{words}</text>'

    parts = ['<rect width="680" height="330" fill="white"/>']
    for percent in range(75, 101, 5):
        parts.append(f'<path d="M70 {y(percent)}H630" stroke="#ddd"/>')
        parts.append(text(62, y(percent) + 4, "end", f"{percent}%"))
    for power, label in enumerate(["1 µs", "10 µs", "100 µs", "1 ms", "10 ms"]):
        parts.append(text(x(10**power), 294, "middle", label))
    parts.append(text(350, 318, "middle", "Median time a file"))
    parts.append(text(-150, 18, "middle", "Files right", 'transform="rotate(-90)"'))
    for name, percent, microseconds in scores:
        style = 'fill="#c2410c" font-weight="bold"' if name == "bukva" else 'fill="#334155"'
        parts.append(f'<circle cx="{x(microseconds)}" cy="{y(percent)}" r="5" {style}/>')
        parts.append(text(x(microseconds) + 9, y(percent) + 4, "start", name, style))
    size = 'viewBox="0 0 680 330" width="680" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])


def print_files() -> None:
    files = [file for _, file in labelled(Path(os.environ["BUKVA_TEST_DATA"], "corpus/files.zip"))]
    detectors = [partial(bukva.sniff, content_type="text/plain"), chardet.detect]
    ours, theirs = race([partial(lambda run: [*map(run, files)], each) for each in detectors], 0)
    each = ours / len(files) * 1e6
    print(f"\n{len(files)} everyday files: {each:.1f} µs each, {theirs / ours:.0f}x chardet")


def main() -> None:
    if "BUKVA_TEST_DATA" not in os.environ:
        print("Skipped: BUKVA_TEST_DATA does not name the folder of labelled pages.")
        return
    cases = list(pages())
    scores = [score(name, cases) for name in DETECTORS]
    print(f"| Detector | Right, of {len(cases)} | Median |\n| --- | ---: | ---: |")
    for name, percent, microseconds in scores:
        print(f"| {name} | {percent:.1f}% | {microseconds:,.1f} µs |")
    CHART.write_text(chart(scores), "utf-8")
    print_files()


if __name__ == "__main__":
    main()
