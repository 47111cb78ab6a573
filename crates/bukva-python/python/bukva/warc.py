"""Decoded pages from web archives.

for page in bukva.warc.pages("crawl.warc.gz"):
    print(page.url, page.encoding, len(page.text))
"""

from __future__ import annotations

import os
import reprlib
import warnings
from typing import TYPE_CHECKING, NamedTuple

from bukva._bukva import Archive

if TYPE_CHECKING:
    from collections.abc import Callable

    from _typeshed import StrOrBytesPath, SupportsRead
    from typing_extensions import Self

__all__ = ["ArchiveWarning", "Page", "Pages", "Summary", "pages"]


class ArchiveWarning(UserWarning):
    """A record is damaged, or a page had to be skipped."""


class Page(NamedTuple):
    """A decoded page, with the fields that `bukva warc` writes."""

    url: str | None
    date: str | None
    record_id: str | None
    status: int | None
    content_type: str | None
    encoding: str
    source: str
    cut: bool
    text: str

    def __repr__(self) -> str:
        """Shortens the text."""
        fields = "".join(f"{name}={value!r}, " for name, value in list(self._asdict().items())[:-1])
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
        for page, problem in self._archive:
            if problem:
                self._on_problem(problem)
            if page:
                # This takes half the time of `Page(*page)`, which runs Python code.
                return tuple.__new__(Page, page)
        raise StopIteration

    @property
    def summary(self) -> Summary:
        """What has been read so far."""
        return Summary(*self._archive.summary())


def pages(
    source: StrOrBytesPath | SupportsRead[bytes],
    *,
    all_text: bool = False,
    max_page_size: int | None = None,
    browser: bool = False,
    on_problem: Callable[[str], object] | None = None,
) -> Pages:
    """The HTML pages of a WARC file, which may be compressed with gzip or zstd.

    Args:
        source: A path, or a binary file. It need not be seekable.
        all_text: Also read plain text, XML, CSS, JSON and scripts.
        max_page_size: Skip pages with more bytes than this, in place of 64 MiB.
        browser: Believe every declaration, as a browser does.
        on_problem: Takes a message for each damaged record or lost page, with its offset. By
            default, that is an `ArchiveWarning`. Reading goes on unless it raises.
    """
    if isinstance(source, (str, bytes, os.PathLike)):
        source = name = os.fsdecode(source)
    else:
        name = getattr(source, "name", "<file>")

    def warn(problem: str) -> None:
        warnings.warn(f"{name!r}: {problem}", ArchiveWarning, stacklevel=3)

    return Pages(Archive(source, all_text, max_page_size, browser), on_problem or warn)
