"""Times the Python package beside its rivals, from `bytes` to `str`."""

import argparse
import codecs
import html
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from html.entities import codepoint2name
from pathlib import Path
from typing import Any, NamedTuple

import _venv
from _corpus import LEGACY, handbook, html_files

if __name__ == "__main__":
    _venv.enter()

import cchardet
import chardet
import charset_normalizer
import ftfy
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

import bukva


class Row(NamedTuple):
    """A race over some inputs. Contenders are Python expressions of `x`, so that none pays for a
    wrapper, and bukva is the first."""

    name: str
    inputs: Sequence[Any]
    contenders: dict[str, str]


def decode_as(data: bytes, guess: str | None) -> str:
    """A detector may give no name, or one that Python lacks, such as VISCII."""
    try:
        return data.decode(guess or "utf-8", "replace")
    except LookupError:
        return data.decode("utf-8", "replace")


OURS = {"bukva": "decode(x).text"}

DETECTORS = {
    "chardet": "decode_as(x, chardet.detect(x)['encoding'])",
    "cchardet": "decode_as(x, cchardet.detect(x)['encoding'])",
    "charset-normalizer": "str(charset_normalizer.from_bytes(x).best())",
    "resiliparse": "bytes_to_str(x, detect_encoding(x))",
}

NAMES = {
    "bukva": bukva,
    "bytes_to_str": bytes_to_str,
    "cchardet": cchardet,
    "chardet": chardet,
    "charset_normalizer": charset_normalizer,
    "decode": bukva.decode,
    "decode_as": decode_as,
    "detect_encoding": detect_encoding,
    "ftfy": ftfy,
    "html": html,
}


def undeclared(folders: list[Path]) -> Iterator[Row]:
    for locale, label, codec in LEGACY:
        yield Row(f"{locale} {label}", handbook(locale, codec, None)[::8], OURS | DETECTORS)
    for folder in folders:
        pages = [page for page in html_files(folder) if bukva.sniff(page).encoding != "UTF-8"]
        yield Row(f"{folder.name}, as declared", pages[::4], OURS | DETECTORS)


def declared(_: list[Path]) -> Iterator[Row]:
    for locale, label, codec in LEGACY:
        rival = {"bytes.decode": f"x.decode({codec!r})"}
        yield Row(f"{locale} {label}", handbook(locale, codec, label), OURS | rival)


def utf8(folders: list[Path]) -> Iterator[Row]:
    contenders = OURS | {"bytes.decode": "x.decode('utf-8')"}
    for locale, _, _ in LEGACY:
        yield Row(locale, handbook(locale), contenders)
    for folder in folders:
        # `bytes.decode` would keep a byte order mark.
        pages = [page.removeprefix(codecs.BOM_UTF8) for page in html_files(folder)]
        pages = [page for page in pages if page.decode(errors="ignore").encode() == page]
        yield Row(folder.name, [page for page in pages if not page.isascii()], contenders)


def unescape(folders: list[Path]) -> Iterator[Row]:
    contenders = {"bukva": "bukva.unescape(x)", "html.unescape": "html.unescape(x)"}
    names = {code: f"&{name};" for code, name in codepoint2name.items() if code > 127}
    for name, texts in [
        ("ru-RU, numeric", [it.decode() for it in handbook("ru-RU", "ascii")]),
        ("fr-FR, named", [it.decode().translate(names) for it in handbook("fr-FR")]),
        ("ru-RU, escaped markup", [html.escape(it.decode()) for it in handbook("ru-RU")]),
        ("ru-RU, as shipped", [it.decode() for it in handbook("ru-RU")]),
        *((it.name, [bukva.decode(page).text for page in html_files(it)]) for it in folders),
    ]:
        yield Row(name, texts, contenders)


def short(_: list[Path]) -> Iterator[Row]:
    for name, text, codec, content_type in [
        ("ASCII", "Hello, world. ", "utf-8", None),
        ("UTF-8", "Привет, мир. ", "utf-8", None),
        ("UTF-8, with a header", "Привет, мир. ", "utf-8", "text/html; charset=utf-8"),
        ("windows-1251, with a header", "Привет, мир. ", "cp1251", "text/html; charset=cp1251"),
        ("windows-1251, detected", "Привет, мир. ", "cp1251", None),
    ]:
        page = (
            f"<p>{text * 10}".encode(codec)[:100].decode(codec, "ignore").encode(codec).ljust(100)
        )
        ours = {"bukva": f"decode(x, content_type={content_type!r}).text"} if content_type else OURS
        yield Row(name, [page] * 1000, ours | {"bytes.decode": f"x.decode({codec!r})"})


