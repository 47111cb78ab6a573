from collections.abc import Sequence
from typing import final

from _typeshed import SupportsRead
from typing_extensions import Buffer, Self, disjoint_base

__version__: str

class ProhibitedEncodingError(ValueError): ...

@disjoint_base
class Verdict:
    def __new__(
        cls,
        encoding: str,
        source: str,
        confidence: float,
        notes: Sequence[str],
        prohibited: str | None,
    ) -> Self: ...
    @property
    def encoding(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def prohibited(self) -> str | None: ...

@final
class Document(Verdict):
    def __new__(
        cls, text: str, encoding: str, source: str, confidence: float, notes: Sequence[str]
    ) -> Self: ...
    @property
    def text(self) -> str: ...

@final
class Repair:
    def __new__(cls, text: str, steps: Sequence[str]) -> Self: ...
    @property
    def text(self) -> str: ...
    @property
    def steps(self) -> list[str]: ...

@final
class Decoder:
    def __new__(
        cls,
        *,
        content_type: str | bytes | None = None,
        url: str | None = None,
        encoding: str | None = None,
        browser: bool = False,
    ) -> Self: ...
    def decode(self, data: Buffer, /, final: bool = False) -> str: ...
    @property
    def verdict(self) -> Verdict | None: ...

_Page = tuple[str | None, str | None, str | None, int | None, str | None, str, str, bool, str]

@final
class Archive:
    def __new__(
        cls,
        source: str | SupportsRead[bytes],
        all_text: bool,
        max_page_size: int | None,
        browser: bool,
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[_Page | None, str | None]: ...
    def summary(self) -> tuple[int, int, int, int, dict[str, int]]: ...

def decode(
    data: Buffer,
    /,
    *,
    content_type: str | bytes | None = None,
    url: str | None = None,
    encoding: str | None = None,
    browser: bool = False,
    repair: bool = False,
) -> Document: ...
def sniff(
    data: Buffer,
    /,
    *,
    content_type: str | bytes | None = None,
    url: str | None = None,
    encoding: str | None = None,
    browser: bool = False,
) -> Verdict: ...
def decode_response(
    data: Buffer, content_type: str | bytes | None, url: str | None
) -> Document | None: ...
def detect(data: Buffer, url: str | None) -> list[tuple[str, float, str | None]]: ...
def escape(text: str, /, *, attribute: bool = False, ascii: bool = False) -> str: ...
def unescape(text: str, /, *, attribute: bool = False) -> str: ...
def repair(text: str, /) -> Repair: ...
def run(arguments: Sequence[str]) -> int: ...
