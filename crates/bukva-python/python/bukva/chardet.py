"""A replacement for chardet, cchardet and charset-normalizer's `detect`.

>>> from bukva import chardet
>>> chardet.detect("Déjà vu".encode("utf-8-sig"))["encoding"]
'utf-8-sig'

Every name is one that `bytes.decode` accepts. But Python's codecs lack some of the web's
characters, and no one codec reads a mixed page, so `bukva.decode` is the better way to get text.
"""

from __future__ import annotations

import codecs
from typing import TYPE_CHECKING, TypedDict

from bukva import _bukva

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self

__all__ = ["Result", "UniversalDetector", "detect", "detect_all"]

# chardet's default, below which `detect_all` leaves a candidate out.
_THRESHOLD = 0.2

# bukva's evidence is the 4 MiB that start at the first non-ASCII byte.
_WINDOW = 4 << 20

# Where Python's name differs, or its codec of that name lacks characters: those to try, in order.
_CODECS = {
    "Big5": ("big5hkscs", "cp950", "big5"),
    "EUC-JP": ("euc_jp", "euc_jis_2004"),
    "EUC-KR": ("cp949",),
    "GBK": ("gb18030", "gbk"),
    "ISO-2022-JP": ("iso2022_jp", "iso2022_jp_ext", "iso2022_jp_2004"),
    "ISO-8859-8-I": ("iso8859-8",),
    "Shift_JIS": ("cp932",),
    "windows-1252": ("cp1252", "latin-1"),
    "windows-1254": ("cp1254", "iso8859-9"),
    "windows-874": ("cp874", "iso8859-11"),
    "x-mac-cyrillic": ("mac-cyrillic",),
}

_BOM_CODECS = {"UTF-8": "utf-8-sig", "UTF-16LE": "utf-16", "UTF-16BE": "utf-16"}
_BOMS = {"UTF-8": codecs.BOM_UTF8, "UTF-16LE": codecs.BOM_UTF16_LE, "UTF-16BE": codecs.BOM_UTF16_BE}


class Result(TypedDict):
    """A codec's name, or None for binary data and prohibited encodings."""

    encoding: str | None
    confidence: float
    language: str | None
    mime_type: None  # chardet 7 has this key, and bukva does not guess types.


def detect(byte_str: Buffer, *_: object, **__: object) -> Result:
    """The codec that gives bukva's text for these bytes, or else the closest.

    The other detectors' options are accepted and ignored.
    """
    return _results(byte_str, limit=1)[0]


def detect_all(
    byte_str: Buffer, ignore_threshold: bool = False, *_: object, **__: object
) -> list[Result]:
    """What `detect` gives, and then the other plausible codecs."""
    best, *others = _results(byte_str, limit=None)
    return [best, *(it for it in others if ignore_threshold or it["confidence"] > _THRESHOLD)]


class UniversalDetector:
    """Detects the encoding of bytes that come in pieces."""

    def __init__(self, *_: object, **__: object) -> None:
        """The other detectors' options are accepted and ignored."""
        self.reset()

    def reset(self) -> None:
        """Starts again."""
        self._data = bytearray()
        self.done = False
        self.result = _result(None, 0.0)

    def feed(self, byte_str: Buffer) -> None:
        """Adds bytes. `done` turns true once more of them would change nothing."""
        if self.done:
            return
        self._data += byte_str
        while len(self._data) >= 2 * _WINDOW and not self.done:
            if detect(self._data[:_WINDOW])["encoding"] == "ascii":
                del self._data[:_WINDOW]
            else:
                self.close()

    def close(self) -> Result:
        """Sets `result`, and returns it."""
        if not self.done:
            self.result, self.done = detect(self._data), True
        return self.result

    def __enter__(self) -> Self:
        """As in cchardet."""
        return self

    def __exit__(self, *_: object) -> None:
        """Closes the detector."""
        self.close()


def _result(encoding: str | None, confidence: float, language: str | None = None) -> Result:
    return {"encoding": encoding, "confidence": confidence, "language": language, "mime_type": None}


def _results(data: Buffer, limit: int | None) -> list[Result]:
    verdict = _bukva.sniff(data)
    candidates = _bukva.detect(data, None)
    if verdict.prohibited or not candidates:
        return [_result(None, 0.0)]
    data = bytes(data)
    if data.isascii() and candidates[0][0] == "UTF-8":
        return [_result("ascii", 1.0)]
    spoken = next((it[2] for it in candidates if it[0] == verdict.encoding), None)
    results: dict[str, Result] = {}
    for encoding, confidence, language in [
        (verdict.encoding, verdict.confidence, spoken),
        *candidates,
    ]:
        if codec := _codec(data, encoding):
            results.setdefault(codec, _result(codec, min(confidence, verdict.confidence), language))
        if len(results) == limit:
            break
    return list(results.values()) or [_result(None, 0.0)]


def _codec(data: bytes, encoding: str) -> str | None:
    if encoding in _BOMS and data.startswith(_BOMS[encoding]):
        return _BOM_CODECS[encoding]
    if encoding not in _CODECS:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            return None
    first, *others = _CODECS[encoding]
    if not others:
        return first
    ours = _bukva.decode(data, encoding=encoding).text
    readable = []
    for codec in (first, *others):
        try:
            if data.decode(codec) == ours:
                return codec
            readable.append(codec)
        except UnicodeDecodeError:
            continue
    return readable[0] if readable else first
