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
    from collections.abc import Iterator

    from datatrove.data import Document


class WarcReader(BaseDiskReader):  # type: ignore[misc]  # datatrove has no types.
    """Reads a document from each page, with the record's ID as its own.

    It takes the options of datatrove's readers and of `bukva.warc.pages`. The page's other fields
    become metadata. Skipped records are counted in the step's stats, and damage is logged.
    """

    name = "bukva WARC"

    def __init__(
        self,
        data_folder: Any,
        paths_file: Any = None,
        *,
        all_text: bool = False,
        max_page_size: int | None = None,
        browser: bool = False,
        compression: object = None,
        **options: Any,
    ) -> None:
        """`compression` is accepted as in datatrove's reader, but the bytes decide."""
        super().__init__(data_folder, paths_file, **options)
        self.all_text, self.max_page_size, self.browser = all_text, max_page_size, browser

    def read_file(self, filepath: str) -> Iterator[Document]:
        """The documents of one archive."""
        with self.data_folder.open(filepath, "rb") as file:
            archive = pages(
                file,
                all_text=self.all_text,
                max_page_size=self.max_page_size,
                browser=self.browser,
                on_problem=lambda problem: logger.warning(f"{filepath!r}: {problem}"),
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
            data = page._asdict()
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
