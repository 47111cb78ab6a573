"""The type of a result."""

from __future__ import annotations

from typing import TypedDict


class ResultDict(TypedDict):
    """A codec's name, or None for binary data and for markup in a prohibited encoding."""

    encoding: str | None
    confidence: float
    language: str | None
    mime_type: None  # chardet 7 has this key, and bukva does not guess types.
