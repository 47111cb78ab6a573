import html
import pickle
import random
import signal
import sys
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


def test_steps_have_spans_of_characters():
    text = "😀\udc80\x01 Déjà vu\nLe cafÃ© est fermÃ©\nÐ¿Ñ€Ð¸Ð²ÐµÑ‚\n"
    # The second is long enough to be repaired in pieces.
    for old in [text, "plain\n" * 50_000 + text]:
        repair = pickle.loads(pickle.dumps(bukva.repair(old)))
        assert repair.text.endswith("😀\udc80\x01 Déjà vu\nLe café est fermé\nпривет\n")
        assert len(repair.steps) >= 2
        for step in repair.steps:
            garbled, mended = old[slice(*step.span)], repair.text[slice(*step.mended)]
            assert garbled.encode("cp1252").decode() == mended
            assert (0.5 < step.confidence <= 1, step.restored, step.lost) == (True, 0, 0)


def test_html_keeps_its_links():
    page = "<a title='\udc80' href='/cafÃ©'>Le cafÃ© est fermÃ©</a>"
    assert bukva.repair(page, html=True).text == page.replace("Ã© est fermÃ©", "é est fermé")


@pytest.mark.parametrize(("value", "advice"), [(None, "columns"), (b"a", "repair=True")])
def test_repair_says_what_to_pass(value, advice):
    with pytest.raises(TypeError, match=advice):
        bukva.repair(value)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has no interval timers")
@pytest.mark.parametrize(
    "call",
    [
        bukva.repair,
        lambda text: bukva.columns.repair([text[:10_000]] * 5000),
    ],
)
def test_signals_are_heard_during_a_large_repair(call):
    heard = []

    def handler(*_):
        # One signal would be handled after the call anyway.
        heard.append(True)
        if len(heard) == 3:
            raise KeyboardInterrupt

    text = "Le cafÃ© est fermÃ© en Ã©tÃ©\n" * 1_000_000
    previous = signal.signal(signal.SIGVTALRM, handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.005, 0.005)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize("start", ["a", "\x80é", "\ufeffя", "\ufeff😀", "\ufffe😀", "😀\udc80"])
def test_a_str_of_any_width_is_read_whole_and_does_not_grow(start):
    text = start + " < b" * 100
    size = sys.getsizeof(text)
    assert bukva.escape(text) == text.replace("<", "&lt;")
    assert sys.getsizeof(text) == size


def test_lone_surrogates_pass_through():
    assert bukva.escape("\ud83d\ude00<\udc80") == "\ud83d\ude00&lt;\udc80"
    assert bukva.repair("cafÃ© \udc80").text == "café \udc80"
    assert bukva.decode(b"a", content_type="text/html; x=\udc80", url="\udc80").text == "a"
    with pytest.raises(ValueError, match="surrogate"):
        bukva.escape("\udc80", ascii=True)
