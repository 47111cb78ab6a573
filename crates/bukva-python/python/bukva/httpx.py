"""Right text from httpx and httpx2, with `Client` or `AsyncClient`.

httpx.Client(event_hooks={"response": [bukva.httpx.hook]})
"""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bukva._bukva import Document, decode_response
from bukva._mixin import Mixin
from bukva._names import is_codec

if TYPE_CHECKING:
    from collections.abc import Awaitable, Generator

    from httpx import Response as _Base
else:
    # The base is each response's own class, from whichever of the two packages made it.
    _Base = object


class Response(Mixin, _Base):
    """A response whose `text` bukva decodes, unless the user named an encoding for it."""

    _overridden = False

    def __setattr__(self, name: str, value: object) -> None:
        """Notes when the user sets the encoding."""
        super().__setattr__(name, value)
        if name == "encoding":
            self._overridden = True

    @cached_property
    def document(self) -> Document | None:
        """The text and how it was found, or None if the body is not text."""
        return decode_response(self.content, self.headers.get("Content-Type"), str(self.url))

    @property
    def text(self) -> str:
        """The body as text."""
        document = None if self._has_users_encoding() else self.document
        return document.text if document else super().text

    def json(self, **options: Any) -> Any:
        """`text`, parsed as JSON."""
        if self._has_users_encoding() or not self.document:
            return super().json(**options)
        return json.loads(self.text, **options)

    def _has_users_encoding(self) -> bool:
        # `default_encoding` is for responses whose header names no codec. Unset, it is "utf-8".
        has_default = self.default_encoding != "utf-8" and not is_codec(self.charset_encoding)
        return self._overridden or has_default


class _Done:
    """What `AsyncClient` can await and `Client` can drop, which a coroutine is not."""

    def __await__(self) -> Generator[None, None, None]:
        yield from ()


def hook(response: object) -> Awaitable[None]:
    """A response hook for either client. It reads nothing, so streams still stream."""
    Response.add_to(response)
    return _Done()
