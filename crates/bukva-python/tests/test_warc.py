import io
import json
import pickle

import pytest
import zstandard
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.writers import JsonlWriter
from warcio.archiveiterator import ArchiveIterator

import bukva
from bukva.warc import ArchiveWarning, pages
from conftest import CASES

TEXTS = [case.text for case in CASES]


def test_pages_are_those_of_the_command(archives, pages_of_the_command):
    for name, expected in pages_of_the_command.items():
        found = pages(archives / name, on_problem=lambda _: None)
        assert [page._asdict() for page in found] == expected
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
    for data in [plain, zstandard.compress(plain), (archives / "gzip.warc.gz").read_bytes()]:
        assert [page.text for page in pages(Trickle(data))] == TEXTS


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
    assert found == {
        name: [it for it in all if it["text"]] for name, all in pages_of_the_command.items()
    }
    assert stats["skipped: empty"].total == 3
    assert stats["skipped: not text"].total >= 2


def test_datatrove_counts_records_up_to_its_limit(archives):
    reader = bukva.datatrove.WarcReader(str(archives), glob_pattern="plain.warc", limit=2)
    assert [document.text for document in reader()] == TEXTS[:2]
    assert reader.stats["skipped: not a response"].total == 1
