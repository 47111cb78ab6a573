import pytest

import bukva
from bukva import chardet
from conftest import FRENCH, JAPANESE, PNG, RUSSIAN

KOREAN = "<p>내일 아침에는 일찍 일어나서 역까지 걸어갈 것입니다. 똠방각하</p>"
CHINESE = "<p>明天早上我们要早点起床，然后走路去火车站。</p>"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("plain", "ascii"),
        (FRENCH, "utf-8"),
        (FRENCH, "utf-8-sig"),
        (FRENCH, "utf-16"),
        (FRENCH, "utf-16-be"),
        (FRENCH, "cp1252"),
        ("<meta charset=latin1>Un café près de la gare \x81", "latin-1"),
        (RUSSIAN, "cp1251"),
        (JAPANESE + "①", "cp932"),
        (JAPANESE, "euc_jp"),
        (JAPANESE, "iso2022_jp"),
        (KOREAN, "cp949"),
        (CHINESE, "gb18030"),
    ],
)
def test_the_codec_gives_the_text(text, codec):
    results = chardet.detect_all(text.encode(codec))
    assert results[0] == chardet.detect(text.encode(codec))
    assert results[0]["encoding"] == codec


def test_every_name_is_a_python_codec():
    for text, codec in [(RUSSIAN, "koi8-r"), ("é", "cp1252"), ("日本", "euc_jp")]:
        results = chardet.detect_all(text.encode(codec), ignore_threshold=True)
        assert all(b"a".decode(it["encoding"]) == "a" for it in results)
        confidences = [it["confidence"] for it in results]
        assert confidences == sorted(confidences, reverse=True)
    for label in ["x-mac-cyrillic", "macintosh", "tis-620", "iso-8859-8-i", "866", "koi8-u"]:
        page = f"<meta charset={label}>".encode() + b"\xe0"
        assert page.decode(chardet.detect(page)["encoding"]) == bukva.decode(page).text


@pytest.mark.parametrize("data", [PNG, FRENCH.encode("utf-32")])
def test_what_may_not_be_decoded_has_no_codec(data):
    nothing = {"encoding": None, "confidence": 0.0, "language": None, "mime_type": None}
    assert chardet.detect(data) == nothing


def test_options_may_come_by_position_as_in_chardet_7():
    assert chardet.detect(b"plain", False, 0, 65_536, 200_000)["encoding"] == "ascii"
    assert chardet.detect_all(b"plain", False, False, 0)[0]["encoding"] == "ascii"


def test_the_detector_takes_pieces():
    data = RUSSIAN.encode("cp1251")
    with chardet.UniversalDetector() as detector:
        for byte in data:
            detector.feed(bytes([byte]))
    assert detector.result == chardet.detect(data)
    assert (detector.result["language"], detector.done) == ("ru", True)


def test_the_detector_waits_out_ascii_and_then_stops():
    detector = chardet.UniversalDetector()
    detector.feed(b"ascii " * 2_000_000)
    assert not detector.done
    detector.feed(RUSSIAN.encode() * 100_000)
    assert detector.done
    assert detector.close()["encoding"] == "utf-8"
