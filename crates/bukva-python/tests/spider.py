"""The spider that the tests of Scrapy run, with and without the middleware."""

from typing import ClassVar

import scrapy
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor


class Spider(scrapy.Spider):
    name = "cases"
    custom_settings: ClassVar = {"LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False}

    def __init__(self, urls, **options):
        super().__init__(start_urls=urls.split(), **options)

    def parse(self, response):
        item = {"name": response.url.rpartition("/")[2], "body": response.body.hex()}
        if isinstance(response, TextResponse):
            item |= {"text": response.text, "encoding": response.encoding}
            item["search"] = search(response)
        if isinstance(response, scrapy.http.HtmlResponse):
            item["paragraph"] = response.css("p::text").get()
            item["links"] = [link.url for link in LinkExtractor().extract_links(response)]
        yield item


def search(response):
    try:
        return response.follow("/s?q=日本").url
    except UnicodeEncodeError:
        return None
