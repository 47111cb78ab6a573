"""The pages that the Python suites time: the Debian handbook, and folders that the user names."""

import csv
import os
import zipfile
from pathlib import Path

HANDBOOK = Path(os.environ.get("BUKVA_HANDBOOK", "/usr/share/doc/debian-handbook/html"))

THAI = Path(__file__).with_name("thai.txt").read_text(encoding="utf-8").strip()

# A translation, the label of its usual legacy encoding, and Python's codec for that.
LEGACY = [
    ("ru-RU", "windows-1251", "cp1251"),
    ("fr-FR", "windows-1252", "cp1252"),
    ("cs-CZ", "windows-1250", "cp1250"),
    ("el-GR", "windows-1253", "cp1253"),
    ("ar-MA", "windows-1256", "cp1256"),
    ("ja-JP", "Shift_JIS", "cp932"),
    ("zh-CN", "GBK", "gbk"),
    ("zh-TW", "Big5", "big5hkscs"),
    ("ko-KR", "EUC-KR", "cp949"),
]


def is_labelled(path: Path) -> bool:
    """Whether this is a ZIP file or a folder with a `sources.tsv`, as in `src/labelled.rs`."""
    return path.is_file() or (path / "sources.tsv").is_file()


def labelled(path: Path) -> list[tuple[str, bytes]]:
    """The label and bytes of each file of a labelled set, but for those written for tests."""
    if path.is_file():
        with zipfile.ZipFile(path) as archive:
            files = {Path(name).name: archive.read(name) for name in archive.namelist()}
    else:
        files = {file.name: file.read_bytes() for file in path.rglob("*") if file.is_file()}
    lines = files["sources.tsv"].decode().splitlines()
    head, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    if "origin" in head:
        rows = [row for row in rows if row[head.index("origin")] == "wild"]
    return [(label, files[name]) for name, label, *_ in rows]


def html_files(folder: Path) -> list[bytes]:
    """The bytes of every HTML file under `folder`, or of every file of a labelled set."""
    if is_labelled(folder):
        return [page for _, page in labelled(folder)]
    paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in {".html", ".htm"})
    if not paths:
        raise SystemExit(f"no HTML in {folder} (the handbook is Debian's debian-handbook package)")
    return [path.read_bytes() for path in paths]


def handbook(locale: str, codec: str = "utf-8", label: str | None = "UTF-8") -> list[bytes]:
    """A translation's pages in `codec`, declaring `label` or nothing."""
    xml, meta = (f' encoding="{label}"', f"; charset={label}") if label else ("", "")
    return [
        page.decode()
        .replace(' encoding="UTF-8"', xml, 1)
        .replace("; charset=UTF-8", meta, 1)
        .encode(codec, "xmlcharrefreplace")
        for page in html_files(HANDBOOK / locale)
    ]