def other_text(_: list[Path]) -> Iterator[Row]:
    # Slicing makes a new string, so that CPython's cached UTF-8 does not flatter bukva.
    for locale in ["en-US", "ru-RU"]:
        texts = [page.decode() for page in handbook(locale)[::4]]
        escapers = {"bukva": "bukva.escape(x[1:])", "rival": "html.escape(x[1:], False)"}
        yield Row(f"escape {locale} (html.escape)", texts, escapers)
    texts = [page.decode("latin-1") for page in handbook("fr-FR")[::8]]
    menders = {"bukva": "bukva.repair(x[1:]).text", "rival": "ftfy.fix_encoding(x[1:])"}
    yield Row("repair fr-FR (ftfy)", texts, menders)
    namers = {"bukva": "bukva.chardet.detect(x)", "rival": "cchardet.detect(x)"}
    for locale, label, codec in [LEGACY[0], LEGACY[1], LEGACY[6]]:
        yield Row(f"chardet.detect {label} (cchardet)", handbook(locale, codec, None)[::4], namers)


TABLES = {it.__name__: it for it in [undeclared, declared, utf8, unescape, short, other_text]}


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def race(runs: Sequence[Callable[[], object]], budget: float) -> list[float]:
    """Each one's median time, over turns taken in rotation."""
    rounds: list[list[float]] = []
    end = time.perf_counter() + budget
    while len(rounds) < 3 or time.perf_counter() < end:
        rounds.append([seconds(run) for run in runs])
    return [statistics.median(turns) for turns in zip(*rounds, strict=True)]


def loop(expression: str, inputs: Sequence[Any]) -> Callable[[], None]:
    scope = NAMES | {"inputs": inputs}
    exec(f"def run():\n    for x in inputs: {expression}", scope)
    return scope["run"]


def differences(row: Row, rival: str) -> int:
    """On how many inputs the rival gives other text than bukva."""
    same = eval(f"lambda x: {row.contenders['bukva']} == {row.contenders[rival]}", dict(NAMES))
    return sum(not same(x) for x in row.inputs) if "chardet.detect" not in row.name else 0


def print_table(title: str, rows: list[Row], budget: float) -> None:
    rivals = list(rows[0].contenders)[1:]
    print(f"\n### {title}\n\n| Input | bukva | {' | '.join(rivals)} |")
    print("| --- " * (2 + len(rivals)) + "|")
    for row in rows:
        ours, *theirs = race([loop(it, row.inputs) for it in row.contenders.values()], budget)
        size, calls = sum(map(len, row.inputs)), len(row.inputs)
        cells = [
            f"{ours / calls * 1e9:.0f} ns"
            if size / calls < 1000
            else f"{size / ours / 1e9:.2f} GB/s"
        ]
        for rival, taken in zip(rivals, theirs, strict=True):
            differing = differences(row, rival)
            note = f" ({differing} of {calls} differ)" if differing else ""
            cells.append(f"{taken / ours:.2f}x{note}")
        print(f"| {row.name} | {' | '.join(cells)} |", flush=True)


def print_threads(budget: float) -> None:
    print("\n### threads\n\n| Input | One thread | Two threads |\n| --- | --- | --- |")
    for label, codec in [("UTF-8", "utf-8"), ("windows-1251", "cp1251")]:
        pages = b"".join(handbook("ru-RU", codec, label))
        for size in [1 << 20, 8 << 20]:
            page = (pages * 4)[:size].rpartition(b"\n")[0]
            work = loop(OURS["bukva"], [page] * ((128 << 20) // size))
            one, two = time_threads(work, budget)
            speed = 2 * (128 << 20) / one / 1e9
            print(
                f"| {label}, {size >> 20} MiB | {speed:.2f} GB/s | {one / two:.2f}x |", flush=True
            )


def time_threads(work: Callable[[], None], budget: float) -> list[float]:
    """The time to do `work` twice, on one thread and on two."""
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        twice = [lambda pool=pool: list(pool.map(lambda _: work(), "12")) for pool in (one, two)]
        return race(twice, budget)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, help="your own pages or labelled sets, to time as well"
    )
    parser.add_argument("--only", action="append", choices=[*TABLES, "threads"])
    parser.add_argument("--millis", type=int, default=200, help="how long to spend on a row")
    args = parser.parse_args()
    for name in args.only or [*TABLES, "threads"]:
        if name == "threads":
            print_threads(args.millis / 1000)
        else:
            print_table(name, list(TABLES[name](args.folders)), args.millis / 1000)


if __name__ == "__main__":
    main()
