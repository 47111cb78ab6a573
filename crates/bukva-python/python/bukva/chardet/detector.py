"""Detection for bytes that come in pieces."""

from __future__ import annotations

import codecs
from typing import TYPE_CHECKING

from bukva import _bukva
from bukva.chardet._options import Keywords, Options
from bukva.chardet._results import result, results
from bukva.chardet.enums import EncodingEra, InputState, LanguageFilter

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self, Unpack

    from bukva.chardet.resultdict import ResultDict

__all__ = ["UniversalDetector"]

# chardet's default, below which `detect_all` leaves a candidate out.
MINIMUM_THRESHOLD = 0.2

# The first two bytes of UTF-32LE's mark are UTF-16LE's, so that one counts once four have come.
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

# The detector guesses once it has this many bytes beyond ASCII, then twice as many, and so on,
# until it is sure.
_ENOUGH_EVIDENCE = 1 << 10
_SURE = 0.99
# Of a long run of ASCII, the start may declare an encoding and the end may lead into the evidence.
_ASCII_KEPT = 4 << 10
_ASCII = bytes(range(128))


class UniversalDetector:
    """Detects the encoding of bytes that come in pieces."""

    MINIMUM_THRESHOLD = MINIMUM_THRESHOLD

    def __init__(
        self,
        lang_filter: int = LanguageFilter.ALL,
        should_rename_legacy: bool | None = False,
        encoding_era: int = EncodingEra.ALL,
        max_bytes: int | None = None,
        **keywords: Unpack[Keywords],
    ) -> None:
        """Takes the options of `detect`, and a filter for languages."""
        self.lang_filter = lang_filter
        self._options = Options(
            should_rename_legacy, encoding_era, max_bytes, lang_filter, **keywords
        )
        self.reset()

    def reset(self) -> None:
        """Starts again."""
        self._data = bytearray()
        self._evidence, self._next_guess = 0, _ENOUGH_EVIDENCE
        self.input_state = InputState.PURE_ASCII
        self.done = False
        self.result = result(None, 0.0)

    def feed(self, byte_str: Buffer) -> None:
        """Adds bytes. `done` turns true after a byte order mark, or once the guess is sure."""
        piece, data = _bukva.to_bytes(byte_str), self._data
        if self.done:
            return
        data += piece
        if not piece.isascii():
            self.input_state = InputState.HIGH_BYTE
            self._evidence += len(piece.translate(None, _ASCII))
        elif b"\x1b" in piece:
            self.input_state = max(self.input_state, InputState.ESC_ASCII)

        has_bom = data.startswith(_BOMS) or (data.startswith(codecs.BOM_LE) and len(data) >= 4)
        limit = self._options.max_bytes
        is_full = len(data) >= (limit or _bukva.WINDOW)
        if is_full and not limit and self.input_state == InputState.PURE_ASCII and 0 not in data:
            del data[_ASCII_KEPT:-_ASCII_KEPT]
        elif has_bom or is_full or self._evidence >= self._next_guess:
            best, self._next_guess = self._best(is_cut=True), 2 * self._evidence or _ENOUGH_EVIDENCE
            if has_bom or is_full or best["confidence"] >= _SURE:
                self.result, self.done = best, True

    def _best(self, is_cut: bool) -> ResultDict:
        return next(results(bytes(self._data), self._options, is_cut))

    def close(self) -> ResultDict:
        """Sets `result`, and returns it."""
        if not self.done:
            self.result, self.done = self._best(is_cut=False), True
        return self.result

    def __enter__(self) -> Self:
        """As in cchardet."""
        return self

    def __exit__(self, *_: object) -> None:
        """Closes the detector."""
        self.close()
