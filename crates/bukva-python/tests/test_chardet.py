import codecs
import json
import random
import subprocess
import sys

import pytest

import bukva
from bukva import chardet
from bukva.chardet.enums import EncodingEra, LanguageFilter
from bukva.chardet.universaldetector import UniversalDetector
from conftest import FRENCH, JAPANESE, PNG, RUSSIAN

KOREAN = "<p>내일 아침에는 일찍 일어나서 역까지 걸어갈 것입니다.</p>"
CHINESE = "<p>明天早上我们要早点起床，然后走路去火车站。</p>"
TRADITIONAL = "<p>明天早上我們要早點起床，然後走路去火車站。</p>"
THAI = "<p>พรุ่งนี้เช้าเราจะตื่นแต่เช้าและเดินไปที่สถานีรถไฟด้วยกัน</p>"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("plain", "ascii"),
        (FRENCH, "utf-8"),
        (FRENCH, "UTF-8-SIG"),
        (FRENCH, "UTF-16"),
        (FRENCH, "UTF-16BE"),
        (FRENCH[3:-4], "UTF-32"),
        (FRENCH, "Windows-1252"),
        (
            "<meta charset=latin1>" + "Größe und Änderung für Straßen, ÄÖÜ. " * 3 + "\x81",
            "ISO-8859-1",
        ),
        (RUSSIAN, "Windows-1251"),
        (RUSSIAN, "KOI8-R"),
        (JAPANESE + "①", "MS932"),
        (JAPANESE, "EUC-JP"),
        (JAPANESE, "ISO-2022-JP"),
        (KOREAN, "EUC-KR"),
        (KOREAN + "똠방각하", "CP949"),
        (CHINESE, "GB18030"),
        (THAI, "TIS-620"),
    ],
)
def test_the_name_gives_the_text(text, name):
    data = text.encode(name)
    assert chardet.detect_all(data)[0] == chardet.detect(data)
    assert chardet.detect(data)["encoding"] == name
    assert data.decode(chardet.detect(data, compat_names=False)["encoding"]) == text


@pytest.mark.parametrize(
    "data",
    [
        FRENCH.encode() + b" caf\xe9",
        CHINESE.encode("gbk") + b" 5\x80",
        JAPANESE.encode()[:-5],
        b"\xef\xbb\xbf" + RUSSIAN.encode("cp1251"),
        b"<meta charset=x-user-defined>\xe0",
    ],
)
def test_our_codecs_stand_in_where_python_has_none(data):
    assert data.decode(chardet.detect(data)["encoding"]) == bukva.decode(data).text


def test_every_name_decodes_any_bytes():
    choose, names = random.Random(1), set()
    for _ in range(100):
        text = choose.choice([FRENCH, RUSSIAN, JAPANESE, KOREAN])[choose.choice([0, 3]) : -4]
        codec = choose.choice(["utf-8", "utf-16", "cp1251", "cp1252", "cp932", "cp949"])
        data = bytearray(text.encode(codec, "ignore")[: choose.randrange(1, 90)] + b" ")
        data[choose.randrange(len(data))] = choose.randrange(256)
        results = chardet.detect_all(data, ignore_threshold=True)
        confidences = [result["confidence"] for result in results]
        assert confidences == sorted(confidences, reverse=True)
        for name in filter(None, (result["encoding"] for result in results)):
            data.decode(name)
            names.add(name)
    assert len(names) > 10


@pytest.mark.parametrize(
    "data", [PNG, FRENCH.encode("utf-32"), f"Bonjour {FRENCH}".encode("utf-32")]
)
def test_binary_data_and_hidden_markup_have_no_codec(data):
    nothing = {"encoding": None, "confidence": 0.0, "language": None, "mime_type": None}
    assert chardet.detect(data) == nothing


def test_options_may_come_by_position():
    assert chardet.detect(b"plain", False, EncodingEra.ALL, 65_536, 200_000)["encoding"] == "ascii"
    assert chardet.detect_all(b"plain", False, True)[0]["encoding"] == "Windows-1252"


