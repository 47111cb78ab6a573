"""Right text from requests.

session.hooks["response"].append(bukva.requests.hook)
requests.get(url, hooks={"response": bukva.requests.hook})
"""

from __future__ import annotations

from functools import cached_property

import requests

from bukva._bukva import Document, decode_response


class Response(requests.Response):
    """A response whose `text` bukva decodes, unless its `encoding` was set."""

    _overridden = False
    # What requests pickles. It sets these in order, so the flag must come after `encoding`.
    __attrs__ = [*requests.Response.__attrs__, "_overridden"]  # noqa: RUF012

    def __setattr__(self, name: str, value: object) -> None:
        """Notes when the user sets the encoding. To requests, None means to detect it."""
        super().__setattr__(name, value)
        if name == "encoding":
            self._overridden = value is not None

    @cached_property
    def document(self) -> Document | None:
        """The text and how it was found, or None if the body is not text."""
        return decode_response(self.content or b"", self.headers.get("Content-Type"), self.url)

    @property
    def text(self) -> str:
        """The body as text."""
        return self.document.text if not self._overridden and self.document else super().text


def hook(response: requests.Response, **_: object) -> requests.Response:
    """A response hook. It reads nothing, so `stream=True` still streams."""
    response.__class__ = Response
    return response
