"""The version of chardet whose interface this is. requests checks it when it is imported."""

__version__ = "7.0.0"
VERSION = __version__.split(".")
