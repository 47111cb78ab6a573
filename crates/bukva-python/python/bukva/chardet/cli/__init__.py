"""The `chardetect` command. chardet 7 has `main` here, and 5 and 6 in `chardetect`."""

from bukva.chardet.cli.chardetect import main

__all__ = ["main"]
