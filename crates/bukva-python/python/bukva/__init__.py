"""Turns the bytes of a page or file into the text its author meant, and says how it knew.

>>> import bukva
>>> page = bukva.decode("Déjà vu".encode(), content_type="text/html; charset=iso-8859-1")
>>> page.text, page.encoding
('Déjà vu', 'UTF-8')

Importing it registers a codec, so `open(path, encoding="bukva")` reads a text file in any encoding.
`columns` decodes and repairs whole columns, and `chardet` stands in for that library.

The modules `requests`, `httpx`, `aiohttp`, `scrapy`, `bs4`, `datatrove` and `spark` adapt it to
those libraries. Each is imported on first use, so none of the libraries is required.
"""

from __future__ import annotations

import codecs
from importlib import import_module
from typing import TYPE_CHECKING

from bukva import _bukva, _codec
from bukva._bukva import (
    Decoder,
    Document,
    ProhibitedEncodingError,
    Repair,
    Verdict,
    __version__,
    decode,
    escape,
    repair,
    sniff,
    unescape,
)
from bukva._results import Candidate, Span, Step

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from typing_extensions import Buffer

__all__ = [
    "Candidate",
    "Decoder",
    "Document",
    "ProhibitedEncodingError",
    "Repair",
    "Span",
    "Step",
    "Verdict",
    "__version__",
    "decode",
    "detect",
    "escape",
    "repair",
    "sniff",
    "unescape",
]

_MODULES = {
    "aiohttp",
    "bs4",
    "chardet",
    "columns",
    "datatrove",
    "httpx",
    "requests",
    "scrapy",
    "spark",
    "warc",
}

codecs.register(_codec.search)


def detect(
    data: Buffer,
    /,
    *,
    url: str | None = None,
    locale: str | None = None,
    encodings: Iterable[str] | None = None,
) -> list[Candidate]:
    """The encodings that `data` may be in, best first, judged by content alone.

    Declarations are not read; `sniff` reads them. Binary data has no candidates.
    """
    candidates = _bukva.detect(data, url=url, locale=locale, encodings=encodings)
    return [Candidate(*candidate) for candidate in candidates]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> ModuleType:
        if name not in _MODULES:
            raise AttributeError(f"module 'bukva' has no attribute {name!r}")
        return import_module(f"bukva.{name}")
