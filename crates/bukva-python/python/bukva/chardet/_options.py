"""chardet's options: which codecs may be the answer, and how they are spelt."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypedDict

from bukva import _bukva, _names
from bukva.chardet.enums import EncodingEra, LanguageFilter

if TYPE_CHECKING:
    from collections.abc import Iterable

# Patterns for Python's names of codecs. A codec that matches none is in the last group.
_ERAS = {
    r"ascii|utf-(8|16|32).*|cp(125.|874|932|949|950)|koi8-[ru]|tis-620|iso8859-11"
    r"|big5.*|euc_.*|gb.*|iso2022_jp.*|shift_jis.*": EncodingEra.MODERN_WEB,
    r"iso8859-.*|johab": EncodingEra.LEGACY_ISO,
    r"mac-.*": EncodingEra.LEGACY_MAC,
    r"cp(437|737|775|8[56].)": EncodingEra.DOS,
    r"cp(037|273|424|500|875|1026|1140)|bukva-ibm.*": EncodingEra.MAINFRAME,
    r".*": EncodingEra.LEGACY_REGIONAL,
}
_LANGUAGES = {
    r"ascii|utf-.*": LanguageFilter.ALL,
    r"gb.*|hz": LanguageFilter.CHINESE_SIMPLIFIED,
    r"big5.*|cp950": LanguageFilter.CHINESE_TRADITIONAL,
    r"cp932|shift_jis.*|euc_j.*|iso2022_jp.*": LanguageFilter.JAPANESE,
    r"cp949|euc_kr|johab|iso2022_kr": LanguageFilter.KOREAN,
    r".*": LanguageFilter.NON_CJK,
}

# chardet's spellings, where Python's in capitals are not. html5lib takes only the web's labels, so
# `MS932` and `Big5-HKSCS` are names that both it and Python know.
_SPELLINGS = {
    "ascii": "ascii",
    "utf-8": "utf-8",
    "utf-16-be": "UTF-16BE",
    "utf-16-le": "UTF-16LE",
    "utf-32-be": "UTF-32BE",
    "utf-32-le": "UTF-32LE",
    "big5": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "cp855": "IBM855",
    "cp866": "IBM866",
    "cp932": "MS932",
    "euc_jp": "EUC-JP",
    "euc_kr": "EUC-KR",
    "hz": "HZ-GB-2312",
    "iso2022_jp": "ISO-2022-JP",
    "iso2022_kr": "ISO-2022-KR",
    "mac-cyrillic": "MacCyrillic",
    "mac-roman": "Macintosh",
}

# Subsets that come first, since the web has no label for Python's name of the whole.
_SUBSETS = {"EUC-KR": "euc_kr", "windows-874": "tis-620"}


class Keywords(TypedDict, total=False):
    """The options that chardet 7 takes by keyword only."""

    prefer_superset: bool
    compat_names: bool
    include_encodings: Iterable[str] | None
    exclude_encodings: Iterable[str] | None
    no_match_encoding: str | None
    empty_input_encoding: str | None


@dataclass
class Options:
    """The options of one call or detector."""

    should_rename_legacy: bool | None = False
    encoding_era: int = EncodingEra.ALL
    max_bytes: int | None = None
    lang_filter: int = LanguageFilter.ALL
    prefer_superset: bool = False
    compat_names: bool = True
    include_encodings: Iterable[str] | None = None
    exclude_encodings: Iterable[str] | None = None
    no_match_encoding: str | None = "cp1252"
    empty_input_encoding: str | None = "utf-8"

    def __post_init__(self) -> None:
        if self.max_bytes is not None and self.max_bytes < 1:
            raise ValueError("max_bytes must be a positive integer")
        self.prefer_superset |= bool(self.should_rename_legacy)
        self._included = _codecs(self.include_encodings, "include_encodings")
        self._excluded = _codecs(self.exclude_encodings, "exclude_encodings") or []
        if self._included == []:
            raise ValueError("include_encodings is empty; pass None to allow every encoding")
        self.is_restricted = (
            self._included is not None
            or bool(self._excluded)
            or self.encoding_era != EncodingEra.ALL
            or self.lang_filter != LanguageFilter.ALL
        )

    @cached_property
    def encodings(self) -> list[str] | None:
        """bukva's encodings that have a permitted codec, or None if nothing is ruled out."""
        if not self.is_restricted:
            return None
        return [encoding for encoding in _names.LABELS if self.codecs(encoding)] or None

    def codecs(self, encoding: str) -> list[str]:
        """The permitted codecs for one of bukva's encodings, in order of preference."""
        found = list(_names.standard_codecs(encoding) or [_names.OWN_PREFIX + encoding.lower()])
        found += _names.bom_codecs(encoding)
        if encoding in _SUBSETS and self.compat_names and not self.prefer_superset:
            found.insert(0, _SUBSETS[encoding])
        if self._included is not None:
            found += (one for one in self._included if _bukva.encoding_name(one) == encoding)
        return [codec for codec in found if self.permits(codec)]

    def permits(self, codec: str) -> bool:
        """Whether the answer may be this codec, given by Python's name."""
        if not self.is_restricted:
            return True
        era = next(era for names, era in _ERAS.items() if re.fullmatch(names, codec))
        group = next(group for names, group in _LANGUAGES.items() if re.fullmatch(names, codec))
        return (
            (self._included is None or codec in self._included)
            and codec not in self._excluded
            and bool(era & self.encoding_era and group & self.lang_filter)
        )

    def spell(self, codec: str) -> str:
        """The name to give for a codec."""
        if not self.compat_names or codec.startswith(_names.OWN_PREFIX):
            return codec
        if codec in _SPELLINGS:
            return _SPELLINGS[codec]
        return codec.upper().replace("ISO8859", "ISO-8859").replace("CP125", "Windows-125")


def _codecs(names: Iterable[str] | None, option: str) -> list[str] | None:
    if isinstance(names, str):
        raise TypeError(f"{option} takes a list of names, not one str")
    return None if names is None else [_codec(name, option) for name in names]


def _codec(name: str, option: str) -> str:
    if _names.is_codec(name):
        return _names.canonical(name)
    if encoding := _bukva.encoding_name(name):
        return _names.nearest_codec(encoding, has_bom=False, is_mixed=False)
    raise ValueError(f"unknown encoding {name!r} in {option}")
