import html
import random
from html.entities import html5

import pytest

import bukva


def test_unescape_agrees_with_python_at_every_width():
    choose = random.Random(1).choice
    names = [f"&{name}" for name in html5]
    pieces = [
        "&",
        "&amp;",
        "&#233;",
        "&#x416;",
        "&#128512;",
        "&fjlig;",
        "&#;",
        " ",
        "x" * 70,
        "." * 90,
    ]
    # U+0126 and U+2626 hold the byte of an ampersand.
    for other in ["a", "é", "Ħamp;", "☦", "😀", "\ud800"]:
        for _ in range(500):
            text = "".join(choose([choose(pieces), choose(names), other]) for _ in range(6))
            assert bukva.unescape(text) == html.unescape(text)


@pytest.mark.parametrize("prefix", ["", "я"])
def test_an_attribute_keeps_its_query(prefix):
    assert bukva.unescape(prefix + "?a&copy=2&lt;", attribute=True) == prefix + "?a&copy=2<"
    assert bukva.unescape(prefix + "?a&copy=2") == prefix + "?a©=2"


def test_escape():
    assert bukva.escape('"é" < &') == '"é" &lt; &amp;'
    assert bukva.escape('"', attribute=True) == "&quot;"
    escaped = bukva.escape("é😀<", ascii=True)
    assert (escaped.isascii(), html.unescape(escaped)) == (True, "é😀<")


def test_repair():
    repair = bukva.repair("Ð¿Ñ€Ð¸Ð²ÐµÑ‚")
    assert (repair.text, len(repair.steps)) == ("привет", 1)
    assert repr(repair) == "Repair(text='привет', steps=['UTF-8 read as windows-1252'])"
    assert bukva.repair("привет") == bukva.Repair("привет", []) != repair


def test_lone_surrogates_pass_through():
    assert bukva.escape("\ud83d\ude00<\udc80") == "\ud83d\ude00&lt;\udc80"
    assert bukva.repair("cafÃ© \udc80").text == "café \udc80"
    assert bukva.decode(b"a", content_type="text/html; x=\udc80", url="\udc80").text == "a"
    with pytest.raises(ValueError, match="surrogate"):
        bukva.escape("\udc80", ascii=True)
