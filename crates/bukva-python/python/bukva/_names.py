"""Python's names for bukva's encodings."""

from __future__ import annotations

import codecs
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from bukva import _bukva

if TYPE_CHECKING:
    from collections.abc import Iterable

# The labels of each of bukva's encodings, and those that markup may not be in.
LABELS = {name: labels for name, labels, _ in _bukva.encodings()}
PROHIBITED = {name for name, _, is_prohibited in _bukva.encodings() if is_prohibited}

OWN_PREFIX = "bukva-"
MIXED_PREFIX = "bukva-mixed-"

# Where Python's name differs, or its codec of that name lacks characters: the nearest first.
_CODECS = {
    "Big5": ("big5hkscs", "cp950", "big5"),
    "EUC-JP": ("euc_jp", "euc_jis_2004"),
    "EUC-KR": ("cp949",),
    "GBK": ("gb18030", "gbk"),
    "ISO-2022-JP": ("iso2022_jp", "iso2022_jp_ext", "iso2022_jp_2004"),
    "ISO-8859-8-I": ("iso8859-8",),
    "Shift_JIS": ("cp932", "shift_jis"),
    "windows-1252": ("cp1252", "iso8859-1"),
    "windows-1254": ("cp1254", "iso8859-9"),
    "windows-874": ("cp874", "iso8859-11"),
    "x-mac-cyrillic": ("mac-cyrillic",),
}

# The codecs that drop a byte order mark.
_BOM_CODECS = {
    "UTF-8": "utf-8-sig",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
    "UTF-32LE": "utf-32",
    "UTF-32BE": "utf-32",
}


def is_codec(name: str | None) -> bool:
    """Whether Python has a codec of this name."""
    with suppress(LookupError, ValueError):
        return name is not None and bool(codecs.lookup(name))
    return False


def canonical(name: str) -> str:
    """Python's own name for a codec."""
    return codecs.lookup(name).name


def bom_codecs(encoding: str) -> tuple[str, ...]:
    """The codec for this encoding that drops a byte order mark, if there is one."""
    return (_BOM_CODECS[encoding],) if encoding in _BOM_CODECS else ()


@cache
def standard_codecs(encoding: str) -> tuple[str, ...]:
    """The codecs of the standard library that are near to one of bukva's encodings."""
    if encoding in _CODECS:
        return _CODECS[encoding]
    for name in (encoding, *LABELS.get(encoding, [])):
        with suppress(LookupError):
            return (canonical(name),)
    return ()


def nearest_codec(encoding: str, has_bom: bool, is_mixed: bool) -> str:
    """The codec for a verdict whose bytes are not at hand."""
    if is_mixed:
        return MIXED_PREFIX + encoding.lower()
    if has_bom and encoding in _BOM_CODECS:
        return _BOM_CODECS[encoding]
    return next(iter(standard_codecs(encoding)), OWN_PREFIX + encoding.lower())


def web_codec(encoding: str) -> str:
    """A codec to write a page in, which browsers also know by that name if any is."""
    known = (name for name in (encoding, *LABELS.get(encoding, [])) if is_codec(name))
    return next(known, None) or nearest_codec(encoding, has_bom=False, is_mixed=False)


def exact_codec(
    data: bytes, encoding: str, text: str, candidates: Iterable[str] | None = None
) -> str:
    """The first of the candidates that gives `text` from `data`, or else one of bukva's codecs."""
    if candidates is None:
        candidates = (*standard_codecs(encoding), *bom_codecs(encoding))
    for codec in (*candidates, OWN_PREFIX + encoding.lower()):
        if gives(codec, data, text):
            return codec
    return MIXED_PREFIX + encoding.lower()


def gives(codec: str, data: bytes, text: str) -> bool:
    """Whether `codec` decodes `data` to `text`."""
    return _decode(codec, data) == text


def decodes(codec: str, data: bytes) -> bool:
    """Whether `codec` decodes `data` at all."""
    return _decode(codec, data) is not None


def _decode(codec: str, data: bytes) -> str | None:
    try:
        return data.decode(codec)
    except UnicodeError:
        return None
