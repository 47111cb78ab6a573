"""Renders bukva's verdict and candidates as chardet's results."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from bukva import _bukva, _names

if TYPE_CHECKING:
    from collections.abc import Iterator

    from bukva.chardet._options import Options
    from bukva.chardet.resultdict import ResultDict

# What chardet gives with a name that the caller chose for when there is no answer.
_FALLBACK_CONFIDENCE = 0.1

_TAG = r"<[A-Za-z!/?]"
_TAG_IN_BYTES = re.compile(_TAG.encode())


def result(encoding: str | None, confidence: float, language: str | None = None) -> ResultDict:
    return {"encoding": encoding, "confidence": confidence, "language": language, "mime_type": None}


def results(data: bytes, options: Options, is_cut: bool = False) -> Iterator[ResultDict]:
    """One result at least, and the best first. `is_cut` says that we read only a part."""
    if options.max_bytes is not None and len(data) > options.max_bytes:
        data, is_cut = data[: options.max_bytes], True
    if not data:
        yield _fallback(options.empty_input_encoding, options)
        return
    content_type = None if _TAG_IN_BYTES.search(data) else "text/plain"
    data, document = _read(data, content_type, options, is_cut)
    if document is None:
        yield result(None, 0.0)
        return
    given = set()
    for codec, confidence, language in _readings(data, document, content_type, options):
        if codec and codec not in given:
            given.add(codec)
            yield result(options.spell(codec), confidence, language)
    if not given:
        yield _fallback(options.no_match_encoding, options)


def _fallback(name: str | None, options: Options) -> ResultDict:
    if name is not None and _names.is_codec(name):
        codec = _names.canonical(name)
        name = options.spell(codec) if options.permits(codec) else None
    return result(name, _FALLBACK_CONFIDENCE if name else 0.0)


def _read(
    data: bytes, content_type: str | None, options: Options, is_cut: bool
) -> tuple[bytes, _bukva.Document | None]:
    """The bytes less a character that we cut, and their text unless it may not be decoded."""
    longest_remains = min(3, len(data) - 1) if is_cut else 0
    # If no shorter input ends well, the end was malformed anyway.
    for remains in (*range(longest_remains + 1), 0):
        whole = data[: len(data) - remains]
        try:
            document = _bukva.decode(whole, content_type=content_type, encodings=options.encodings)
        except _bukva.ProhibitedEncodingError:
            return data, None
        if not is_cut or not document.text.endswith("\ufffd"):
            break
    # HTML parsers call chardet, so no answer may reveal markup that a filter could not see.
    hides_markup = document.encoding in _names.PROHIBITED and re.search(_TAG, document.text)
    return whole, None if document.is_binary or hides_markup else document


def _readings(
    data: bytes, document: _bukva.Document, content_type: str | None, options: Options
) -> Iterator[tuple[str | None, float, str | None]]:
    if data.isascii() and len(document.text) == len(data) and document.text.isascii():
        first = ["cp1252", "ascii"] if options.prefer_superset else ["ascii"]
        others = (codec for name in options.encodings or [] for codec in options.codecs(name))
        permitted = filter(options.permits, (*first, "utf-8", "cp1252", *others))
        fits = (codec for codec in permitted if _names.gives(codec, data, document.text))
        yield next(fits, None), 1.0, None
        return
    best = _codec(data, document.encoding, document.text, options)
    yield best, document.confidence, document.language
    ceiling = document.confidence if best else 1.0
    for encoding, confidence, language in _bukva.detect(
        data, content_type=content_type, encodings=options.encodings
    ):
        if encoding != document.encoding and encoding not in _names.PROHIBITED:
            text = _bukva.decode(data, encoding=encoding).text
            yield _codec(data, encoding, text, options), min(confidence, ceiling), language


def _codec(data: bytes, encoding: str, text: str, options: Options) -> str | None:
    codecs = options.codecs(encoding)
    if options.include_encodings is None:
        return _names.exact_codec(data, encoding, text, codecs) if codecs else None
    # The answer must be on the caller's list, even if its text differs in a character or two.
    exact = (codec for codec in codecs if _names.gives(codec, data, text))
    return next(exact, None) or next((one for one in codecs if _names.decodes(one, data)), None)
