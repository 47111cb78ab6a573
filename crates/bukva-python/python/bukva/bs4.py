"""Right text in Beautiful Soup.

from bukva.bs4 import BeautifulSoup
"""

from __future__ import annotations

from typing import IO, TYPE_CHECKING, Any

import bs4

import bukva
from bukva import _bukva, _names

if TYPE_CHECKING:
    from collections.abc import Iterable


class BeautifulSoup(bs4.BeautifulSoup):
    """A `BeautifulSoup` whose bytes bukva decodes.

    It also takes the `content_type` and `url` that the page came with. `from_encoding` overrides
    every declaration.
    """

    def __init__(
        self,
        markup: str | bytes | IO[str] | IO[bytes] = "",
        features: Any = None,
        builder: Any = None,
        parse_only: Any = None,
        from_encoding: str | None = None,
        exclude_encodings: Iterable[str] | None = None,
        element_classes: Any = None,
        *,
        content_type: str | None = None,
        url: str | None = None,
        **options: Any,
    ) -> None:
        """Decodes `markup` if it is bytes or a binary file, and parses it."""
        data = markup.read() if hasattr(markup, "read") else markup
        options |= {"parse_only": parse_only, "element_classes": element_classes}
        if isinstance(data, str):
            super().__init__(data, features, builder, **options)
            return
        hints: dict[str, Any] = {"content_type": content_type, "url": url}
        page = bukva.decode(data, encoding=from_encoding or None, **hints)
        excluded = set(map(_bukva.encoding_name, exclude_encodings or []))
        if page.encoding in excluded:
            allowed = [encoding for encoding in _names.LABELS if encoding not in excluded]
            guesses = (guess.encoding for guess in bukva.detect(data, url=url, encodings=allowed))
            if encoding := next((guess for guess in guesses if guess not in excluded), None):
                page = bukva.decode(data, encoding=encoding)
        super().__init__(page.text, features, builder, **options)
        self.original_encoding = _names.web_codec(page.encoding)
