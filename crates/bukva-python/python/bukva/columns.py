"""Decodes or repairs a whole column of short strings at once, on all cores.

>>> from bukva import columns
>>> columns.decode([b"\\xcc\\xee\\xf1\\xea\\xe2\\xe0", None, b"\\xd3\\xf4\\xe0"])
['Москва', None, 'Уфа']

A column is a list, or anything with Arrow's PyCapsule interface. A list gives a list, and pandas,
polars and pyarrow get their own types back. Nulls stay null.
"""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from bukva import _bukva

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

__all__ = ["decode", "repair"]


def decode(
    column: Any,
    /,
    *,
    encoding: str | None = None,
    locale: str | None = None,
    encodings: Iterable[str] | None = None,
) -> Any:
    """Turns cells of bytes into text. The cells are evidence for each other.

    The options are those of `bukva.decode`. Malformed bytes become U+FFFD.
    """
    options: dict[str, Any] = {"encoding": encoding, "locale": locale, "encodings": encodings}
    return _apply(partial(_bukva.decode_column, **options), column)


def repair(column: Any, /) -> Any:
    """Undoes mojibake in cells of text, and leaves good ones alone."""
    return _apply(_bukva.repair_column, column)


def _apply(change: Callable[[Any], Any], column: Any) -> Any:
    # None of these libraries is imported here: if the column is theirs, they are loaded.
    pandas, polars, pyarrow = map(sys.modules.get, ["pandas", "polars", "pyarrow"])
    if pandas and isinstance(column, pandas.Series):
        labels = {"index": column.index, "name": column.name}
        if not isinstance(column.array, pandas.arrays.ArrowExtensionArray):
            return pandas.Series(change(column.tolist()), **labels)
        assert pyarrow is not None
        cells = pyarrow.array(change(column))
        is_text = isinstance(column.dtype, pandas.StringDtype)
        dtype = column.dtype if is_text else pandas.ArrowDtype(cells.type)
        return pandas.Series(pandas.array(cells, dtype=dtype), **labels)
    cells = change(column)
    if polars and isinstance(column, polars.Series):
        return polars.Series(cells).alias(column.name)
    if pyarrow and isinstance(column, pyarrow.ChunkedArray):
        return pyarrow.chunked_array([pyarrow.array(cells)])
    if pyarrow and isinstance(column, pyarrow.Array):
        return pyarrow.array(cells)
    return cells
