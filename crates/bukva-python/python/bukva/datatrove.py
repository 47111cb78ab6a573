"""A datatrove reader for web archives.

from bukva.datatrove import WarcReader
"""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

from datatrove.pipeline.readers.base import BaseDiskReader
from datatrove.utils.logging import logger

from bukva.warc import Pages, Summary, pages

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from datatrove.data import Document


class WarcReader(BaseDiskReader):  # type: ignore[misc]  # datatrove has no types.
    """Reads a document from each page, with the record's ID as its own.

    It takes the options of datatrove's readers and of `bukva.warc.pages`, and reads WET files too.
    The page's other fields become metadata, with "" or 0 for a missing one. Skipped records are
    counted in the step's stats, and damage is logged.
    """

    name = "bukva WARC"

    def __init__(
        self,
        data_folder: Any,
        paths_file: Any = None,
        *,
        all_text: bool = False,
        wet: bool = True,
        status: int | Iterable[int] | None = None,
        max_page_size: int | None = None,
        browser: bool = False,
        repair: bool = False,
        threads: int = 1,
        compression: object = None,
        **options: Any,
    ) -> None:
        """`compression` is accepted as in datatrove's reader, but the bytes decide."""
        super().__init__(data_folder, paths_file, **options)
        self.page_options: dict[str, Any] = {
            "all_text": all_text,
            "wet": wet,
            "status": status if status is None or isinstance(status, int) else list(status),
            "max_page_size": max_page_size,
            "browser": browser,
            "repair": repair,
            "threads": threads,
        }

    def read_file(self, filepath: str) -> Iterator[Document]:
        """The documents of one archive."""
        with self.data_folder.open(filepath, "rb") as file:
            archive = pages(
                file,
                on_problem=lambda problem: logger.warning(f"{filepath!r}: {problem}"),
                **self.page_options,
            )
            # datatrove closes this generator early when it reaches its `limit`.
            try:
                yield from self._documents(archive, filepath)
            finally:
                self._count(archive.summary)

    def _documents(self, archive: Pages, filepath: str) -> Iterator[Document]:
        for number in itertools.count():
            with self.track_time():
                page = next(archive, None)
            if page is None:
                break
            # ParquetWriter takes its schema from the first document, where None has no type.
            data = {name: "" if value is None else value for name, value in page._asdict().items()}
            data["status"] = page.status or 0
            if record_id := data.pop("record_id"):
                data["id"] = record_id
            if document := self.get_document_from_dict(data, filepath, number):
                yield document
            else:
                self.stat_update("skipped: empty")

    def _count(self, summary: Summary) -> None:
        self.stat_update("records", value=summary.records, unit="input_file")
        self.stat_update("damaged", value=summary.damaged, unit="input_file")
        for reason, count in summary.skipped.items():
            self.stat_update(f"skipped: {reason}", value=count, unit="input_file")
