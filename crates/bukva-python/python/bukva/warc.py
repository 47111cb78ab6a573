"""Decoded pages from web archives.

for page in bukva.warc.pages("crawl.warc.gz"):
    print(page.url, page.encoding, len(page.text))
"""

from __future__ import annotations

import os
import reprlib
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from bukva._bukva import Archive

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from _typeshed import StrOrBytesPath, SupportsRead
    from pyarrow import RecordBatch, RecordBatchReader
    from typing_extensions import Self

__all__ = ["ArchiveWarning", "Headers", "Page", "Pages", "Summary", "pages"]


class ArchiveWarning(UserWarning):
    """A record is damaged, or a page had to be skipped."""


class Headers(Mapping[str, str]):
    """The fields of a header, by name in any letter case. A repeated name gives its first value."""

    def __init__(self, fields: Iterable[tuple[str, str]]) -> None:
        """Takes names and values."""
        self._fields: dict[str, tuple[str, list[str]]] = {}
        for name, value in fields:
            self._fields.setdefault(name.lower(), (name, []))[1].append(value)

    def get_all(self, name: str) -> list[str]:
        """Every value of the field, in order."""
        return list(self._fields[name.lower()][1]) if name in self else []

    def __getitem__(self, name: str) -> str:
        """The first value of the field."""
        return self._fields[name.lower()][1][0]

    def __iter__(self) -> Iterator[str]:
        """The names, as written."""
        return (name for name, _ in self._fields.values())

    def __len__(self) -> int:
        """The number of different names."""
        return len(self._fields)

    def __repr__(self) -> str:
        """Shows the first value of each field."""
        return f"Headers({dict(self)!r})"


class _Fields(NamedTuple):
    url: str | None
    date: str | None
    record_id: str | None
    status: int | None
    content_type: str | None
    encoding: str
    source: str
    cut: bool
    text: str
    offset: int
    confidence: float


class Page(_Fields):
    """A named tuple of the fields that `bukva warc` writes, with its notes and headers besides."""

    # The headers stay as bytes, since parsing them takes longer than decoding a short page.
    _details: tuple[list[str], bytes, bytes] = ([], b"", b"")

    @property
    def notes(self) -> list[str]:
        """Each way in which the text departs from a browser's, and why."""
        return list(self._details[0])

    @property
    def warc_headers(self) -> Headers:
        """The record's header. An ARC record's is given as the WARC fields that mean the same."""
        return Headers(Archive.fields(self._details[1]))

    @property
    def http_headers(self) -> Headers:
        """The response's header, which is empty if the record has none."""
        return Headers(Archive.fields(self._details[2]))

    def __repr__(self) -> str:
        """Shortens the text."""
        fields = "".join(
            f"{name}={getattr(self, name)!r}, " for name in self._fields if name != "text"
        )
        return f"Page({fields}text={reprlib.repr(self.text)})"


class Summary(NamedTuple):
    """Counts of records. Each is a page or is in `skipped`, under its reason."""

    records: int
    pages: int
    cut: int
    damaged: int
    skipped: dict[str, int]


class Pages:
    """An iterator over an archive's pages, made by `pages`."""

    def __init__(self, archive: Archive, on_problem: Callable[[str], object]) -> None:
        """Use `pages` to make one."""
        self._archive = archive
        self._on_problem = on_problem

    def __iter__(self) -> Self:
        """Itself."""
        return self

    def __next__(self) -> Page:
        """The next page."""
        for parts, problem in self._archive:
            if problem:
                self._on_problem(problem)
            if parts:
                # This takes half the time of `Page(*fields)`, which runs Python code.
                page = tuple.__new__(Page, parts[0])
                page._details = parts[1]
                return page
        raise StopIteration

    def batches(self) -> RecordBatchReader:
        """The remaining pages as Arrow batches of about 8 MB, with a column for each field.

        This needs pyarrow. No Python object is made for a page.
        """
        import pyarrow

        def read() -> Iterator[RecordBatch]:
            while step := self._archive.next_batch():
                columns, problems = step
                for problem in problems:
                    self._on_problem(problem)
                if batch := pyarrow.record_batch(columns):
                    yield batch

        schema = pyarrow.record_batch(Archive.empty_batch()).schema
        return pyarrow.RecordBatchReader.from_batches(schema, read())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets `pyarrow.table`, Polars and DuckDB take the remaining pages."""
        return self.batches().__arrow_c_stream__(requested_schema)

    @property
    def summary(self) -> Summary:
        """What has been read so far."""
        return Summary(*self._archive.summary())


def pages(
    source: StrOrBytesPath | SupportsRead[bytes],
    *,
    all_text: bool = False,
    wet: bool = False,
    status: int | Iterable[int] | None = None,
    max_page_size: int | None = None,
    browser: bool = False,
    repair: bool = False,
    threads: int = 1,
    on_problem: Callable[[str], object] | None = None,
) -> Pages:
    """The HTML pages of a WARC, ARC or WACZ file, which may be compressed with gzip, zstd or LZ4.

    Args:
        source: A path, or a binary file. It need not be seekable.
        all_text: Also read plain text, XML, CSS, JSON and scripts.
        wet: Also read the plain text of WET files, even without `all_text`.
        status: Read only responses with this HTTP status, or with one of these.
        max_page_size: Skip pages with more bytes than this, in place of 64 MiB.
        browser: Believe every declaration, as a browser does.
        repair: Also mend text that was garbled before the page was served.
        threads: How many threads unpack and decode. With more than one, a thread reads the source
            ahead of the pages. Their order is the same.
        on_problem: Takes a message for each damaged record or lost page, with its offset. By
            default, that is an `ArchiveWarning`. Reading goes on unless it raises.
    """
    if isinstance(source, (str, bytes, os.PathLike)):
        source = name = os.fsdecode(source)
    else:
        name = getattr(source, "name", "<file>")

    def warn(problem: str) -> None:
        warnings.warn(f"{name!r}: {problem}", ArchiveWarning, stacklevel=3)

    if threads < 1:
        raise ValueError(f"threads must be 1 or more, not {threads}")
    settings: dict[str, object] = {
        "all_text": all_text,
        "wet": wet,
        "status": None if status is None else _statuses(status),
        "max_page_size": max_page_size,
        "browser": browser,
        "repair": repair,
    }
    return Pages(Archive(source, settings, threads), on_problem or warn)


def _statuses(status: int | Iterable[int]) -> list[int]:
    codes = [status] if isinstance(status, int) else list(status)
    if not all(code in range(100, 1000) for code in codes):
        raise ValueError(f"status must be a code such as 200, or several, not {status!r}")
    return codes
