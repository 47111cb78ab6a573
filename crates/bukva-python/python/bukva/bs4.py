"""Right text in Beautiful Soup.

from bukva.bs4 import BeautifulSoup
"""

from __future__ import annotations

from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

import bs4

import bukva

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
        page = bukva.decode(
            data, content_type=content_type, url=url, encoding=from_encoding or None
        )
        if page.encoding in (excluded := _names(exclude_encodings or [])):
            guesses = (guess.encoding for guess in bukva.detect(data, url=url))
            if encoding := next((it for it in guesses if it not in excluded), None):
                page = bukva.decode(data, encoding=encoding)
        super().__init__(page.text, features, builder, **options)
        self.original_encoding = page.encoding


def _names(labels: Iterable[str]) -> set[str]:
    """bukva's names for those of the encodings that it knows."""
    names = set()
    for label in labels:
        with suppress(LookupError):
            names.add(bukva.sniff(b"", encoding=label).encoding)
    return names
