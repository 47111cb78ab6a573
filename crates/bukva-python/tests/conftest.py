"""Pages that lie about their encoding, a server for them, and archives."""

import base64
import gzip
import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

DATA = Path(os.environ["BUKVA_TEST_DATA"]) if os.environ.get("BUKVA_TEST_DATA") else None

RUSSIAN = "<p>Каждое утро почтальон приносил в деревню свежие газеты и письма от родных.</p>"
FRENCH = "<p>Le musée ferme à dix-huit heures, même pendant l’été.</p>"
JAPANESE = "<p>明日の朝は早く起きて、駅まで歩いて行きます。</p>"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


class Case(NamedTuple):
    name: str
    content_type: str | None
    body: bytes
    text: str
    # Text that was garbled before it was saved is changed only on request.
    repaired: str | None = None


def own_cases():
    meta = "<meta charset=shift_jis>" + JAPANESE
    stray = FRENCH.encode() + b"caf\xe9"
    return [
        Case("true-header", "text/html; charset=koi8-r", RUSSIAN.encode("koi8-r"), RUSSIAN),
        Case("false-header", "text/html; charset=iso-8859-1", FRENCH.encode(), FRENCH),
        Case("false-utf-8", "text/html; charset=utf-8", RUSSIAN.encode("cp1251"), RUSSIAN),
        Case("meta", "text/html", meta.encode("cp932"), meta),
        Case("no-header", None, RUSSIAN.encode("cp1251"), RUSSIAN),
        Case("bom", "text/html; charset=utf-8", JAPANESE.encode("utf-16"), JAPANESE),
        Case("stray-byte", "text/html; charset=utf-8", stray, FRENCH + "café"),
        Case("empty", "text/html", b"", ""),
    ]


def wild_case(row):
    body = base64.b64decode(row["body_base64"])
    if row["kind"] == "double-encoded":
        return Case(row["id"], row["content_type"], body, body.decode(), row["expected_text"])
    return Case(row["id"], row["content_type"], body, row["expected_text"])


WILD = (DATA / "cases/wild-pages.jsonl").read_bytes().splitlines() if DATA else []
CASES = own_cases() + [wild_case(json.loads(line)) for line in WILD]
BINARY = [Case("image", "image/png", PNG, ""), Case("mislabelled-image", "text/html", PNG, "")]


LINKS = "<a href='/café?q=été'>l’été</a><a href='/s?q=日本'>日本</a>"
NAMES = '{"name": "Hélène Lefèvre", "city": "Orléans"}'
# What only the adapters are asked for.
RESPONSES = [
    Case("ascii-json", "application/json", b'{"a": 1}', '{"a": 1}'),
    Case("ascii-html", "text/html", b"<p>plain</p>", "<p>plain</p>"),
    Case("false-json", "application/json; charset=koi8-r", NAMES.encode(), NAMES),
    Case("legacy-json", "application/json; charset=utf-8", NAMES.encode("cp1252"), NAMES),
    Case("csv", "application/csv", RUSSIAN.encode("cp1251"), RUSSIAN),
    Case("ndjson", "application/x-ndjson; charset=latin1", NAMES.encode(), NAMES),
    Case("subtitles", "application/x-subrip", RUSSIAN.encode("cp1251"), RUSSIAN),
    Case(
        "mixed-links",
        "text/html; charset=windows-1252",
        FRENCH.encode("cp1252") * 5 + LINKS.encode(),
        FRENCH * 5 + LINKS,
    ),
]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        case = next(case for case in CASES + RESPONSES + BINARY if self.path == f"/{case.name}")
        body = gzip.compress(case.body)
        self.send_response(200)
        if case.content_type is not None:
            self.send_header("Content-Type", case.content_type)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def server():
    """The address of a server that has each case at its name."""
    with (
        pytest.MonkeyPatch.context() as patch,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as it,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=it.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{it.server_port}"
        it.shutdown()


def write_archive(path, cases, coding=None, compress=lambda body: body):
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        writer.write_record(writer.create_warcinfo_record(path.name, {}))
        for case in cases:
            fields = [("Content-Type", case.content_type or "text/html")]
            fields += [("Content-Encoding", coding)] if coding else []
            headers = StatusAndHeaders("200 OK", fields, protocol="HTTP/1.1")
            payload = io.BytesIO(compress(case.body))
            url = f"http://example.com/{case.name}"
            writer.write_record(
                writer.create_warc_record(url, "response", payload, http_headers=headers)
            )


@pytest.fixture(scope="session")
def archives(tmp_path_factory):
    """A folder of archives that warcio wrote, one of them cut, and the real ones."""
    folder = tmp_path_factory.mktemp("archives")
    write_archive(folder / "plain.warc", CASES + BINARY)
    write_archive(folder / "gzip.warc.gz", CASES, "gzip", gzip.compress)
    write_archive(folder / "brotli.warc.gz", CASES, "br", brotli.compress)
    write_archive(cut := folder / "cut.warc", CASES[:2])
    cut.write_bytes(cut.read_bytes()[:-10])
    for real in (DATA / "corpus/warc").iterdir() if DATA else []:
        (folder / real.name).write_bytes(real.read_bytes())
    return folder


def command(*arguments, stdin=b""):
    return subprocess.run(
        [sys.executable, "-m", "bukva", *arguments], input=stdin, capture_output=True, check=False
    )


@pytest.fixture(scope="session")
def pages_of_the_command(archives):
    """What `bukva warc` writes for each archive."""
    return {
        path.name: [json.loads(line) for line in command("warc", path).stdout.splitlines()]
        for path in sorted(archives.iterdir())
    }
