import io
import json
import pickle
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
import zstandard
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter
from warcio.archiveiterator import ArchiveIterator

import bukva
from bukva.warc import ArchiveWarning, pages
from conftest import CASES

TEXTS = [case.text for case in CASES]


def test_pages_are_those_of_the_command(archives, pages_of_the_command):
    for name, expected in pages_of_the_command.items():
        for threads in [1, 2]:
            found = pages(archives / name, threads=threads, on_problem=lambda _: None)
            assert [page._asdict() for page in found] == expected
            found = pages(archives / name, threads=threads, on_problem=lambda _: None)
            assert pyarrow.table(found).to_pylist() == expected
            assert found.summary.pages == len(expected)
    for name in ["plain.warc", "gzip.warc.gz", "brotli.warc.gz"]:
        assert [page["text"] for page in pages_of_the_command[name]] == TEXTS


def test_payloads_are_those_of_warcio(archives):
    # warcio refuses an archive that is one gzip member, and leaves these brotli bodies packed.
    unread = {archives / "example-bad-non-chunked.warc.gz", archives / "brotli.warc.gz"}
    for path in set(archives.iterdir()) - unread:
        expected = []
        with path.open("rb") as file:
            for record in ArchiveIterator(file):
                content_type = (record.http_headers or record.rec_headers).get("Content-Type", "")
                if record.rec_type in {"response", "resource"} and "html" in content_type.lower():
                    url = record.rec_headers["WARC-Target-URI"]
                    payload = record.content_stream().read()
                    if not payload.startswith(b"\x89PNG"):
                        text = bukva.decode(payload, content_type=content_type, url=url).text
                        expected.append((url, text))
        found = pages(path, on_problem=lambda _: None)
        assert [(page.url, page.text) for page in found] == expected, path.name


def test_any_binary_file_will_do(archives):
    class Trickle:
        def __init__(self, data):
            self.file = io.BytesIO(data)

        def read(self, size):
            return self.file.read(min(size, 3))

    plain = (archives / "plain.warc").read_bytes()
    packed = [zstandard.compress(plain), pyarrow.compress(plain, "lz4", asbytes=True), wacz(plain)]
    for data in [plain, *packed, (archives / "gzip.warc.gz").read_bytes()]:
        assert [page.text for page in pages(Trickle(data))] == TEXTS
    assert [page.text for page in pages(Trickle(plain), threads=2)] == TEXTS


def wacz(archive, method=zipfile.ZIP_DEFLATED):
    """A ZIP file as it is written to a pipe, with the sizes after the data."""

    class Pipe(io.BytesIO):
        def seek(self, *_):
            raise OSError

    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w", method) as file:
        file.writestr("datapackage.json", "{}")
        file.writestr("archive/data.warc", archive)
    return pipe.getvalue()


def arc(*responses):
    def record(url, block):
        return f"{url} 192.0.2.1 19990101120000 text/html {len(block)}\n".encode() + block + b"\n"

    version = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n"
    records = (record("http://example.com/", response) for response in responses)
    return record("filedesc://a.arc", version) + b"".join(records)


def test_warcio_reads_the_same_record_at_each_offset(archives):
    gzipped = (archives / "gzip.warc.gz").read_bytes()
    old = arc(b"HTTP/1.0 200 OK\nA: 1\n\n<p>one", b"HTTP/1.0 200 OK\nA: 2\n\n<p>two")
    for data in [gzipped, wacz(gzipped, zipfile.ZIP_STORED), old]:
        found = list(pages(io.BytesIO(data)))
        assert len(found) >= 2
        for page in found:
            record = next(ArchiveIterator(io.BytesIO(data[page.offset :]), arc2warc=True))
            assert record.rec_headers["WARC-Target-URI"] == page.url
            assert record.rec_headers["WARC-Date"] == page.date
            assert dict(record.http_headers.headers) == page.http_headers


def test_a_page_has_its_notes_and_headers(archives):
    page = pickle.loads(pickle.dumps(list(pages(archives / "plain.warc"))[1]))
    assert page.notes == bukva.decode(CASES[1].body, content_type=CASES[1].content_type).notes != []
    assert page.http_headers["content-TYPE"] == CASES[1].content_type
    assert page.warc_headers.get_all("warc-record-id") == [page.record_id]
    assert page.warc_headers.get("absent") is None


