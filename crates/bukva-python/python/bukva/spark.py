"""A Spark data source for web archives, for PySpark 4.

spark.read.format("bukva").load("s3://bucket/crawl/*.warc.gz")

Spark finds it by itself where this package is installed. Otherwise, as with `--py-files`, call
`spark.dataSource.register(bukva.spark.WarcSource)`.
"""

from __future__ import annotations

import fnmatch
import json
import logging
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition

from bukva.warc import Page, pages

# Every Spark session imports this module, so what only reading needs is imported late.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from fsspec import AbstractFileSystem
    from pyarrow import RecordBatch
    from pyspark.sql.types import StructType

_SCHEMA = (
    "path string, url string, date string, record_id string, status int, content_type string,"
    " encoding string, source string, cut boolean, text string, offset long, confidence double"
)

_log = logging.getLogger(__name__)


class WarcSource(DataSource):
    """A row for each page, and a partition for each file.

    A path is a file, a folder or a glob, in any file system that fsspec knows. The options are
    `allText`, `wet`, `browser`, `repair` and `failFast` (true or false), `status` (codes, with
    commas), `maxPageSize` (bytes), `threads`, `pathGlobFilter`, and `storageOptions` (fsspec's, as
    a JSON object).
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
        if unknown := set(schema.names) - {"path", *Page._fields}:
            raise ValueError(f"bukva has no columns {sorted(unknown)}; it has {_SCHEMA}")
        options = _parse(self.options)
        path, paths = options.pop("path", None), options.pop("paths", None)
        if not path and not paths:
            raise ValueError('bukva needs a path: spark.read.format("bukva").load(path)')
        return _Reader(
            schema=schema,
            paths=paths or [path],
            name_pattern=options.pop("path_glob_filter", "*"),
            recursive=options.pop("recursive_file_lookup", True),
            storage_options=options.pop("storage_options", {}),
            fail_fast=options.pop("fail_fast", False),
            page_options=options,
        )


def _flag(value: str) -> bool:
    if value.lower() not in {"true", "false"}:
        raise ValueError("it must be true or false")
    return value.lower() == "true"


def _number(value: str, least: int = 0, most: int = 2**63) -> int:
    if not least <= int(value) <= most:
        raise ValueError("it is out of range")
    return int(value)


_OPTIONS: dict[str, Callable[[str], object]] = {
    "all_text": _flag,
    "browser": _flag,
    "fail_fast": _flag,
    "max_page_size": _number,
    "path": str,
    "path_glob_filter": str,
    "paths": json.loads,
    "recursive_file_lookup": _flag,
    "repair": _flag,
    "status": lambda codes: [_number(code, 100, 999) for code in codes.split(",")],
    "storage_options": json.loads,
    "threads": lambda count: _number(count, 1),
    "wet": _flag,
}


def _parse(options: Mapping[str, str]) -> dict[str, Any]:
    """The options by their Python names. Spark ignores case, and `allText` may be `all_text`."""
    names = {name.replace("_", ""): name for name in _OPTIONS}
    parsed = {}
    for given, value in options.items():
        name = names.get(given.lower().replace("_", ""))
        if name is None:
            raise ValueError(f"bukva has no option {given!r}; it has {', '.join(_OPTIONS)}")
        try:
            parsed[name] = _OPTIONS[name](value)
        except ValueError as error:
            # The value is left out, as storage options hold keys.
            raise ValueError(f"the option {given!r} has a bad value: {error}") from None
    return parsed


@dataclass
class _File(InputPartition):
    """A file, and the user's path that led to it, which names its file system."""

    root: str
    path: str


@dataclass
class _Reader(DataSourceReader):
    schema: StructType
    paths: list[str]
    name_pattern: str
    recursive: bool
    storage_options: dict[str, object]
    fail_fast: bool
    page_options: dict[str, Any]

    def partitions(self) -> list[InputPartition]:
        from fsspec import url_to_fs

        files: list[InputPartition] = []
        for root in self.paths:
            system, path = url_to_fs(root, **self.storage_options)
            matches = [path] if system.exists(path) else _glob(system, path)
            found = {file for match in matches for file in self._files(system, match)}
            if not found:
                raise FileNotFoundError(f"no files match {root!r}")
            files += (_File(root, file) for file in sorted(found))
        return files

    def _files(self, system: AbstractFileSystem, path: str) -> list[str]:
        """The file, or a folder's files but for hidden ones like `_temporary/*`, as in Spark."""
        files = [path]
        if system.isdir(path):
            hidden = re.compile(r"(^|/)[_.]")
            below = system.find(path, maxdepth=None if self.recursive else 1)
            files = [file for file in below if not hidden.search(file.removeprefix(path))]
        patterns = _alternatives(self.name_pattern)
        return [
            file
            for file in files
            if any(fnmatch.fnmatchcase(file.rpartition("/")[2], pattern) for pattern in patterns)
        ]

    def read(self, partition: InputPartition) -> Iterator[RecordBatch]:
        import pyarrow
        from fsspec import url_to_fs
        from pyspark.sql.pandas.types import to_arrow_schema

        assert isinstance(partition, _File)
        system, _ = url_to_fs(partition.root, **self.storage_options)
        path = system.unstrip_protocol(partition.path)
        schema = to_arrow_schema(self.schema)
        for batch in self._batches(system, partition.path, path):
            with_path = batch.append_column("path", pyarrow.repeat(path, len(batch)))
            yield with_path.select(schema.names).cast(schema)

    def _batches(self, system: AbstractFileSystem, path: str, name: str) -> Iterator[RecordBatch]:
        def report(problem: str) -> None:
            if self.fail_fast:
                raise OSError(problem)
            _log.warning("%r: %s", name, problem)

        try:
            with system.open(path, "rb") as file:
                archive = pages(file, on_problem=report, **self.page_options)
                yield from archive.batches()
        # Each file system has exceptions of its own.
        except Exception as error:
            if self.fail_fast:
                raise OSError(f"{name!r}: {error}") from error
            _log.error("%r cannot be read: %s", name, error)
        else:
            _log.warning("%r: %s", name, archive.summary)


def _glob(system: AbstractFileSystem, pattern: str) -> list[str]:
    return [match for alternative in _alternatives(pattern) for match in system.glob(alternative)]


def _alternatives(pattern: str) -> list[str]:
    """Expands Hadoop's `{a,b}`, which fsspec's globs lack."""
    innermost = re.search(r"\{([^{}]*)\}", pattern)
    if not innermost:
        return [pattern]
    before, after = pattern[: innermost.start()], pattern[innermost.end() :]
    choices = innermost[1].split(",")
    return [whole for choice in choices for whole in _alternatives(before + choice + after)]
