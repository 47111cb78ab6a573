"""`encoding="bukva"` with the libraries that take an encoding."""

import codecs
import csv
import gzip
import io
import random
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow.csv
import pytest

import bukva
from conftest import PNG

FRENCH = [
    ["prénom", "métier", "ville"],
    ["Hélène", "infirmière à l'hôpital", "Besançon"],
    ["François", "maître d'école", "Orléans"],
    ["Gérard", "pêcheur retraité", "Sète"],
    ["Zoé", "étudiante en médecine", "Nîmes"],
]
JAPANESE = [
    ["名前", "仕事", "住所"],
    ["山田太郎", "会社員です", "東京都新宿区"],
    ["佐藤花子", "学校の先生", "大阪府大阪市"],
]
RUSSIAN = [
    ["имя", "занятие", "город"],
    ["Иван Петров", "учитель истории", "Новосибирск"],
    ["Мария Соколова", "врач скорой помощи", "Екатеринбург"],
]


def lines(rows):
    return "".join(",".join(row) + "\r\n" for row in rows)


FILES = {
    "cp850": (FRENCH, lines(FRENCH).encode("cp850")),
    "utf-16": (FRENCH, lines(FRENCH).encode("utf-16")),
    "utf-16-be": (RUSSIAN, lines(RUSSIAN).encode("utf-16-be")),
    "utf-32": (RUSSIAN, lines(RUSSIAN).encode("utf-32")),
    "utf-8-sig": (FRENCH, lines(FRENCH).encode("utf-8-sig")),
    "shift_jis": (JAPANESE, lines(JAPANESE).encode("shift_jis")),
    "iso2022_jp": (JAPANESE, lines(JAPANESE).encode("iso2022_jp")),
    "mixed": (FRENCH, lines(FRENCH[:3]).encode() + lines(FRENCH[3:]).encode("cp1252")),
    "mixed-cyrillic": (RUSSIAN * 2, lines(RUSSIAN).encode("cp1251") + lines(RUSSIAN).encode()),
}


def rows_of_csv(path):
    with open(path, encoding="bukva", newline="") as file:
        return list(csv.reader(file))


def rows_of_pandas(path, **options):
    frame = pd.read_csv(path, encoding="bukva", **options)
    return [list(frame.columns), *frame.to_numpy().tolist()]


def rows_of_polars(path):
    frame = pl.read_csv(path, encoding="bukva")
    return [frame.columns, *map(list, frame.rows())]


def rows_of_pyarrow(path):
    table = pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(encoding="bukva"))
    return [table.column_names, *(list(row.values()) for row in table.to_pylist())]


def rows_of_a_stream_reader(path):
    with path.open("rb") as file:
        return list(csv.reader(codecs.getreader("bukva")(file)))


