"""Right text from aiohttp.

aiohttp.ClientSession(response_class=bukva.aiohttp.Response)
"""

from __future__ import annotations

import inspect
import json
from typing import TYPE_CHECKING, Any

import aiohttp

from bukva._bukva import Document, decode_response
from bukva._names import is_codec

if TYPE_CHECKING:
    from collections.abc import Callable

_SESSION_OPTIONS = inspect.signature(aiohttp.ClientSession.__init__).parameters
_NO_RESOLVER = _SESSION_OPTIONS["fallback_charset_resolver"].default


class Response(aiohttp.ClientResponse):
    """A response whose text bukva decodes, unless the user named an encoding for it."""

    async def document(self) -> Document | None:
        """The text and how it was found, or None if the body is not text."""
        # Once the connection is released, `read` refuses even a body that it has.
        body = await self.read() if self._body is None else self._body
        types = [value for name, value in self.raw_headers if name.lower() == b"content-type"]
        return decode_response(body, b", ".join(types) if types else None, str(self.url))

    async def text(self, encoding: str | None = None, errors: str = "strict") -> str:
        """The body as text."""
        document = await self._document_unless_named(encoding)
        return document.text if document else await super().text(encoding, errors)

    async def json(
        self,
        *,
        encoding: str | None = None,
        loads: Callable[[str], Any] = json.loads,
        content_type: str | None = "application/json",
    ) -> Any:
        """`text()`, parsed as JSON."""
        document = await self._document_unless_named(encoding)
        if not document:
            return await super().json(encoding=encoding, loads=loads, content_type=content_type)
        # aiohttp still checks the type and for an empty body. Its own text, which cannot fail in
        # Latin-1, is dropped.
        return await super().json(
            encoding="latin-1", loads=lambda _: loads(document.text), content_type=content_type
        )

    async def _document_unless_named(self, encoding: str | None) -> Document | None:
        # aiohttp asks the session's resolver when the header names no codec, except about JSON.
        is_for_resolver = not is_codec(self.charset) and self.content_type != "application/json"
        if encoding is not None or (is_for_resolver and self._resolve_charset is not _NO_RESOLVER):
            return None
        return await self.document()
