from collections.abc import Iterable, Sequence
from typing import Any, Literal, final

from _typeshed import SupportsRead
from typing_extensions import Buffer, Self, disjoint_base

from bukva._results import Span, Step

__version__: str
WINDOW: int

class ProhibitedEncodingError(ValueError):
    encoding: str

@disjoint_base
class Verdict:
    def __new__(
        cls,
        encoding: str,
        source: str,
        confidence: float,
        notes: Sequence[str],
        prohibited: str | None,
        flags: tuple[bool, bool] = ...,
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
    @property
    def is_binary(self) -> bool: ...
    @property
    def codec(self) -> str | None: ...

@final
class Document(Verdict):
    def __new__(
        cls,
        text: str,
        encoding: str,
        source: str,
        confidence: float,
        notes: Sequence[str],
        flags: tuple[bool, bool] = ...,
        details: tuple[Any, ...] | None = None,
    ) -> Self: ...
    @property
    def text(self) -> str: ...
    @property
    def language(self) -> str | None: ...
    @property
    def malformed(self) -> int: ...
    @property
    def spans(self) -> list[Span]: ...
    def utf8(self) -> bytes: ...

@final
class Repair:
    def __new__(cls, text: str, steps: Sequence[str]) -> Self: ...
    @property
    def text(self) -> str: ...
    @property
    def steps(self) -> list[Step]: ...

@final
class Decoder:
    def __new__(
        cls,
        *,
        content_type: str | bytes | None = None,
        url: str | None = None,
        locale: str | None = None,
        encoding: str | None = None,
        encodings: Iterable[str] | None = None,
        errors: Literal["replace", "strict"] = "replace",
        browser: bool = False,
    ) -> Self: ...
    def decode(self, data: Buffer, /, final: bool = False) -> str: ...
    @property
    def verdict(self) -> Verdict | None: ...

@final
class CodecStream:
    def __new__(
        cls, named: tuple[str, bool] | None, decision: int | None, at_start: bool
    ) -> Self: ...
    def decode(self, data: Buffer, final: bool, flush: bool, errors: str) -> str: ...
    def hold(self, data: Buffer) -> None: ...
    def held(self, unfed: bytes) -> bytes: ...
    def state(self) -> tuple[bool, int | None]: ...

@final
class ArrowArray:
    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]: ...
    def __len__(self) -> int: ...

# A page's fields; and its notes, WARC header and HTTP header.
_Page = tuple[tuple[object, ...], tuple[list[str], bytes, bytes]]

@final
class Archive:
    def __new__(
        cls, source: str | SupportsRead[bytes], settings: dict[str, object], threads: int
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[_Page | None, str | None]: ...
    def next_batch(self) -> tuple[ArrowArray, list[str]] | None: ...
    @staticmethod
    def empty_batch() -> ArrowArray: ...
    def summary(self) -> tuple[int, int, int, int, dict[str, int]]: ...
    @staticmethod
    def fields(header: bytes) -> list[tuple[str, str]]: ...

def decode(
    data: Buffer,
    /,
    *,
    content_type: str | bytes | None = None,
    url: str | None = None,
    locale: str | None = None,
    encoding: str | None = None,
    encodings: Iterable[str] | None = None,
    errors: Literal["replace", "strict"] = "replace",
    browser: bool = False,
    repair: bool = False,
) -> Document: ...
def sniff(
    data: Buffer,
    /,
    *,
    content_type: str | bytes | None = None,
    url: str | None = None,
    locale: str | None = None,
    encoding: str | None = None,
    encodings: Iterable[str] | None = None,
    errors: Literal["replace", "strict"] = "replace",
    browser: bool = False,
) -> Verdict: ...
def decode_response(
    data: Buffer, content_type: str | bytes | None, url: str | None
) -> Document | None: ...
def detect(
    data: Buffer,
    /,
    *,
    content_type: str | bytes | None = None,
    url: str | None = None,
    locale: str | None = None,
    encodings: Iterable[str] | None = None,
) -> list[tuple[str, float, str | None]]: ...
def escape(text: str, /, *, attribute: bool = False, ascii: bool = False) -> str: ...
def unescape(text: str, /, *, attribute: bool = False) -> str: ...
def repair(text: str, /, *, html: bool = False) -> Repair: ...
def decode_column(
    column: object,
    /,
    *,
    encoding: str | None = None,
    locale: str | None = None,
    encodings: Iterable[str] | None = None,
) -> list[Any] | ArrowArray: ...
def repair_column(column: object) -> list[Any] | ArrowArray: ...
def is_plain(data: bytes) -> bool: ...
def to_bytes(data: Buffer) -> bytes: ...
def encode(text: str, encoding: str) -> bytes | None: ...
def encoding_name(label: str) -> str | None: ...
def encodings() -> list[tuple[str, list[str], bool]]: ...
def run(arguments: Sequence[str]) -> int: ...
