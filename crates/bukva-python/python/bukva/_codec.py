"""The codecs that importing bukva registers: `bukva`, `bukva-NAME` and `bukva-mixed-NAME`.

`io.TextIOWrapper` takes a decoder's state to be the bytes that it holds and one integer. Its
`tell` sets such a state, decodes some bytes again, and then sets the state that it found.
"""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from bukva import _bukva
from bukva._names import MIXED_PREFIX, OWN_PREFIX

if TYPE_CHECKING:
    from typing_extensions import Buffer

# The integer of a state: nothing was read; no text was given; only ASCII was; or, from `_DECIDED`
# on, which encoding was chosen. For 0 the wrapper calls `reset` in place of `setstate`.
_NEW, _AT_START, _UNDECIDED, _DECIDED = range(4)

# Input is decoded in whole lines, which stateful encodings start in ASCII. A longer line is cut.
_LONGEST_LINE = 4096

# Larger input is not copied just to put the start of its first line before it.
_LARGE_INPUT = 1 << 16

# Text that reads the same in every encoding that is still possible.
_PLAIN_ASCII = re.compile(rb"[^\x1b\x80-\xff]*")


@dataclass
class _Run:
    """The decoding of the input from one position on."""

    at_start: bool = True
    # A run that starts from a saved state holds no text back, since `tell` counts what it gives.
    is_resumed: bool = False
    stream: _bukva.CodecStream | None = None
    unfed: bytes = b""
    in_long_line: bool = False


class IncrementalDecoder(codecs.IncrementalDecoder):
    """Decodes plain text in whatever encoding it has."""

    # For `bukva-NAME` and `bukva-mixed-NAME`: the encoding, and whether to mend other spans.
    named: ClassVar[tuple[str, bool] | None] = None

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._decision: int | None = None
        self.reset()

    def reset(self) -> None:
        self._run = _Run()
        self._suspended: tuple[tuple[bytes, int], _Run] | None = None

    def decode(self, input: Buffer, final: bool = False) -> str:
        run = self._run
        is_large = isinstance(input, bytes) and len(input) > _LARGE_INPUT and b"\n" in input
        if is_large and run.stream:
            run.stream.hold(run.unfed)
            run.unfed = b""
        data, start = run.unfed + input, ""
        if run.is_resumed and run.stream is None and self._decision is None and not self.named:
            start = (_PLAIN_ASCII.match(data) or [b""])[0].decode()
            data = data[len(start) :]
            run.at_start &= not start
            run.is_resumed = not data
        end = data.rfind(b"\n") + 1
        # In little-endian UTF-16 and UTF-32, zeros complete the newline.
        after = data[end : end + 3]
        end += len(after) - len(after.lstrip(b"\0"))
        run.in_long_line = len(data) - end > _LONGEST_LINE or (run.in_long_line and not end)
        if final or run.in_long_line:
            end = len(data)
        run.unfed = data[end:]
        if not end and not (final and run.stream):
            return start
        if run.stream is None and not (run.is_resumed or self.named) and _bukva.is_plain(data):
            # Until a line has more than ASCII, there is nothing to choose.
            run.at_start = False
            return start + data[:end].decode()
        text = self._feed(run, memoryview(data)[:end], final)
        if final:
            self._run = _Run(at_start=False, is_resumed=True)
        return start + (text.replace("\ufffd", "") if self.errors == "ignore" else text)

    def _feed(self, run: _Run, data: memoryview, final: bool) -> str:
        if run.stream is None:
            decision = self._decision if run.is_resumed else None
            run.stream = _bukva.CodecStream(self.named, decision, run.at_start)
            is_mending = self.named[1] if self.named else decision is not None
            if run.at_start and is_mending and bytes(data[:3]) == codecs.BOM_UTF8:
                # The mark was dropped before, even if it was false.
                data = data[3:]
        # Nothing but U+FFFD can stand for malformed bytes, so other handlers get an error for them.
        errors = "replace" if self.named or self.errors == "ignore" else self.errors
        text = run.stream.decode(data, final, run.is_resumed, errors)
        run.at_start, decision = run.stream.state()
        if decision is not None:
            self._decision = decision
        return text

    def getstate(self) -> tuple[bytes, int]:
        run = self._run
        held = run.stream.held(run.unfed) if run.stream else run.unfed
        if run.at_start:
            return held, _AT_START if held else _NEW
        return held, _UNDECIDED if self._decision is None else _DECIDED + self._decision

    def setstate(self, state: tuple[bytes, int]) -> None:
        held, flags = state
        if not self._run.is_resumed and self._suspended is None:
            self._suspended = self.getstate(), self._run
        if flags >= _DECIDED:
            self._decision = flags - _DECIDED
        if held and self._suspended and self._suspended[0] == state:
            # `tell` is done, and must not have cost the evidence that was gathered.
            self._run, self._suspended = self._suspended[1], None
        else:
            is_new = flags == _NEW or (flags == _AT_START and bool(held))
            self._run = _Run(flags <= _AT_START, is_resumed=not is_new, unfed=held)


