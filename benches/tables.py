"""Times the codec on a large file, and `bukva.columns` on a million names, beside their rivals."""

import argparse
import codecs
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import _venv
from _corpus import handbook, labelled

if __name__ == "__main__":
    _venv.enter()

import cchardet
import faker
import ftfy
import pyarrow

import bukva
from bukva import columns
from python import race

BLOCK = 1 << 20
FILES = [("ru-RU", "cp1251"), ("fr-FR", "cp1252"), ("ja-JP", "cp932"), ("ru-RU", "utf-8")]
# A labelled set gives a row for each encoding of which it has this many bytes.
LEAST_VARIETY = 750_000
NAMES = [("ru_RU", "cp1251"), ("fr_FR", "cp1252"), ("ja_JP", "cp932")]
GARBLED_LOCALES = ["en_US", "fr_FR", "de_DE", "es_ES", "pl_PL", "tr_TR", "ru_RU", "ja_JP"]
# The rivals take each cell alone, so they are timed on a part of the column.
RIVALS_SHARE = 100

PEAK_MEMORY = """
import re, sys, bukva
with open(sys.argv[1], encoding="bukva") as file:
    while file.read(1 << 20): pass
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def read_blocks(path: Path, encoding: str) -> None:
    with path.open(encoding=encoding) as file:
        while file.read(BLOCK):
            pass


def is_read_alike(path: Path, codec: str) -> bool:
    with path.open(encoding="bukva") as ours, path.open(encoding=codec) as theirs:
        blocks = iter(partial(theirs.read, BLOCK), "")
        return all(ours.read(BLOCK) == block for block in blocks) and not ours.read()


def contents(sets: list[Path]) -> Iterator[tuple[str, str, bytes]]:
    """A row's name, its codec, and what to fill its file with."""
    for locale, codec in FILES:
        yield locale, codec, b"".join(handbook(locale, codec, None))
    for path in sets:
        groups = defaultdict(list)
        for label, data in labelled(path):
            codec = codecs.lookup(label.replace("windows-", "cp")).name
            # The codec must be right for all of it: some files are damaged or mixed, or have a BOM.
            text = bukva.decode(data, content_type=f"text/plain; charset={label}").text
            if codec != "utf-16" and text.encode(codec, "replace") == data:
                groups[codec].append(data + b"\n")
        for codec, files in sorted(groups.items()):
            if sum(map(len, files)) >= LEAST_VARIETY:
                yield path.name, codec, b"".join(files)


def print_files(size: int, sets: list[Path], rows: list[str]) -> None:
    """No codec can beat Latin-1's ratio, as the rest of the time goes to `io` itself. That is most
    of it where lines end in CR LF."""
    print("| File | bukva | Against `open` | Latin-1 | Peak memory | Same text |")
    print("| --- " * 6 + "|")
    for source, codec, pages in contents(sets):
        if rows and not any(part in f"{source} {codec}" for part in rows):
            continue
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "large.txt")).open("wb") as file:
                file.writelines([pages] * (size // len(pages) + 1))
            runs = [partial(read_blocks, path, name) for name in ("bukva", codec, "latin-1")]
            ours, theirs, least = race(runs, 0)
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path])) / 1000
            print(
                f"| {source} {codec} | {path.stat().st_size / ours / 1e9:.2f} GB/s "
                f"| {theirs / ours:.2f}x | {theirs / least:.2f}x "
                f"| {peak:.0f} MB | {is_read_alike(path, codec)} |",
                flush=True,
            )


def names(locales: Sequence[str], count: int) -> list[str]:
    """Names that pair first and last names at random, so that few are repeated."""
    choose, people = random.Random(1), []
    for locale in locales:
        fake = faker.Faker(locale)
        fake.seed_instance(1)
        first, last = ([make() for _ in range(1000)] for make in (fake.first_name, fake.last_name))
        share = count // len(locales)
        people += map("{} {}".format, choose.choices(first, k=share), choose.choices(last, k=share))
    choose.shuffle(people)
    return people


def garble_a_tenth(people: list[str]) -> list[str]:
    """Reads the UTF-8 of one name in ten as Latin-1. ASCII names cannot be among them."""
    others = [index for index, name in enumerate(people) if not name.isascii()]
    cells = people.copy()
    for index in random.Random(2).sample(others, len(people) // 10):
        cells[index] = people[index].encode().decode("latin-1")
    return cells


def print_column(
    name: str,
    ours: Callable[[Any], Any],
    rival: Callable[[Any], str],
    cells: list[Any],
    right: list[str],
) -> None:
    array, part = pyarrow.array(cells), cells[: len(cells) // RIVALS_SHARE]
    runs = [partial(ours, array), partial(ours, cells), lambda: [*map(rival, part)]]
    arrow, as_list, theirs = race(runs, 0)
    theirs *= RIVALS_SHARE
    wrong = [sum(map(str.__ne__, texts, right)) / len(texts) for texts in (ours(cells), runs[2]())]
    print(
        f"| {name} | {arrow * 1e3:.0f} ms | {theirs / arrow:.0f}x | {as_list * 1e3:.0f} ms "
        f"| {theirs / as_list:.0f}x | {wrong[0]:.3%} | {wrong[1]:.3%} |",
        flush=True,
    )


def with_cchardet(cell: bytes) -> str:
    try:
        return cell.decode(cchardet.detect(cell)["encoding"] or "utf-8", "replace")
    except LookupError:
        return ""


def print_columns(count: int) -> None:
    print(
        "| Column | Arrow | Ratio | List | Ratio | Wrong | Rival's wrong |\n" + "| --- " * 7 + "|"
    )
    people = names(GARBLED_LOCALES, count)
    print_column("repair", columns.repair, ftfy.fix_encoding, garble_a_tenth(people), people)
    for locale, codec in NAMES:
        cells = [name.encode(codec, "ignore") for name in names([locale], count)]
        right = [cell.decode(codec) for cell in cells]
        print_column(f"decode {locale} {codec}", columns.decode, with_cchardet, cells, right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, help="labelled sets, to fill files with")
    parser.add_argument("--row", action="append", help="time only the files named with this")
    parser.add_argument("--only", choices=["files", "columns"])
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of each file")
    parser.add_argument("--cells", type=int, default=1_000_000)
    args = parser.parse_args()
    if args.only != "columns":
        print_files(args.megabytes * 1_000_000, args.sets, args.row or [])
    if args.only != "files":
        print_columns(args.cells)


if __name__ == "__main__":
    main()
