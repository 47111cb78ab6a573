"""The C library by size, beside iconv and uchardet. All are called through ctypes, on Linux."""

import argparse
import ctypes
import subprocess
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import partial

import _venv
from _corpus import handbook

if __name__ == "__main__":
    _venv.enter()

from sizes import cell

SIZES = {"100 B": 100, "10 KB": 10**4, "1 MB": 10**6, "10 MB": 10**7, "100 MB": 10**8}
PIECE = 1 << 16
LIBRARIES = _venv.ROOT / "target/c/lib"
# Locale, iconv's name for its legacy encoding, and Python's.
TEXTS = [("ru-RU", "CP1251", "cp1251"), ("fr-FR", "CP1252", "cp1252"), ("zh-CN", "GBK", "gbk")]


class Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))


class Bukva:
    def __init__(self) -> None:
        self.library = ctypes.CDLL(str(LIBRARIES / "libbukva.so"))

    def call(self, name: str, *arguments: object, after: tuple[None, ...] = ()) -> int:
        """Calls a function that gives text, and returns the text's length."""
        text = Text()
        if status := self.library[name](*arguments, byref(text), *after):
            raise RuntimeError(f"{name} failed with status {status}")
        length: int = text.length
        self.library.bukva_text_free(byref(text))
        return length

    def decode(self, data: bytes) -> int:
        return self.call("bukva_decode", data, c_size_t(len(data)), None, after=(None,))

    def repair(self, data: bytes) -> int:
        return self.call("bukva_repair", data, c_size_t(len(data)), False)

    def unescape(self, data: bytes) -> int:
        return self.call("bukva_unescape", data, c_size_t(len(data)), False)

    def stream(self, data: bytes) -> int:
        stream, start = c_void_p(), ctypes.cast(c_char_p(data), c_void_p).value or 0
        self.library.bukva_stream_new(None, byref(stream))
        length = 0
        for at in range(0, len(data), PIECE):
            piece = c_void_p(start + at), c_size_t(min(PIECE, len(data) - at))
            length += self.call("bukva_stream_push", stream, *piece)
        length += self.call("bukva_stream_finish", stream, after=(None,))
        self.library.bukva_stream_free(stream)
        return length


def iconv(name: str) -> Callable[[bytes], int]:
    """A decoder that is told the encoding, and is opened only once."""
    libc = ctypes.CDLL(None)
    libc.iconv_open.restype = libc.malloc.restype = c_void_p
    converter = c_void_p(libc.iconv_open(b"UTF-8", name.encode()))

    def decode(data: bytes) -> int:
        room = 3 * len(data)
        output, left = libc.malloc(c_size_t(room)), c_size_t(room)
        source = byref(c_char_p(data)), byref(c_size_t(len(data)))
        libc.iconv(converter, *source, byref(c_void_p(output)), byref(left))
        libc.free(c_void_p(output))
        return room - left.value

    return decode


def detector(path: str) -> Callable[[bytes], None]:
    library = ctypes.CDLL(path)
    library.uchardet_new.restype = c_void_p

    def detect(data: bytes) -> None:
        handle = c_void_p(library.uchardet_new())
        library.uchardet_handle_data(handle, data, c_size_t(len(data)))
        library.uchardet_data_end(handle)
        library.uchardet_delete(handle)

    return detect


def pieces(text: str, codec: str, size: int) -> list[bytes]:
    """Inputs of about `size` bytes. Small ones differ, or branch predictors would learn them."""
    data = text.encode(codec, "ignore")
    length = size * len(text) // len(data)
    if length >= len(text):
        return [(text * (1 + length // len(text)))[:length].encode(codec, "ignore")]
    starts = range(0, len(text) - length, length)
    spread = starts[:: 1 + len(starts) // 500]
    return [text[at : at + length].encode(codec, "ignore") for at in spread]


def print_row(name: str, text: str, codec: str, calls: list[Callable[[bytes], object]]) -> None:
    def run(call: Callable[[bytes], object], inputs: list[bytes]) -> None:
        for data in inputs:
            call(data)

    cells = []
    for size in SIZES.values():
        inputs = pieces(text, codec, size)
        cells.append(cell([partial(run, call, inputs) for call in calls], len(inputs)))
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_known_args()
    subprocess.run(["cargo", "xtask", "c"], cwd=_venv.ROOT, check=True)
    bukva = Bukva()
    # The system's goes first, or the loader would take ours for it.
    theirs, ours = detector("libuchardet.so.0"), detector(str(LIBRARIES / "libuchardet.so.0"))
    print(f"\n| Work, rival | {' | '.join(SIZES)} |\n| --- |{' ---: |' * len(SIZES)}")
    for locale, name, codec in TEXTS:
        text = b"".join(handbook(locale, label=None)).decode()[:800_000]
        whole, rival = text.encode(codec, "ignore"), iconv(name)
        assert bukva.decode(whole) == bukva.stream(whole) == rival(whole), locale
        print_row(f"{locale} undeclared, iconv", text, codec, [bukva.decode, rival])
        print_row(f"{locale} in a stream, iconv", text, codec, [bukva.stream, rival])
        print_row(f"{locale} detected, uchardet", text, codec, [ours, theirs])
    garbled = text.encode().decode("latin-1")
    references = text.encode("ascii", "xmlcharrefreplace").decode()
    print_row("Repair, good", text, "utf-8", [bukva.repair])
    print_row("Repair, garbled", garbled, "utf-8", [bukva.repair])
    print_row("Unescaping", references, "utf-8", [bukva.unescape])


if __name__ == "__main__":
    main()