def test_options_restrict_the_answer():
    def name(data, **options):
        return chardet.detect(data, **options)["encoding"]

    russian, french = RUSSIAN.encode("cp1251"), FRENCH.replace("’", "'").encode("latin-1")
    assert name(russian, include_encodings=["koi8-r"]) == "KOI8-R"
    assert name(french, include_encodings=["utf-8", "latin-1"]) == "ISO-8859-1"
    assert name(b"plain", include_encodings=["utf-8"]) == "utf-8"
    assert name(RUSSIAN.encode(), include_encodings=["cp1251"]) in {"Windows-1251", None}
    assert name(russian, include_encodings=["utf-8"]) is None
    assert name(russian, include_encodings=["utf-8"], no_match_encoding="utf-8") == "utf-8"
    assert name(b"<meta charset=cp1251>" + russian, exclude_encodings=["cp1251"]) != "Windows-1251"
    assert name(RUSSIAN.encode("cp866"), encoding_era=EncodingEra.DOS) == "IBM866"
    assert name(RUSSIAN.encode("cp866"), encoding_era=EncodingEra.MODERN_WEB) != "IBM866"
    assert name(KOREAN.encode("euc-kr"), prefer_superset=True) == "CP949"
    assert name(b"plain" + russian, max_bytes=5) == "ascii"
    assert name(RUSSIAN.encode(), max_bytes=20) == "utf-8"
    assert (name(b""), name(b"", empty_input_encoding=None)) == ("utf-8", None)
    with UniversalDetector(LanguageFilter.JAPANESE) as detector:
        detector.feed("日本".encode("euc-jp"))
    assert detector.result["encoding"] == "EUC-JP"
    with pytest.raises(ValueError, match="klingon"):
        name(russian, include_encodings=["klingon"])


def test_the_detector_takes_pieces():
    data = RUSSIAN.encode("cp1251")
    with UniversalDetector() as detector:
        for byte in data:
            detector.feed(bytes([byte]))
    assert detector.result == chardet.detect(data)
    assert (detector.result["language"], detector.done) == ("ru", True)


@pytest.mark.parametrize(("name", "length"), [("UTF-8-SIG", 3), ("UTF-16", 4), ("UTF-32", 4)])
def test_the_detector_is_done_after_a_byte_order_mark(name, length):
    detector = UniversalDetector()
    for byte in "Bonjour".encode(name)[:length]:
        assert not detector.done
        detector.feed(bytes([byte]))
    assert (detector.done, detector.result["encoding"]) == (True, name)


@pytest.mark.parametrize("name", ["utf-8", "MS932"])
def test_the_detector_waits_out_ascii_and_then_stops(name):
    detector, data = UniversalDetector(), (JAPANESE * 400).encode(name)
    for _ in range(90):
        detector.feed(b"ascii " * 10_000)
    assert not detector.done
    # The piece ends inside a character.
    detector.feed(data[:-5])
    assert detector.done
    assert detector.close()["encoding"] == name


def test_the_command(tmp_path):
    def run(*arguments, stdin=b""):
        command = [sys.executable, "-m", "bukva.chardet", *arguments]
        done = subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, check=False)
        return done.returncode, done.stdout.decode().splitlines()

    (tmp_path / "a.txt").write_bytes(codecs.BOM_UTF8 + b"a")
    assert run("missing", "a.txt") == (1, ["a.txt: UTF-8-SIG with confidence 1.0"])
    assert run(stdin=b"a") == (0, ["stdin: ascii with confidence 1.0"])
    assert run("--minimal", "-l", stdin=RUSSIAN.encode("koi8-r")) == (0, ["KOI8-R ru"])


IN_CHARDETS_PLACE = """
import io, json, sys, warnings
import bukva.chardet

sys.modules["chardet"] = bukva.chardet
sys.modules["cchardet"] = None
warnings.simplefilter("error", Warning)
import bs4, requests
warnings.resetwarnings()
import html5lib

texts = []
for page in map(bytes.fromhex, json.load(sys.stdin)):
    response = requests.Response()
    response.raw = io.BytesIO(page)
    tree = html5lib.parse(page, namespaceHTMLElements=False)
    soup = bs4.BeautifulSoup(page, "html.parser")
    texts.append([response.text[3:-4], tree.find(".//p").text, soup.p.text])
print(json.dumps(texts))
"""


def test_html5lib_requests_and_beautiful_soup_with_bukva_in_chardets_place():
    pages = [
        *((RUSSIAN, codec) for codec in ["cp1251", "koi8-r", "cp866", "iso8859-5", "utf-8"]),
        *((JAPANESE, codec) for codec in ["cp932", "euc-jp", "iso2022-jp"]),
        *[(KOREAN, "euc-kr"), (CHINESE, "gbk"), (TRADITIONAL, "big5"), (THAI, "cp874")],
        (FRENCH, "cp1252"),
    ]
    bodies = json.dumps([text.encode(codec).hex() for text, codec in pages])
    output = subprocess.check_output(
        [sys.executable, "-c", IN_CHARDETS_PLACE], input=bodies.encode()
    )
    assert json.loads(output) == [[text[3:-4]] * 3 for text, _ in pages]
