"""Times `bukva warc` beside FastWARC with resiliparse: on a crawl, and on pages of each size."""

import argparse
import io
import itertools
import math
import mmap
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path

import _venv
from _corpus import HANDBOOK, LEGACY, handbook, html_files

if __name__ == "__main__":
    _venv.enter()

import deflate
from fastwarc.stream_io import Lz4Writer
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

import bukva
from python import race
from sizes import HEAD, SIZES, Job, jobs, sized

# An archive of small pages has this many bytes of them, or this many pages.
FILL, MOST_PAGES = 100_000_000, 50_000
MAX_PAGE_SIZE = 2 * max(SIZES.values())


def served_pages(folders: list[Path]) -> list[tuple[str, bytes]]:
    """Each page with its Content-Type. One handbook page in seven is in a legacy encoding."""
    pages = [("text/html; charset=utf-8", page) for page in html_files(HANDBOOK)]
    for locale, label, codec in LEGACY:
        pages += [
            (f"text/html; charset={label}", page) for page in handbook(locale, codec, label)[::4]
        ]
        pages += [("text/html", page) for page in handbook(locale, codec, None)[1::4]]
    # Pages from the web are the more telling, and the fewer.
    pages += [("text/html", page) for folder in folders for page in html_files(folder)] * 10
    random.Random(1).shuffle(pages)
    return pages


def record(kind: str, number: int, block_type: str, block: bytes) -> bytes:
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2027-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, f'{kind}{number}')}>\r\n"
        f"WARC-Target-URI: http://example.com/{number}\r\n"
        f"Content-Type: {block_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def response(number: int, content_type: str, page: bytes) -> bytes:
    head = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {len(page)}\r\n"
    block = f"{head}Server: nginx\r\n\r\n".encode() + page
    return record("response", number, "application/http", block)


def lz4_frame(content: bytes) -> bytes:
    """As FastWARC writes it."""
    frame = io.BytesIO()
    writer = Lz4Writer(frame)
    writer.write(content)
    writer.finish()
    writer.flush()
    return frame.getvalue()


def crawl_records(pages: list[tuple[str, bytes]]) -> list[bytes]:
    """A request, a response and a metadata record for each page, as in Common Crawl."""
    request = b"GET / HTTP/1.1\r\nHost: example.com\r\n\r\n"
    records = []
    for number, (content_type, page) in enumerate(pages):
        records.append(record("request", number, "application/http", request))
        records.append(response(number, content_type, page))
        records.append(record("metadata", number, "application/warc-fields", b"fetchTimeMs: 9\r\n"))
    return records


def command(program: Path, path: Path, *options: str) -> int:
    run = [program, "warc", f"--max-page-size={MAX_PAGE_SIZE}", *options, path]
    done = subprocess.run(run, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.partition(b"; pages ")[2].split()[1])


def python_pages(path: Path) -> int:
    return sum(1 for _ in bukva.warc.pages(path, max_page_size=MAX_PAGE_SIZE))


def fastwarc(path: Path, trust_header: bool) -> int:
    pages = 0
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response):
            body = record.reader.read()
            bytes_to_str(body, (trust_header and record.http_charset) or detect_encoding(body))
            pages += 1
    return pages


