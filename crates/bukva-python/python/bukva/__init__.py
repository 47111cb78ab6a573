"""Turns a web page's bytes into the text its author meant, and says how it knew.

>>> import bukva
>>> page = bukva.decode("Déjà vu".encode(), content_type="text/html; charset=iso-8859-1")
>>> page.text, page.encoding
('Déjà vu', 'UTF-8')

The modules `requests`, `httpx`, `aiohttp`, `scrapy`, `bs4`, `datatrove` and `spark` adapt it to
those libraries. Each is imported on first use, so none of the libraries is required.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from bukva import _bukva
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

if TYPE_CHECKING:
    from types import ModuleType

    from typing_extensions import Buffer

__all__ = [
    "Candidate",
    "Decoder",
    "Document",
    "ProhibitedEncodingError",
    "Repair",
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
    "datatrove",
    "httpx",
    "requests",
    "scrapy",
    "spark",
    "warc",
}


class Candidate(NamedTuple):
    """An encoding that some bytes may be in, and the language that they then seem to be in."""

    encoding: str
    confidence: float
    language: str | None


def detect(data: Buffer, /, *, url: str | None = None) -> list[Candidate]:
    """The encodings that `data` may be in, best first, judged by content alone.

    Declarations are not read; `sniff` reads them. Binary data has no candidates.
    """
    return [Candidate(*candidate) for candidate in _bukva.detect(data, url)]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> ModuleType:
        if name not in _MODULES:
            raise AttributeError(f"module 'bukva' has no attribute {name!r}")
        return import_module(f"bukva.{name}")
