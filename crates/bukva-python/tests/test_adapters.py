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
import httpx2
import pytest
import requests
import requests_cache
from scrapy.http import HtmlResponse

import bukva
from conftest import BINARY, CASES, FRENCH, NAMES, PNG, RESPONSES, RUSSIAN

TEXTS = {case.name: case.text for case in CASES + RESPONSES}
JSON = ["false-json", "legacy-json"]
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


@pytest.mark.parametrize("backend", ["memory", "sqlite", "filesystem"])
def test_requests_cache_on_a_miss_and_on_a_hit(server, backend, tmp_path):
    with requests_cache.CachedSession(tmp_path / "cache", backend=backend) as session:
        session.hooks["response"].append(bukva.requests.hook)
        for from_cache in [False, True, True]:
            for name in ["false-header", "stray-byte", "no-header"]:
                response = session.get(f"{server}/{name}")
                assert (response.text, response.from_cache) == (TEXTS[name], from_cache)
                assert pickle.loads(pickle.dumps(response)).text == TEXTS[name]


def test_requests_obeys_an_earlier_hook_and_reads_json(server):
    def name_it(response, **_):
        response.encoding = "koi8-r"

    hooks = {"response": [name_it, bukva.requests.hook]}
    assert requests.get(f"{server}/false-header", hooks=hooks).text == MISREAD
    for name in JSON:
        response = requests.get(f"{server}/{name}", hooks={"response": bukva.requests.hook})
        assert response.json() == json.loads(NAMES)


@pytest.mark.parametrize("httpx", [httpx, httpx2])
@pytest.mark.parametrize("default", ["koi8-r", lambda _: "koi8-r"])
def test_httpx_obeys_its_default_where_the_header_names_nothing(server, httpx, default):
    hooks = {"response": [bukva.httpx.hook]}
    with httpx.Client(base_url=server, event_hooks=hooks, default_encoding=default) as client:
        assert client.get("no-header").text == RUSSIAN.encode("cp1251").decode("koi8-r")
        assert client.get("false-header").text == FRENCH


@pytest.mark.parametrize("httpx", [httpx, httpx2])
def test_httpx(server, httpx):
    with httpx.Client(base_url=server, event_hooks={"response": [bukva.httpx.hook]}) as client:
        assert {name: client.get(name).text for name in TEXTS} == TEXTS
        for case in BINARY:
            response = client.get(case.name)
            assert (response.content, response.document) == (PNG, None)
            assert response.text == httpx.get(response.url).text
        assert isinstance(response, httpx.Response)
        assert [client.get(name).json() for name in JSON] == [json.loads(NAMES)] * 2
        with client.stream("GET", "false-header") as response:
            assert not response.is_stream_consumed
        assert pickle.loads(pickle.dumps(client.get("false-header"))).text == FRENCH
        response = client.get("false-header")
        response.encoding = "koi8-r"
        assert response.text == MISREAD


@pytest.mark.parametrize("httpx", [httpx, httpx2])
def test_httpx_async(server, httpx):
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
                with pytest.raises(aiohttp.ContentTypeError):
                    await response.json()
            for name in JSON:
                async with session.get(f"/{name}") as response:
                    assert await response.json() == json.loads(NAMES)

    asyncio.run(check())


def test_aiohttp_obeys_its_resolver_where_the_header_names_nothing(server):
    async def fetch(name):
        async with aiohttp.ClientSession(
            response_class=bukva.aiohttp.Response, fallback_charset_resolver=lambda *_: "koi8-r"
        ) as session:
            return await (await session.get(f"{server}/{name}")).text()

    assert asyncio.run(fetch("no-header")) == RUSSIAN.encode("cp1251").decode("koi8-r")
    assert asyncio.run(fetch("false-header")) == FRENCH


def test_scrapy_changes_the_text_and_nothing_else(server, tmp_path):
    def crawl(middlewares):
        spider, output = Path(__file__).with_name("spider.py"), tmp_path / "items.jsonl"
        urls = " ".join(f"{server}/{case.name}" for case in CASES + RESPONSES + BINARY)
        setting = f"DOWNLOADER_MIDDLEWARES={json.dumps(middlewares)}"
        arguments = ["runspider", spider, "-a", f"urls={urls}", "-s", setting, "-O", output]
        subprocess.run([sys.executable, "-m", "scrapy", *arguments], check=True)
        return {item["name"]: item for item in map(json.loads, output.read_bytes().splitlines())}

    stock, ours = crawl({}), crawl({"bukva.scrapy.Middleware": 585})
    for case in CASES + RESPONSES + BINARY:
        item = ours[case.name]
        assert bytes.fromhex(item["body"]) == case.body
        if case in BINARY or stock[case.name].get("text") in (case.text, None):
            assert item == stock[case.name]
        else:
            assert item["text"] == case.text
    assert ours["false-header"]["paragraph"] == ours["stray-byte"]["paragraph"] == FRENCH[3:-4]
    assert len(ours["mixed-links"]["links"]) == 2
    for key in ["encoding", "links"]:
        assert ours["mixed-links"][key] == stock["mixed-links"][key]


def test_scrapy_keeps_a_named_encoding_and_a_prohibited_page():
    for body, encoding in [(FRENCH.encode(), "koi8-r"), (FRENCH.encode("utf-32-be"), None)]:
        response = HtmlResponse("http://a.example/", body=body, encoding=encoding)
        assert bukva.scrapy.Middleware().process_response(None, response) is response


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


@pytest.mark.parametrize(
    ("label", "codec"), [("windows-874", "cp874"), ("x-mac-cyrillic", "mac-cyrillic")]
)
def test_beautiful_soup_can_write_in_the_original_encoding(label, codec):
    word = b"\xe0\xe1".decode(codec)
    soup = bukva.bs4.BeautifulSoup(f"<meta charset={label}><p>{word}".encode(codec), "lxml")
    assert b"<p>\xe0\xe1</p>" in soup.encode(soup.original_encoding)
