"""Right text from Scrapy.

DOWNLOADER_MIDDLEWARES = {"bukva.scrapy.Middleware": 585}

At 585 it sees bodies after they are decompressed (590), and before meta refreshes are read (580).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.http import HtmlResponse, Response, TextResponse
from w3lib.encoding import resolve_encoding

from bukva._bukva import ProhibitedEncodingError, decode_response

if TYPE_CHECKING:
    from scrapy import Request

_LINK_ATTRIBUTES = ("href", "src", "action")


class Middleware:
    """A downloader middleware that mends the text of responses. It never changes a body."""

    def process_response(self, request: Request, response: Response, **_: object) -> Response:
        """Returns `response` itself if Scrapy reads it rightly, or if it was given an encoding."""
        if not isinstance(response, TextResponse) or response._encoding is not None:
            return response
        content_type = b", ".join(response.headers.getlist("Content-Type")) or None
        try:
            document = decode_response(response.body, content_type, response.url)
        except ProhibitedEncodingError:
            # Scrapy reads such a page as browsers do, and a pipeline may want its bytes.
            return response
        # Reading `text` would keep it, and change how Scrapy later parses the response.
        if document is None or response.replace().text == document.text:
            return response
        # Scrapy encodes a link's query in the response's encoding. Under the true one, the query
        # has the bytes that the page has.
        relabelled = response.replace(encoding=resolve_encoding(document.encoding))
        if relabelled.text == document.text:
            return relabelled
        return _with_text(response, document.text)


def _with_text(response: TextResponse, text: str) -> TextResponse:
    """A copy with a text that no one encoding gives, as for a page that mixes encodings."""
    mended = response.replace()
    # Scrapy has no public way to give a response both a body and its text.
    mended._cached_ubody = text
    if isinstance(response, HtmlResponse):
        # A mended link would go out in other bytes than the page has, or fail to encode.
        elements = list(mended.selector.root.iter("*"))
        originals = list(response.selector.root.iter("*"))
        if len(elements) == len(originals):
            for element, original in zip(elements, originals, strict=True):
                for name in _LINK_ATTRIBUTES:
                    if name in original.attrib and original.get(name) != element.get(name):
                        element.set(name, original.get(name))
    return mended
