"""chardet's enums that its functions take, or that its detector shows."""

from enum import IntEnum, IntFlag

__all__ = ["EncodingEra", "InputState", "LanguageFilter"]


class EncodingEra(IntFlag):
    """Groups of encodings, for `encoding_era`."""

    MODERN_WEB = 1
    LEGACY_ISO = 2
    LEGACY_MAC = 4
    LEGACY_REGIONAL = 8
    DOS = 16
    MAINFRAME = 32
    ALL = 63


class LanguageFilter(IntFlag):
    """Groups of languages, for `lang_filter`."""

    NONE = 0
    CHINESE_SIMPLIFIED = 1
    CHINESE_TRADITIONAL = 2
    JAPANESE = 4
    KOREAN = 8
    NON_CJK = 16
    CHINESE = 3
    CJK = 15
    ALL = 31


class InputState(IntEnum):
    """What kind of bytes a detector has been fed."""

    PURE_ASCII = 0
    ESC_ASCII = 1
    HIGH_BYTE = 2
