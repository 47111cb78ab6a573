"""Right text from requests, and from sessions that build on it, such as requests-cache's.

session.hooks["response"].append(bukva.requests.hook)
requests.get(url, hooks={"response": bukva.requests.hook})
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import requests
from requests.utils import get_encoding_from_headers

from bukva._bukva import Document, decode_response
from bukva._mixin import Mixin


class Response(Mixin, requests.Response):
    """A response whose `text` bukva decodes, unless its `encoding` was set."""

    _overridden = False

    def __setattr__(self, name: str, value: object) -> None:
        """Notes when the user sets the encoding. To requests, None means to detect it."""
        super().__setattr__(name, value)
        if name == "encoding":
            self._overridden = value is not None

    def __getstate__(self) -> dict[str, Any]:
        """requests restores these in order, so the flag must come after `encoding`."""
        state: Any = super().__getstate__()
        return {**state, "_overridden": self._overridden}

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
    Response.add_to(response)
    # An earlier hook may have set the encoding.
    from_header = get_encoding_from_headers(response.headers)
    vars(response)["_overridden"] = response.encoding not in (None, from_header)
    return response