def test_pages_can_be_filtered_by_status_and_repaired():
    data = arc(*(f"HTTP/1.0 {code}\n\n<p>Le cafÃ© est fermÃ©".encode() for code in [404, 200]))
    for status in [200, range(200, 300)]:
        [page] = pages(io.BytesIO(data), status=status, repair=True)
        assert (page.status, page.text) == (200, "<p>Le café est fermé")
    for options in [{"status": "200"}, {"status": 2}, {"threads": 0}]:
        with pytest.raises(ValueError, match="must be"):
            pages(io.BytesIO(data), **options)


def test_batches_give_the_pages_before_an_error(archives):
    batches = pages(io.BytesIO(wacz((archives / "plain.warc").read_bytes())[:-160])).batches()
    assert batches.read_next_batch()["text"].to_pylist() == TEXTS
    with pytest.raises(OSError, match="ZIP"):
        batches.read_next_batch()
    assert pyarrow.table(pages(io.BytesIO(b""))).column_names == list(bukva.warc.Page._fields)


def test_every_record_is_accounted_for(archives):
    archive = pages(archives / "plain.warc")
    first, *_ = archive
    skipped = {"not a response": 1, "not text": 2}
    assert archive.summary == (len(CASES) + 3, len(CASES), 0, 0, skipped)
    assert pickle.loads(pickle.dumps(first)) == first
    assert repr(first).startswith("Page(url='http://example.com/true-header', ")


def test_problems_are_warnings(archives):
    with pytest.warns(ArchiveWarning, match=r"cut\.warc': offset \d+: the record is cut"):
        assert [page.cut for page in pages(archives / "cut.warc")] == [False, True]
    with pytest.warns(ArchiveWarning, match="size limit"):
        assert [page.text for page in pages(archives / "gzip.warc.gz", max_page_size=0)] == [""]


def test_a_bad_source_is_named(tmp_path):
    class Broken:
        def read(self, _):
            raise KeyError("broken")

    with pytest.raises(FileNotFoundError, match="missing"):
        pages(tmp_path / "missing")
    with pytest.raises(TypeError, match="'rb'"):
        pages(io.StringIO("WARC/1.0"))
    with pytest.raises(KeyError, match="broken"):
        pages(Broken())


def test_a_datatrove_pipeline(archives, pages_of_the_command, tmp_path):
    writer = JsonlWriter(str(tmp_path / "out"), compression=None)
    pipeline = [bukva.datatrove.WarcReader(str(archives)), writer]
    executor = LocalPipelineExecutor(pipeline, tasks=2, logging_dir=str(tmp_path / "logs"))
    stats = executor.run().stats[0]

    found = {name: [] for name in pages_of_the_command}
    for path in (tmp_path / "out").iterdir():
        for document in map(json.loads, path.read_bytes().splitlines()):
            page = {"record_id": document["id"], "text": document["text"], **document["metadata"]}
            found[page.pop("file_path").rpartition("/")[2]].append(page)
    # datatrove has no empty documents.
    for name, expected in pages_of_the_command.items():
        filled = [page | {"status": page["status"] or 0} for page in expected if page["text"]]
        assert found[name] == filled
    assert stats["skipped: empty"].total == 3
    assert stats["skipped: not text"].total >= 2


def test_datatrove_counts_records_up_to_its_limit(archives):
    reader = bukva.datatrove.WarcReader(str(archives), glob_pattern="plain.warc", limit=2)
    assert [document.text for document in reader()] == TEXTS[:2]
    assert reader.stats["skipped: not a response"].total == 1


def test_datatrove_writes_one_parquet_schema_for_every_format(archives, tmp_path):
    (folder := tmp_path / "in").mkdir()
    # The first page has no status, Content-Type or ID.
    (folder / "a.arc").write_bytes(arc(b"<p>HTTP/0.9"))
    wet = b"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Type: text/plain\r\nContent-Length: 4"
    (folder / "b.warc.wet").write_bytes(wet + b"\r\n\r\ntext\r\n\r\n")
    (folder / "c.warc.gz").write_bytes((archives / "gzip.warc.gz").read_bytes())
    pipeline = [bukva.datatrove.WarcReader(str(folder)), ParquetWriter(str(tmp_path / "out"))]
    LocalPipelineExecutor(pipeline, logging_dir=str(tmp_path / "logs")).run()

    rows = pyarrow.parquet.read_table(tmp_path / "out").to_pylist()
    assert [row["text"] for row in rows] == ["<p>HTTP/0.9", "text", *filter(None, TEXTS)]
    assert [row["metadata"]["status"] for row in rows[:3]] == [0, 0, 200]
    assert rows[1]["metadata"]["encoding"] == "UTF-8"