def libdeflate(path: Path, sizes: list[int]) -> int:
    """Inflates each member, given where it ends, which a reader does not know."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        members = itertools.takewhile(bool, map(data.read, itertools.cycle(sizes)))
        return sum(1 for _ in map(deflate.gzip_decompress, members)) // 3


def peak_memory(program: Path, path: Path, repeats: int) -> float:
    """The command's peak resident megabytes, with the archive piped in again and again."""
    run = [program, "warc"]
    with subprocess.Popen(run, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for _ in range(repeats):
            with path.open("rb") as file:
                shutil.copyfileobj(file, process.stdin, 1 << 20)
        # Unlike getrusage, this leaves out what the process held before it started the command.
        status = Path(f"/proc/{process.pid}/status").read_text()
    if process.returncode:
        raise SystemExit("the command failed")
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def print_times(contenders: dict[str, Callable[[], int]], pages: int, unpacked: int) -> None:
    """The first two are close and quick, so they take three turns each and the median counts."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for name in [*contenders][:2] * 2 + [*contenders]:
        start = time.perf_counter()
        if contenders[name]() != pages:
            raise SystemExit(f"{name} lost pages")
        times[name].append(time.perf_counter() - start)
    medians = [statistics.median(turns) for turns in times.values()]
    print("| | Seconds | GB/s unpacked | Time against the first |\n| --- | --- | --- | --- |")
    for name, taken in zip(contenders, medians, strict=True):
        print(f"| {name} | {taken:.2f} | {unpacked / taken / 1e9:.2f} | {taken / medians[0]:.2f} |")


def crawl(program: Path, args: argparse.Namespace) -> None:
    pages = served_pages(args.folders)
    records = crawl_records(pages)
    packed = list(map(lz4_frame if args.lz4 else deflate.gzip_compress, records))
    sizes = [len(member) for member in packed]
    repeats = math.ceil(args.gigabytes * 1e9 / sum(sizes))
    path = _venv.ROOT / "target/bench.warc"
    with path.open("wb") as file:
        file.writelines(packed * repeats)
        file.flush()
        os.fsync(file.fileno())
    unpacked = repeats * sum(map(len, records))
    print(f"{path.stat().st_size / 1e9:.2f} GB, {unpacked / 1e9:.2f} GB unpacked,", end=" ")
    print(f"{repeats * len(pages)} pages\n")

    contenders: dict[str, Callable[[], int]] = {
        "`bukva warc`, one thread": lambda: command(program, path, "--threads=1"),
        "`bukva warc`, two threads": lambda: command(program, path, "--threads=2"),
        "`bukva.warc.pages`": lambda: python_pages(path),
        "libdeflate, inflating alone": lambda: libdeflate(path, sizes),
        "FastWARC, detecting undeclared pages": lambda: fastwarc(path, trust_header=True),
        "FastWARC, detecting every page": lambda: fastwarc(path, trust_header=False),
    }
    if args.lz4:
        del contenders["libdeflate, inflating alone"]
    if args.only != "memory":
        print_times(contenders, repeats * len(pages), unpacked)
    if args.only != "speed":
        for count in [1, 10]:
            peak = peak_memory(program, path, count)
            print(f"Peak memory for {count} times the archive: {peak:.0f} MB")
    path.unlink()


def race_on_pages(program: Path, job: Job, size: int, packing: str) -> dict[str, str]:
    """Each interface's microseconds for a page of `size` bytes, and FastWARC's time over that."""
    count = max(1, min(FILL // size, MOST_PAGES))
    member = response(1, f"text/html; charset={job.codec}", sized(job, size))
    with tempfile.NamedTemporaryFile() as file:
        file.write((deflate.gzip_compress(member, 3) if packing == "gzip" else member) * count)
        file.flush()
        path = Path(file.name)
        contenders: dict[str, Callable[[], int]] = {
            "FastWARC": lambda: fastwarc(path, trust_header=True),
            "Rust": lambda: command(program, path, "--threads=1", "--stats"),
            "command": lambda: command(program, path, "--threads=1"),
            "Python": lambda: python_pages(path),
        }
        if lost := [name for name, run in contenders.items() if run() != count]:
            raise SystemExit(f"{lost} lost pages")
        rival, *ours = race(list(contenders.values()), 0.1)
    cells = (f"{own / count * 1e6:,.1f} µs, {rival / own:.1f}x" for own in ours)
    return dict(zip([*contenders][1:], cells, strict=True))


def by_size(program: Path, packing: str) -> None:
    print(f"\n| Pages, {packing} | From | {HEAD}")
    for job in filter(lambda job: job.codec, jobs()):
        columns = [race_on_pages(program, job, size, packing) for size in SIZES.values()]
        for interface in columns[0]:
            cells = " | ".join(column[interface] for column in columns)
            print(f"| {job.name} | {interface} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="your own pages, to put in as well")
    parser.add_argument("--gigabytes", type=float, default=1.0, help="the crawl's size, compressed")
    parser.add_argument("--lz4", action="store_true", help="pack the crawl with LZ4, not gzip")
    parser.add_argument("--only", choices=["speed", "memory", "gzip", "plain"])
    parser.add_argument("--command", type=Path, help="a built bukva, in place of building one")
    args = parser.parse_args()
    program = args.command or _venv.command()
    if args.only in {None, "speed", "memory"}:
        crawl(program, args)
    for packing in ["gzip", "plain"]:
        if args.only in {None, packing}:
            by_size(program, packing)


if __name__ == "__main__":
    main()
