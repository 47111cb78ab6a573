"""A stand-in for chardet 5, 6 and 7, and for `detect` in cchardet and charset-normalizer.

>>> from bukva import chardet
>>> chardet.detect("Déjà vu".encode("utf-8-sig"))["encoding"]
'UTF-8-SIG'

The name decodes the bytes: it is a codec of the standard library where one gives bukva's text, and
otherwise one of those that bukva registers.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from bukva import _bukva
from bukva.chardet import detector, enums, resultdict, universaldetector, version
from bukva.chardet._options import Keywords, Options
from bukva.chardet._results import results
from bukva.chardet.detector import MINIMUM_THRESHOLD, UniversalDetector
from bukva.chardet.enums import EncodingEra, InputState, LanguageFilter
from bukva.chardet.resultdict import ResultDict
from bukva.chardet.version import VERSION, __version__

if TYPE_CHECKING:
    from typing_extensions import Buffer, Unpack

__all__ = [
    "DEFAULT_MAX_BYTES",
    "MINIMUM_THRESHOLD",
    "VERSION",
    "DetectionDict",
    "EncodingEra",
    "InputState",
    "LanguageFilter",
    "ResultDict",
    "UniversalDetector",
    "__version__",
    "detect",
    "detect_all",
    "detector",
    "enums",
    "resultdict",
    "universaldetector",
    "version",
]

DetectionDict = ResultDict

# How much chardet reads, for callers that take a sample of that size. bukva reads all it is given.
DEFAULT_MAX_BYTES = 200_000


def detect(
    byte_str: Buffer,
    should_rename_legacy: bool | None = False,
    encoding_era: int = EncodingEra.ALL,
    chunk_size: int | None = None,
    max_bytes: int | None = None,
    **keywords: Unpack[Keywords],
) -> ResultDict:
    """The codec that gives bukva's text for these bytes. `chunk_size` has no effect."""
    options = Options(should_rename_legacy, encoding_era, max_bytes, **keywords)
    return next(results(_bukva.to_bytes(byte_str), options))


def detect_all(
    byte_str: Buffer,
    ignore_threshold: bool = False,
    should_rename_legacy: bool | None = False,
    encoding_era: int = EncodingEra.ALL,
    chunk_size: int | None = None,
    max_bytes: int | None = None,
    **keywords: Unpack[Keywords],
) -> list[ResultDict]:
    """What `detect` gives, and then the other plausible codecs."""
    options = Options(should_rename_legacy, encoding_era, max_bytes, **keywords)
    best, *others = results(_bukva.to_bytes(byte_str), options)
    plausible = (one for one in others if ignore_threshold or one["confidence"] > MINIMUM_THRESHOLD)
    return [best, *plausible]
