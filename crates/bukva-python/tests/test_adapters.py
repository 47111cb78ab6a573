"""Each adapter with its real library, against a local server."""

import asyncio
import copy
import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import aiohttp
import bs4
import httpx
import pytest
import requests
from scrapy.http import HtmlResponse

import bukva
from conftest import BINARY, CASES, FRENCH, PNG, RUSSIAN

TEXTS = {case.name: case.text for case in CASES}
MISREAD = FRENCH.encode().decode("koi8-r")


def test_requests(server):
    with requests.Session() as session:
        session.hooks["response"].append(bukva.requests.hook)
        assert {name: session.get(f"{server}/{name}").text for name in TEXTS} == TEXTS
        for case in BINARY:
            response = session.get(f"{server}/{case.name}")
            assert (response.content, response.document) == (PNG, None)
            assert response.text == requests.get(response.url).text


def test_requests_still_streams_pickles_and_obeys(server):
    def get(**options):
        hooks = {"response": bukva.requests.hook}
        return requests.get(f"{server}/false-header", hooks=hooks, **options)

    assert get(stream=True).raw.read(decode_content=True) == FRENCH.encode()
    assert pickle.loads(pickle.dumps(get())).text == FRENCH
    response = get()
    response.encoding = "koi8-r"
    assert response.text == pickle.loads(pickle.dumps(response)).text == MISREAD
    # The user's word counts even when it is the header's.
    response.encoding = "iso-8859-1"
    assert response.text == FRENCH.encode().decode("latin-1")
    response.encoding = None
    assert response.text == FRENCH


def test_httpx(server):
    with httpx.Client(base_url=server, event_hooks={"response": [bukva.httpx.hook]}) as client:
        assert {name: client.get(name).text for name in TEXTS} == TEXTS
        for case in BINARY:
            response = client.get(case.name)
            assert (response.content, response.document) == (PNG, None)
            assert response.text == httpx.get(response.url).text
        with client.stream("GET", "false-header") as response:
            assert not response.is_stream_consumed
        assert pickle.loads(pickle.dumps(client.get("false-header"))).text == FRENCH
        response = client.get("false-header")
        response.encoding = "koi8-r"
        assert response.text == MISREAD


def test_httpx_async(server):
    async def fetch():
        async with httpx.AsyncClient(event_hooks={"response": [bukva.httpx.hook]}) as client:
            return {name: (await client.get(f"{server}/{name}")).text for name in TEXTS}

    assert asyncio.run(fetch()) == TEXTS


def test_aiohttp(server):
    async def check():
        async with aiohttp.ClientSession(server, response_class=bukva.aiohttp.Response) as session:
            for name, text in TEXTS.items():
                async with session.get(f"/{name}") as response:
                    assert await response.text() == text
                assert await response.text() == text
            for case in BINARY:
                async with session.get(f"/{case.name}") as response:
                    assert (await response.read(), await response.document()) == (PNG, None)
            async with session.get("/false-header") as response:
                assert await response.text("koi8-r") == MISREAD

    asyncio.run(check())


def test_scrapy(server, tmp_path):
    spider, output = Path(__file__).with_name("spider.py"), tmp_path / "items.jsonl"
    urls = " ".join(f"{server}/{case.name}" for case in CASES + BINARY)
    crawl = ["runspider", spider, "-a", f"urls={urls}", "-o", output]
    subprocess.run([sys.executable, "-m", "scrapy", *crawl], check=True)
    items = {it["name"]: it for it in map(json.loads, output.read_bytes().splitlines())}
    assert {name: items[name]["text"] for name in TEXTS} == TEXTS
    assert items["false-header"]["paragraph"] == FRENCH[3:-4]
    assert items["stray-byte"]["paragraph"] == FRENCH[3:-4]
    for case in [*BINARY, *CASES[:5]]:
        assert bytes.fromhex(items[case.name]["body"]) == case.body


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", ["koi8-r", "cp437", "x-user-defined", "iso-8859-8-i", "utf-16"])
def test_scrapy_is_given_only_encodings_that_it_takes(label):
    content_type, body = f"text/html; charset={label}", b"<p>\xe0\xe1\xe2"
    response = HtmlResponse("http://a.example/", headers={"Content-Type": content_type}, body=body)
    response = bukva.scrapy.Middleware().process_response(None, response)
    assert response.text == bukva.decode(body, content_type=content_type).text


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("parser", ["html.parser", "lxml"])
def test_beautiful_soup(server, parser):
    for name, text in TEXTS.items():
        response = requests.get(f"{server}/{name}")
        content_type = response.headers.get("Content-Type")
        soup = bukva.bs4.BeautifulSoup(response.content, parser, content_type=content_type)
        assert soup == bs4.BeautifulSoup(text, parser)


def test_beautiful_soup_takes_what_the_original_takes():
    soup = bukva.bs4.BeautifulSoup(io.BytesIO(FRENCH.encode("cp1252")), "html.parser")
    assert (str(soup), soup.original_encoding) == (FRENCH, "windows-1252")
    assert copy.copy(soup) == pickle.loads(pickle.dumps(soup)) == soup
    assert bukva.bs4.BeautifulSoup(FRENCH, "html.parser") == soup
    forced = bukva.bs4.BeautifulSoup(FRENCH.encode(), "html.parser", from_encoding="koi8-r")
    assert str(forced) == MISREAD
    assert bukva.bs4.BeautifulSoup(FRENCH.encode(), "html.parser", None, None, "koi8-r") == forced


def test_beautiful_soup_passes_over_excluded_encodings():
    data, excluded = FRENCH.encode("cp1252"), ["cp1252", "no such encoding"]
    soup = bukva.bs4.BeautifulSoup(data, "html.parser", exclude_encodings=excluded)
    assert soup.original_encoding != "windows-1252"
    assert str(soup) == bukva.decode(data, encoding=soup.original_encoding).text


def test_beautiful_soup_reads_xml_once():
    feed = f'<?xml version="1.0" encoding="koi8-r"?>{RUSSIAN}'
    assert str(bukva.bs4.BeautifulSoup(feed.encode("koi8-r"), "xml").p) == RUSSIAN
