import array
import codecs
import doctest
import mmap
import pickle
import sys
import threading
import tracemalloc
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import bukva
from conftest import CASES, FRENCH, PNG, RUSSIAN, command

PAGE = RUSSIAN.encode("cp1251")
UTF_32 = FRENCH.encode("utf-32")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_one_call_and_a_stream_give_the_authors_text(case):
    document = bukva.decode(case.body, content_type=case.content_type)
    assert document.text == case.text
    repaired = bukva.decode(case.body, content_type=case.content_type, repair=True)
    assert repaired.text == (case.repaired or case.text)
    decoder = bukva.Decoder(content_type=case.content_type)
    pieces = [decoder.decode(case.body[at : at + 7]) for at in range(0, len(case.body), 7)]
    assert "".join(pieces) + decoder.decode(b"", final=True) == case.text
    assert decoder.verdict == bukva.sniff(case.body, content_type=case.content_type)
    assert decoder.verdict.encoding == document.encoding


def test_options():
    lie = {"content_type": b"text/html; charset=latin1"}
    document = bukva.decode("Déjà vu".encode(), **lie)
    assert (document.encoding, document.source) == ("UTF-8", "detected")
    assert "is false" in document.notes[0]
    assert bukva.decode("Déjà".encode(), **lie, browser=True).text == "DÃ©jÃ\xa0"
    assert bukva.decode(PAGE, encoding="koi8-r").text == PAGE.decode("koi8-r")
    garbled = "Déjà vu".encode().decode("cp1252").encode()
    assert bukva.decode(garbled).text == garbled.decode()
    assert bukva.decode(garbled, repair=True).text == "Déjà vu"


def test_hints_and_lists_of_encodings():
    assert bukva.decode(b"plain", locale="ru", browser=True).encoding == "windows-1251"
    for call in [bukva.decode, bukva.sniff]:
        assert call(PAGE, locale="ro", encodings=iter(["koi8-r"])).encoding == "KOI8-R"
    assert bukva.Decoder(encodings={"koi8-r"}).decode(PAGE, final=True) == PAGE.decode("koi8-r")
    assert bukva.decode(RUSSIAN.encode(), encodings=["koi8-r"]).text == RUSSIAN
    for options in [{"encodings": []}, {"errors": "ignore"}]:
        with pytest.raises(ValueError, match=next(iter(options))):
            bukva.decode(PAGE, **options)
    with pytest.raises(TypeError, match="a list of names"):
        bukva.decode(PAGE, encodings="koi8-r")


def test_a_documents_details_survive_pickling():
    legacy = " Вчера вечером мы долго гуляли по набережной.".encode("cp1251")
    data = RUSSIAN.encode() * 3 + legacy
    original = bukva.decode(data)
    for document in [original, pickle.loads(pickle.dumps(original))]:
        assert (document.language, document.is_binary, document.malformed) == ("ru", False, 0)
        assert data.decode(document.codec) == document.text
        parts = [data[start:end].decode(encoding) for start, end, encoding in document.spans]
        assert (len(parts) > 1, "".join(parts)) == (True, document.text)
        assert document.utf8().decode().endswith(document.text)
    assert bukva.decode(b"a\xffb\xff", encoding="utf-8").malformed == 2
    image = pickle.loads(pickle.dumps(bukva.decode(PNG)))
    assert (image.is_binary, image.codec) == (True, None)


def test_every_encoding_has_a_codec_that_gives_its_text():
    for name, _, _ in bukva._bukva.encodings():
        with suppress(bukva.ProhibitedEncodingError):
            for data in [b"plain", bytes(range(256))]:
                document = bukva.decode(data, encoding=name)
                assert data.decode(document.codec) == document.text, name
                assert codecs.lookup(bukva.sniff(data, encoding=name).codec)


@pytest.mark.parametrize("content_type", [None, "application/rss+xml", "text/html"])
def test_utf8_rewrites_a_feeds_declaration(content_type):
    feed = f'<?xml version="1.0" encoding="koi8-r"?><rss>{RUSSIAN}</rss>'
    data = bukva.decode(feed.encode("koi8-r"), content_type=content_type).utf8()
    assert data.decode().lower() == feed.replace("koi8-r", "utf-8").lower()


@pytest.mark.parametrize("widest", ["a", "é", "ÿ", "Ā", "я", "\uffff", "😀"])
@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 100_000])
def test_a_str_is_built_as_python_builds_it(widest, length):
    expected = "x" * length + widest
    text = bukva.decode(expected.encode(), encoding="utf-8").text
    assert (text, hash(text), text.isascii()) == (expected, hash(expected), expected.isascii())


@pytest.mark.parametrize("encoding", ["windows-1252", "windows-1253", "koi8-r", "gbk", "utf-16le"])
@pytest.mark.parametrize("data", [b"\xe9 " * 300, bytes(range(256)) * 3, b"\xef\xbb\xbf\xff" * 99])
def test_a_long_legacy_page_reads_as_a_stream_does(encoding, data):
    for browser in [False, True]:
        options = {"encoding": encoding, "browser": browser}
        expected = bukva.Decoder(**options).decode(data, final=True)
        assert bukva.decode(data, **options).text == expected