class IncrementalEncoder(codecs.IncrementalEncoder):
    """Writes the named encoding, or else UTF-8."""

    named: ClassVar[tuple[str, bool] | None] = None
    _is_inside_file = False

    def encode(self, input: str, final: bool = False) -> bytes:
        if self.named:
            return _encode(input, self.named[0], self.errors)
        if self._is_inside_file and input:
            reason = "it writes UTF-8, which the rest of this file may not be; name the encoding"
            raise UnicodeEncodeError("bukva", input, 0, len(input), reason)
        return input.encode("utf-8", self.errors)

    def reset(self) -> None:
        self._is_inside_file = False

    def setstate(self, state: int | str) -> None:
        """`io` calls this to append, or to write anywhere but at the start."""
        self._is_inside_file = True


def _encode(text: str, encoding: str, errors: str) -> bytes:
    def replace(match: re.Match[str]) -> str:
        error = UnicodeEncodeError(encoding, text, *match.span(), "the encoding lacks it")
        replacement = codecs.lookup_error(errors)(error)[0]
        if isinstance(replacement, bytes):
            raise error
        return replacement

    lacking = "".join(one for one in set(text) if _bukva.encode(one, encoding) is None)
    encoded = _bukva.encode(
        re.sub(f"[{re.escape(lacking)}]", replace, text) if lacking else text, encoding
    )
    if encoded is None:
        raise UnicodeEncodeError(encoding, text, 0, len(text), "the encoding lacks a replacement")
    return encoded


class StreamReader(codecs.StreamReader):
    """For `codecs.open` and `codecs.getreader`."""

    decoder_class: ClassVar[type[IncrementalDecoder]]

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._decoder, self._seen = self.decoder_class(self.errors), 0

    def decode(self, input: Buffer, errors: str = "strict") -> tuple[str, int]:
        # The base class never says that the stream has ended. So one byte is reported as unread:
        # when it comes back alone, there are no more.
        data = bytes(input)
        new = data[self._seen :]
        text = self._decoder.decode(new, final=not new)
        self._seen = 1 if new else 0
        return text, len(data) - self._seen


def _codec(name: str, named: tuple[str, bool] | None) -> codecs.CodecInfo:
    decoder: Any = type("IncrementalDecoder", (IncrementalDecoder,), {"named": named})
    encoder: Any = type("IncrementalEncoder", (IncrementalEncoder,), {"named": named})

    def decode(data: Any, errors: str = "strict") -> tuple[str, int]:
        return decoder(errors).decode(data, final=True), memoryview(data).nbytes

    def encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
        return encoder(errors).encode(text), len(text)

    reader: Any = type("StreamReader", (StreamReader,), {"decoder_class": decoder})
    writer: Any = type("StreamWriter", (codecs.StreamWriter,), {"encode": staticmethod(encode)})
    return codecs.CodecInfo(
        encode,
        decode,
        name=name,
        incrementalencoder=encoder,
        incrementaldecoder=decoder,
        streamreader=reader,
        streamwriter=writer,
    )


def search(name: str) -> codecs.CodecInfo | None:
    """The search function for `codecs.register`."""
    name = name.replace("_", "-")
    if name == "bukva":
        return _codec(name, None)
    for prefix in (MIXED_PREFIX, OWN_PREFIX):
        if name.startswith(prefix) and (encoding := _bukva.encoding_name(name[len(prefix) :])):
            return _codec(prefix + encoding.lower(), (encoding, prefix == MIXED_PREFIX))
    return None
