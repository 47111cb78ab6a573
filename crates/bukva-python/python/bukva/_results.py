"""The parts of results that are plain Python values."""

from __future__ import annotations

from typing import Any, NamedTuple


class Candidate(NamedTuple):
    """An encoding that some bytes may be in, and the language that they then seem to be in."""

    encoding: str
    confidence: float
    language: str | None


class Span(NamedTuple):
    """The bytes `data[start:end]`, which are all in one encoding."""

    start: int
    end: int
    encoding: str


class Step(str):
    """The mending of one span. As a string, it says what the damage was.

    span: the start and end of the garbled characters in the input.
    mended: the start and end of the characters that took their place in the output.
    confidence: from 0 to 1.
    restored: how many characters had lost a byte, and were the only plausible ones.
    lost: how many had lost a byte, and stay as they were.
    """

    span: tuple[int, int]
    mended: tuple[int, int]
    confidence: float
    restored: int
    lost: int

    def __new__(cls, description: str, **details: Any) -> Step:
        step = super().__new__(cls, description)
        vars(step).update(details)
        return step
