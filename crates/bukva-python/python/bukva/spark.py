"""A Spark data source for web archives, for PySpark 4.

spark.read.format("bukva").load("s3://bucket/crawl/*.warc.gz")

Spark finds it by itself where this package is installed. Otherwise, as with `--py-files`, call
`spark.dataSource.register(bukva.spark.WarcSource)`.
"""

from __future__ import annotations

import json
import logging
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition

from bukva.warc import Page, pages

# Every Spark session imports this module, so what only reading needs is imported late.
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from fsspec import AbstractFileSystem
    from pyarrow import RecordBatch
    from pyspark.sql.types import StructType

_SCHEMA = (
    "path string, url string, date string, record_id string, status int, content_type string,"
    " encoding string, source string, cut boolean, text string"
)

# A batch ends after this many characters or pages.
_BATCH_SIZE = 8 << 20
_BATCH_PAGES = 4096

_log = logging.getLogger(__name__)


class WarcSource(DataSource):
    """A row for each page, and a partition for each file.

    A path is a file, a folder or a glob, in any file system that fsspec knows. The options are
    `allText`, `browser` and `failFast` (true or false), `maxPageSize` (bytes), and
    `storageOptions` (fsspec's, as a JSON object).
    """

    @classmethod
    def name(cls) -> str:
        """The name for `spark.read.format`."""
        return "bukva"

    def schema(self) -> str:
        """The file's path, and the fields of a `bukva.warc.Page`."""
        return _SCHEMA

    def reader(self, schema: StructType) -> DataSourceReader:
        """A reader of the columns in `schema`."""
        options = self.options
        if unknown := set(schema.names) - {"path", *Page._fields}:
            raise ValueError(f"bukva has no columns {sorted(unknown)}; it has {_SCHEMA}")
        if "path" not in options and "paths" not in options:
            raise ValueError('bukva needs a path: spark.read.format("bukva").load(path)')
        return _Reader(
            schema=schema,
            paths=json.loads(options["paths"]) if "paths" in options else [options["path"]],
            storage_options=json.loads(options.get("storageOptions", "{}")),
            all_text=_flag(options, "allText"),
            browser=_flag(options, "browser"),
            fail_fast=_flag(options, "failFast"),
            max_page_size=int(options["maxPageSize"]) if "maxPageSize" in options else None,
        )


def _flag(options: Mapping[str, str], name: str) -> bool:
    value = options.get(name, "false").lower()
    if value not in {"true", "false"}:
        raise ValueError(f"the option {name} must be true or false, not {value!r}")
    return value == "true"


@dataclass
class _File(InputPartition):
    """A file, and the user's path that led to it, which names its file system."""

    root: str
    path: str


@dataclass
class _Reader(DataSourceReader):
    schema: StructType
    paths: list[str]
    storage_options: dict[str, object]
    all_text: bool
    browser: bool
    fail_fast: bool
    max_page_size: int | None

    def partitions(self) -> list[InputPartition]:
        from fsspec import url_to_fs

        files: list[InputPartition] = []
        for root in self.paths:
            system, path = url_to_fs(root, **self.storage_options)
            matches = [path] if system.exists(path) else system.glob(path)
            found = [file for match in matches for file in _visible_files(system, match)]
            if not found:
                raise FileNotFoundError(f"no files match {root!r}")
            files += (_File(root, file) for file in found)
        return files

    def read(self, partition: InputPartition) -> Iterator[RecordBatch]:
        from fsspec import url_to_fs
        from pyarrow import RecordBatch
        from pyspark.sql.pandas.types import to_arrow_schema

        assert isinstance(partition, _File)
        system, _ = url_to_fs(partition.root, **self.storage_options)
        path = system.unstrip_protocol(partition.path)
        schema = to_arrow_schema(self.schema)

        def report(problem: str) -> None:
            if self.fail_fast:
                raise OSError(f"{path!r}: {problem}")
            _log.warning("%r: %s", path, problem)

        with system.open(partition.path, "rb") as file:
            archive = pages(
                file,
                all_text=self.all_text,
                max_page_size=self.max_page_size,
                browser=self.browser,
                on_problem=report,
            )
            for batch in _batches(archive):
                columns = {name: [getattr(page, name) for page in batch] for name in Page._fields}
                columns["path"] = [path] * len(batch)
                yield RecordBatch.from_pydict(columns, schema=schema)
        _log.warning("%r: %s", path, archive.summary)


def _visible_files(system: AbstractFileSystem, path: str) -> list[str]:
    """The file, or a folder's files but for hidden ones like `_temporary/*`, as in Spark."""
    if not system.isdir(path):
        return [path]
    hidden = re.compile(r"(^|/)[_.]")
    return [file for file in system.find(path) if not hidden.search(file.removeprefix(path))]


def _batches(archive: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    size = 0
    for page in archive:
        batch.append(page)
        size += len(page.text)
        if size >= _BATCH_SIZE or len(batch) >= _BATCH_PAGES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
