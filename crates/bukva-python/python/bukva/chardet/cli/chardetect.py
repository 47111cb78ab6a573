"""Prints the encoding of each file, as `chardetect` does."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

import bukva
from bukva.chardet.detector import UniversalDetector
from bukva.chardet.enums import EncodingEra

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_BLOCK = 1 << 20


def description_of(
    lines: Iterable[bytes],
    name: str = "stdin",
    minimal: bool = False,
    should_rename_legacy: bool = False,
    encoding_era: int = EncodingEra.ALL,
    *,
    language: bool = False,
    **keywords: Any,
) -> str | None:
    """The line that the command prints for one file."""
    detector = UniversalDetector(
        should_rename_legacy=should_rename_legacy, encoding_era=encoding_era, **keywords
    )
    for line in lines:
        detector.feed(line)
        if detector.done:
            break
    result = detector.close()
    found = result["encoding"]
    if language:
        found = f"{found} {result['language'] or 'und'}"
    return found if minimal else f"{name}: {found} with confidence {result['confidence']}"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bukva.chardet", description=__doc__)
    add, names = parser.add_argument, partial(str.split, sep=",")
    add("files", nargs="*", default=["-"], help="the files to read; - is standard input")
    add("--minimal", action="store_true", help="print only the encoding")
    add("-l", "--language", action="store_true", help="print the language's tag too")
    add("--prefer-superset", "--legacy", action="store_true", help="name the widest codec")
    add("--no-compat-names", dest="compat_names", action="store_false", help="use Python's names")
    add("-e", "--encoding-era", type=str.upper, choices=EncodingEra.__members__, default="ALL")
    add("-i", "--include-encodings", type=names, help="the only answers, between commas")
    add("-x", "--exclude-encodings", type=names, help="answers to rule out, between commas")
    add("--no-match-encoding", default="cp1252", help="the answer if no permitted one fits")
    add("--empty-input-encoding", default="utf-8", help="the answer for an empty file")
    add("--version", action="version", version=f"bukva {bukva.__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    """Runs the command. It exits with 1 if a file could not be read."""
    parser = _parser()
    options = vars(parser.parse_args(argv))
    options["encoding_era"] = EncodingEra[options["encoding_era"]]
    has_failed = False
    for path in options.pop("files"):
        name = "stdin" if path == "-" else _printable(path)
        try:
            with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
                line = description_of(iter(partial(file.read, _BLOCK), b""), name, **options)
        except OSError as error:
            print(f"chardetect: {name}: {error.strerror}", file=sys.stderr)
            has_failed = True
        except ValueError as error:
            parser.error(str(error))
        else:
            print(line)
    if has_failed:
        sys.exit(1)


def _printable(path: str) -> str:
    """A file's name may hold a terminal's controls, or what the terminal's encoding lacks."""
    shown = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in path)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)