@pytest.mark.parametrize("codec", ["utf-16le", "utf-16be"])
@pytest.mark.parametrize("words", ["plain ", "café ", "слово ", "😀 "])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_a_long_utf16_page_gives_an_equal_str(codec, words, bom):
    text = "<p>" + words * 200
    data, header = (bom + text).encode(codec), f"text/html; charset={codec}"
    assert bukva.decode(data, content_type=header).text == text
    assert bukva.decode(data, encoding=codec).text == text
    assert bukva.decode(data + b"x", content_type=header).text == text + "\ufffd"


def test_a_false_byte_order_mark_is_dropped_from_a_long_page():
    assert bukva.decode(b"\xef\xbb\xbf" + PAGE * 9).text == RUSSIAN * 9


def test_any_buffer_will_do():
    with mmap.mmap(-1, len(PAGE)) as mapped:
        mapped.write(PAGE)
        doubled = bytes(byte for byte in PAGE for _ in range(2))
        for buffer in [bytearray(PAGE), memoryview(PAGE), memoryview(doubled)[::2], mapped]:
            assert bukva.decode(buffer).text == RUSSIAN
    assert bukva.decode(array.array("H", b"word")).text == "word"
    assert bukva.decode(bytearray()).text == ""


@pytest.mark.parametrize(
    "call",
    [
        lambda data: bukva.decode(data, encoding="cp1251").text,
        lambda data: bukva.Decoder(encoding="cp1251").decode(data, final=True),
    ],
)
def test_a_write_during_a_call_does_not_reach_it(call):
    memory, go = bytearray(b"\xff" * (8 << 20)), threading.Event()

    def write():
        go.wait()
        memory[-1] = ord("!")

    thread = threading.Thread(target=write)
    with no_switching():
        thread.start()
        go.set()
        text = call(memoryview(memory).toreadonly())
    thread.join()
    assert text[-1] == "я"


def test_a_view_of_bytes_is_not_copied():
    data = b"x" + PAGE * 20_000
    tracemalloc.start()
    verdict = bukva.sniff(memoryview(data)[1:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (verdict.encoding, peak < len(data) / 10) == ("windows-1251", True)
    assert bukva.decode(memoryview(data)[1 : 1 + len(PAGE)]).text == RUSSIAN


@contextmanager
def no_switching():
    """Another thread can run only if a call lets go of the interpreter's lock."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)


def test_other_threads_run_during_a_large_call():
    data, ran, go = PAGE * 20_000, [], threading.Event()
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    with no_switching():
        thread.start()
        go.set()
        assert any(bukva.sniff(data) and ran for _ in range(100))


def test_results_print_and_pickle():
    document = bukva.decode(PAGE, content_type="text/html; charset=utf-8")
    assert repr(document).startswith(f"Document(text={RUSSIAN[:60]!r}..., encoding='windows-1251'")
    assert repr(bukva.sniff(b"<meta charset=utf-8>")) == (
        "Verdict(encoding='UTF-8', source='meta', confidence=1.0, notes=[], prohibited=None)"
    )
    results = [document, bukva.sniff(UTF_32), bukva.detect(PAGE), bukva.repair("Ã©tÃ©")]
    assert pickle.loads(pickle.dumps(results)) == results
    assert document != bukva.decode(PAGE + b".", content_type="text/html; charset=utf-8")
    assert document != "text"


def test_detect_ranks_by_content_alone():
    best = bukva.detect(b"<meta charset=koi8-r>" + PAGE)[0]
    assert (best.encoding, best.language) == ("windows-1251", "ru")
    assert bukva.detect(PNG) == []


@pytest.mark.parametrize("call", [bukva.decode, bukva.sniff, bukva.detect, bukva.chardet.detect])
@pytest.mark.parametrize(
    ("value", "message"),
    [("text", "str: .*repair"), (None, "None: .*columns"), (float("nan"), "nan: "), (3, "int: ")],
)
def test_what_is_not_bytes_is_refused(call, value, message):
    with pytest.raises(TypeError, match=f"expected bytes, not {message}"):
        call(value)


def test_unknown_and_prohibited_encodings():
    with pytest.raises(LookupError, match="klingon"):
        bukva.decode(PAGE, encoding="klingon")
    with pytest.raises(bukva.ProhibitedEncodingError, match="encoding='UTF-32") as raised:
        bukva.decode(UTF_32)
    assert isinstance(raised.value, ValueError)
    assert pickle.loads(pickle.dumps(raised.value)).encoding == "UTF-32LE"
    assert bukva.decode(UTF_32, encoding=bukva.sniff(UTF_32).prohibited).text == FRENCH


def test_a_finished_decoder_takes_no_more():
    decoder = bukva.Decoder()
    decoder.decode(PAGE, final=True)
    with pytest.raises(ValueError, match="finished"):
        decoder.decode(PAGE)


def test_the_command():
    assert command("decode", stdin=PAGE).stdout == RUSSIAN.encode()
    assert command("decode", "--encoding=klingon").returncode == 2


@pytest.mark.parametrize("module", [bukva, bukva.chardet, bukva.columns])
def test_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = Path(__file__).parents[3] / "docs/python.md"
    failed, attempted = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
