"""Accuracy and calibration on the sealed set, for each kind of text, beside chardet."""

import json
import subprocess
from collections import defaultdict
from typing import NamedTuple

import _venv

if __name__ == "__main__":
    _venv.enter()

import chardet

ANSWERS = _venv.ROOT / "target/train/answers.jsonl"
BANDS = [0.99, 0.9, 0.5, 0.0]
CASES = 12_000
PYTHON_NAMES = {
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "Big5": "cp950",
    "GBK": "gb18030",
}


class Answer(NamedTuple):
    is_right: bool
    confidence: float


def ask_chardet(data: bytes, text: str) -> Answer:
    result = chardet.detect(data)
    try:
        return Answer(data.decode(result["encoding"] or "ascii") == text, result["confidence"])
    except (LookupError, ValueError):
        return Answer(False, result["confidence"])


def percent_right(answers: list[Answer]) -> str:
    right = sum(answer.is_right for answer in answers)
    return f"{100 * right / len(answers):.1f}" if answers else "-"


def cells(answers: list[Answer]) -> list[str]:
    """The percentage that is right, in all and in each band, with the band's share."""
    bands = defaultdict(list)
    for answer in answers:
        bands[next(least for least in BANDS if answer.confidence >= least)].append(answer)
    shares = [f"{100 * len(bands[least]) / len(answers):.0f}" for least in BANDS]
    rights = [percent_right(bands[least]) for least in BANDS]
    both = zip(rights, shares, strict=True)
    return [percent_right(answers), *(f"{right} ({share})" for right, share in both)]


def report() -> None:
    shapes: dict[str, list[tuple[Answer, Answer]]] = defaultdict(list)
    for case in map(json.loads, ANSWERS.read_text("utf-8").splitlines()[:CASES]):
        data = bytes.fromhex(case["hex"])
        try:
            text = data.decode(PYTHON_NAMES.get(case["encoding"], case["encoding"]))
        except (LookupError, ValueError):
            continue  # Python lacks the encoding or one of its bytes, so chardet cannot be right.
        answers = Answer(case["right"], case["confidence"]), ask_chardet(data, text)
        shapes[case["shape"]].append(answers)
    bands = " | ".join(f"From {least}" for least in BANDS)
    print(f"| Text | Cases | Detector | Right | {bands} |\n| --- | ---: | --- |" + " ---: |" * 5)
    for shape, pairs in sorted(shapes.items()):
        for name, answers in zip(("bukva", "chardet"), zip(*pairs, strict=True), strict=True):
            print(f"| {shape} | {len(pairs):,} | {name} | {' | '.join(cells(list(answers)))} |")


if __name__ == "__main__":
    subprocess.run(["cargo", "xtask", "train", "accuracy"], cwd=_venv.ROOT, check=True)
    report()