READERS = {
    "csv": rows_of_csv,
    "pandas": rows_of_pandas,
    "pandas-python": lambda path: rows_of_pandas(path, engine="python"),
    "polars": rows_of_polars,
    "pyarrow": rows_of_pyarrow,
    "getreader": rows_of_a_stream_reader,
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("name", FILES)
def test_libraries_read_any_file(reader, name, tmp_path):
    rows, data = FILES[name]
    (path := tmp_path / "table.csv").write_bytes(data)
    assert READERS[reader](path) == rows


@pytest.mark.parametrize("reader", READERS)
def test_libraries_read_past_the_window(reader, tmp_path):
    rows = [RUSSIAN[0], *([row[0], row[1] * 200, row[2]] for row in RUSSIAN[1:] * 100)]
    (path := tmp_path / "table.csv").write_bytes(lines(rows).encode("cp1251"))
    assert READERS[reader](path) == rows


def reader_of(data, **options):
    return io.TextIOWrapper(io.BytesIO(data), encoding="bukva", newline="", **options)


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_reading_gives_one_text(name):
    rows, data = FILES[name]
    assert data.decode("bukva") == reader_of(data).read() == lines(rows)
    assert "".join(codecs.iterdecode((bytes([byte]) for byte in data), "Bukva")) == lines(rows)
    with gzip.open(io.BytesIO(gzip.compress(data)), "rt", encoding="bukva", newline="") as file:
        assert file.read(3) + file.readline() + file.read() == lines(rows)


@pytest.mark.parametrize("name", FILES)
def test_seek_returns_to_each_place_that_tell_gave(name):
    rows, data = FILES[name]
    text, file = lines(rows), reader_of(data)
    places = [(file.tell(), file.read(1))[0] for _ in range(len(text) + 1)]
    for index, place in random.Random(1).sample(list(enumerate(places)), len(places)):
        file.seek(place)
        assert file.read() == text[index:]


@pytest.mark.parametrize("codec", ["cp1251", "utf-8-sig", "utf-16"])
def test_tell_and_seek_past_the_window(codec):
    text = "".join(f"{number} {lines(RUSSIAN[1:2]) * 20}" for number in range(800))
    data, start = text.encode(codec), len(text) - 100_000
    file = reader_of(data)
    assert file.readline() == text[: text.index("\n") + 1]
    second_line = file.tell()
    file.seek(0)
    assert "".join(file.read(start // 100) for _ in range(100)) == text[: start // 100 * 100]
    place, rest = file.tell(), file.read()
    assert rest == text[start // 100 * 100 :]
    # A place holds in a file that is opened again.
    for reader in [file, reader_of(data)]:
        reader.seek(place)
        assert reader.read() == rest
        reader.seek(second_line)
        assert reader.read(2000) == text[text.index("\n") + 1 :][:2000]


@pytest.mark.parametrize("codec", ["cp932", "utf-16"])
def test_tell_and_seek_in_one_long_line(codec):
    text = "".join(JAPANESE[1]) * 400 + " " + "".join(JAPANESE[2]) * 400
    file = reader_of(text.encode(codec))
    for index in [4099, len(text) - 1]:
        file.seek(0)
        file.read(index)
        file.seek(file.tell())
        assert file.read() == text[index:]


def test_a_place_in_ascii_leaves_the_encoding_open():
    header, body = "id,name\n" * 60_000, lines(RUSSIAN)
    file = reader_of(header.encode() + body.encode("koi8-r"))
    file.read(450_003)
    file.seek(file.tell())
    assert file.read() == header[450_003:] + body


def test_ascii_lines_are_not_held_back():
    decoder = codecs.getincrementaldecoder("bukva")()
    assert decoder.decode(b"ready\n") == "ready\n"
    assert decoder.decode(lines(JAPANESE).encode("iso2022_jp"), final=True) == lines(JAPANESE)


def test_a_file_that_grows_is_read_on(tmp_path):
    (path := tmp_path / "log").write_bytes(lines(RUSSIAN).encode("cp866"))
    with open(path, encoding="bukva", newline="") as reader, path.open("ab", 0) as writer:
        assert reader.read() == lines(RUSSIAN)
        writer.write("я\n".encode("cp866"))
        assert reader.readline() == "я\n"


def test_a_little_text_for_a_large_block_does_not_inflate_the_next_read():
    sizes = []

    class Source(io.BytesIO):
        def read1(self, size):
            sizes.append(size)
            return super().read1(size)

    text = "a" * 270 + "é" + "plain text\n" * 600_000
    file = io.TextIOWrapper(Source(text.encode()), encoding="bukva", newline="")
    assert "".join(iter(lambda: file.read(1 << 20), "")) == text
    assert max(sizes) <= 16 << 20


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_memory_is_bounded(tmp_path):
    script = """
import re, sys, bukva
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+) kB", open("/proc/self/status").read())[1]) * 1000
before = peak()
with open(sys.argv[1], encoding="bukva", newline="") as file:
    print(sum(map(len, iter(lambda: file.read(1 << 16), ""))), peak() - before)
"""
    size = (path := tmp_path / "large").write_bytes(lines(RUSSIAN).encode("cp1251") * 200_000)
    length, growth = map(int, subprocess.check_output([sys.executable, "-c", script, path]).split())
    assert (length, growth < size / 2) == (size, True)


MALFORMED = lines(JAPANESE).encode("cp932") * 9 + b"\x82"
DOUBTFUL = b"\xe0"


@pytest.mark.parametrize(
    ("data", "reason"),
    [(MALFORMED, "malformed in Shift_JIS"), (PNG, "binary"), (DOUBTFUL, "best guess")],
)
def test_strict_refuses_what_cannot_be_relied_on(data, reason):
    calls = [
        lambda errors: data.decode("bukva", errors),
        lambda errors: "".join(reader_of(data, errors=errors)),
        lambda errors: codecs.getreader("bukva")(io.BytesIO(data), errors).readline(),
        lambda errors: bukva.decode(data, errors=errors).text,
        lambda errors: bukva.sniff(data, errors=errors),
        lambda errors: bukva.Decoder(errors=errors).decode(data, final=True),
    ]
    for call in calls:
        with pytest.raises(UnicodeDecodeError, match=reason):
            call("strict")
        assert call("replace")


def test_the_error_shows_the_malformed_bytes_even_late_in_a_stream():
    data = lines(RUSSIAN).encode("utf-16-le") * 20_000 + b"\x00\xdc" + b"a\0" * 9
    for read in [lambda: data.decode("bukva"), lambda: list(reader_of(data))]:
        with pytest.raises(UnicodeDecodeError) as raised:
            read()
        assert raised.value.object[raised.value.start : raised.value.end] == b"\x00\xdc"


def test_other_error_handlers_lose_nothing_unasked():
    assert MALFORMED.decode("bukva", "ignore") == lines(JAPANESE) * 9
    assert len(DOUBTFUL.decode("bukva", "surrogateescape")) == 1
    with pytest.raises(UnicodeDecodeError):
        MALFORMED.decode("bukva", "surrogateescape")


def test_it_writes_utf8_but_not_into_an_old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("Zoé", encoding="bukva")
    with open(path, "a", encoding="bukva") as file, pytest.raises(UnicodeEncodeError):
        file.write("more")
    assert path.read_bytes() == "Zoé".encode()


def test_named_codecs():
    assert b"\x80\xff".decode("bukva-gbk") == "€\ufffd"
    assert b"\xef\xbb\xbfa".decode("bukva-utf-8") == "a"
    assert "я€字".encode("bukva-windows-1251", "xmlcharrefreplace") == b"\xff\x88&#23383;"
    with pytest.raises(UnicodeEncodeError, match="position 1"):
        "я字".encode("bukva-koi8-r")
    assert FILES["mixed"][1].decode("bukva-mixed-windows-1252") == lines(FRENCH)
    with pytest.raises(LookupError):
        codecs.lookup("bukva-klingon")


def large_file(codec, rows, other):
    """More than a window in one encoding, with stretches of ASCII and of `other`, and its text."""
    main, plain = lines(rows) * 3000, "id,name,1234\r\n" * 9000
    parts = [(main, codec), (plain, codec), (main, codec), (lines(rows) * 40, other)] * 3
    return b"".join(text.encode(name) for text, name in parts), "".join(text for text, _ in parts)


@pytest.mark.parametrize("size", [70_001, 200_000, 1 << 20])
@pytest.mark.parametrize(
    ("codec", "rows", "other"),
    [
        ("cp1252", FRENCH, "cp1252"),
        ("cp1251", RUSSIAN, "utf-8"),
        ("utf-8", FRENCH, "cp1252"),
        ("utf-8", [*JAPANESE, ["😀"]], "utf-8"),
        ("utf-16-le", RUSSIAN, "utf-16-le"),
        ("cp932", JAPANESE, "utf-8"),
    ],
)
def test_large_blocks_give_the_same_text(codec, rows, other, size):
    data, text = large_file(codec, rows, other)
    decoder = bukva.Decoder(content_type="text/plain")
    pieces = [decoder.decode(data[at : at + size]) for at in range(0, len(data), size)]
    assert "".join(pieces) + decoder.decode(b"", final=True) == text
    # A string that is wider than its characters need is unequal to every other.
    assert all(piece == piece.encode().decode() for piece in pieces)
    file = reader_of(data)
    assert "".join(file.read(size) for _ in range(len(text) // size)) == text[: -(len(text) % size)]
    place, rest = file.tell(), file.read()
    file.seek(place)
    assert rest == file.read() == text[-(len(text) % size) :]


@pytest.mark.parametrize("place", range(-3, 4))
def test_a_malformed_byte_at_the_edge_of_a_large_block_is_an_error(place):
    size = 200_000
    data = bytearray(("Καλημέρα σε όλους τους φίλους μας. " * 9 + "\n").encode("cp1253") * 4000)
    data[4 * size + place] = 0xD2
    blocks = [bytes(data[at : at + size]) for at in range(0, len(data), size)]
    with pytest.raises(UnicodeDecodeError) as caught:
        list(codecs.iterdecode(blocks, "bukva"))
    assert caught.value.object[caught.value.start] == 0xD2
