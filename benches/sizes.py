"""Each feature from 100 bytes to 100 MB, through Python and through the command."""

import argparse
import functools
import itertools
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

import _venv
from _corpus import THAI, handbook

if __name__ == "__main__":
    _venv.enter()

from python import loop, race

SIZES = {"100 B": 100, "10 KB": 10**4, "1 MB": 10**6, "100 MB": 10**8}
HEAD = f"{' | '.join(SIZES)} |\n| --- | --- |{' ---: |' * len(SIZES)}"


class Job(NamedTuple):
    name: str
    text: str
    codec: str | None  # None where Python passes a `str`
    call: str
    rival: str
    arguments: list[str]


def prose(locale: str) -> str:
    text = re.sub(r"<[^>]*>|&\w+;", "", b"".join(handbook(locale)).decode())
    return "\n".join(line.strip() for line in text.splitlines() if not line.isascii())


def jobs() -> Iterator[Job]:
    russian, chinese = prose("ru-RU"), re.sub("[^\u4e00-\u9fa5，。]", "", prose("zh-CN"))
    for name, text, codec in [
        ("dense Thai", THAI, "cp874"),
        ("Chinese, no markup", chinese, "gbk"),
        ("UTF-16", russian, "utf-16le"),
        ("one long script", f"<script>{russian}", "cp1251"),
    ]:
        call = f"decode(x, content_type='text/html; charset={codec}').text"
        header = f"--content-type=text/html; charset={codec}"
        yield Job(name, text, codec, call, f"x.decode({codec!r}, 'replace')", ["decode", header])
    strays = russian.replace("\n", " \udca9\n")
    yield Job(
        "strays", strays, "utf-8", "decode(x).text", "x.decode('utf-8', 'replace')", ["decode"]
    )
    references = russian.encode("ascii", "xmlcharrefreplace").decode()
    yield Job("unescape", references, None, "bukva.unescape(x)", "html.unescape(x)", ["unescape"])
    markup = b"".join(handbook("en-US")).decode().encode("ascii", "ignore").decode()
    yield Job("escape", markup, None, "bukva.escape(x)", "html.escape(x, False)", ["escape"])
    garbled = russian.encode().decode("latin-1")
    yield Job("repair", garbled, None, "bukva.repair(x).text", "ftfy.fix_encoding(x)", ["repair"])


def sized(job: Job, size: int) -> bytes:
    """`size` bytes of the job's input, or a few less so as to end on a whole character."""
    codec = job.codec or "utf-8"
    errors = "surrogateescape" if "\udca9" in job.text else "ignore"
    unit = job.text.encode(codec, errors)
    copies, rest = divmod(size, len(unit))
    return unit * copies + unit[:rest].decode(codec, errors).encode(codec, errors)


def variants(job: Job) -> Iterator[tuple[str, Job]]:
    """The job under the title of its feature, and for a page the other things to do with it."""
    if not job.codec:
        yield "Text", job
        return
    yield "Decoding", job
    header = f"text/html; charset={job.codec.replace('cp874', 'windows-874')}"
    believe = f"decode(x, content_type={header!r}, browser=True).text"
    arguments = ["decode", "--browser", f"--content-type={header}"]
    yield "Decoding as a browser", job._replace(call=believe, arguments=arguments)
    sniff, rival = "bukva.sniff(x)", "cchardet.detect(x)"
    yield "Sniffing", job._replace(call=sniff, rival=rival, arguments=["sniff"])


def rival_command(job: Job) -> list[str]:
    if job.arguments == ["sniff"]:
        return ["uchardet"]
    return ["iconv", "-c", "-f", job.codec, "-t", "utf-8"] if job.codec else []


def is_too_slow(job: Job, size: int) -> bool:
    """Whether the rival would take minutes."""
    return size > 10**6 and job.arguments[0] in {"repair", "unescape", "sniff"}


def cell(runs: Sequence[Callable[[], object]], calls: int) -> str:
    """The time of one call of bukva, and its ratio to any rival's."""
    ours, *rival = race(runs, 0.05)
    micros = ours / calls * 1e6
    time = f"{micros:.3g} µs" if micros < 999 else f"{micros / 1e3:.1f} ms"
    return time + "".join(
        f", {theirs / ours:.{1 if theirs < 10 * ours else 0}f}x" for theirs in rival
    )


def from_python(job: Job, size: int) -> str:
    data = sized(job, size)
    inputs = [data if job.codec else data.decode()] * max(1, 10**5 // size)
    calls = [job.call] if is_too_slow(job, size) else [job.call, job.rival]
    return cell([loop(call, inputs) for call in calls], len(inputs))


def from_command(command: Path, job: Job, size: int) -> str:
    with tempfile.NamedTemporaryFile() as file:
        file.write(sized(job, size))
        file.flush()
        ours = [str(command), *job.arguments]
        rival = [] if is_too_slow(job, size) else rival_command(job)
        run = functools.partial(subprocess.run, stdout=DEVNULL, stderr=DEVNULL)
        lines = filter(None, [ours, rival])
        return cell(
            [functools.partial(run, [*line, file.name], check=line is ours) for line in lines], 1
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, help="a built bukva, in place of building one")
    parser.add_argument("--only", default="", help="time only the tables with this in their title")
    args = parser.parse_known_args()[0]
    command = args.command or _venv.command()
    tables = defaultdict(list)
    for title, job in itertools.chain.from_iterable(map(variants, jobs())):
        if args.only in title:
            tables[title].append(job)
    for title, rows in tables.items():
        print(f"\n| {title} | From, against | {HEAD}")
        for job in rows:
            cells = " | ".join(from_python(job, size) for size in SIZES.values())
            rival = job.rival.partition("(")[0].replace("x.", "bytes.")
            print(f"| {job.name} | Python, `{rival}` | {cells} |", flush=True)
        for job in rows:
            cells = " | ".join(from_command(command, job, size) for size in SIZES.values())
            names = ", ".join(["Command", *rival_command(job)[:1]])
            print(f"| {job.name} | {names} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
