"""Whatever holds puzzles or answers, as the native part takes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

Rows: TypeAlias = Iterable[Any]
Columns: TypeAlias = dict[str, Any]


def shaped(rows: Rows) -> NDArray[Any] | list[str | None]:
    """A list of strings, or an integer array in the shape in which it was given."""
    # The program starts through this package, and must not wait for NumPy.
    import numpy

    if isinstance(rows, str | bytes):
        raise TypeError("this takes many puzzles; put a single one in a list")
    if hasattr(rows, "columns") and numpy.asarray(rows).dtype.kind not in "iuf":
        raise TypeError('give one column of the data frame, such as frame["puzzle"]')
    array = numpy.asarray(rows) if getattr(rows, "ndim", 1) > 1 else None
    if array is None:
        items = rows.tolist() if hasattr(rows, "tolist") else list(rows)
        if not any(is_grid(item) for item in items[:100]):
            return [text_of(item) for item in items]
        for index, item in enumerate(items):
            if not is_grid(item) or numpy.shape(item) != numpy.shape(items[0]):
                raise ValueError(f"row {index}: it is not a grid of the same shape as the others")
        array = numpy.asarray(items)
    if array.dtype.kind not in "iu":
        raise TypeError(f"an array must hold integers, and this holds {array.dtype}")
    if array.ndim != 2 and (array.ndim != 3 or array.shape[1] != array.shape[2]):
        raise ValueError(f"an array must be N×n×n or N×n², and this is {array.shape}")
    return numpy.ascontiguousarray(array, dtype=array.dtype.newbyteorder("="))


def flat(rows: NDArray[Any] | list[str | None]) -> NDArray[Any] | list[str | None]:
    return rows if isinstance(rows, list) else flat_array(rows)


def flat_array(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.ndim == 2 else array.reshape(len(array), array.shape[1] ** 2)


def is_grid(item: object) -> bool:
    return hasattr(item, "__len__") and not isinstance(item, str | bytes)


def text_of(item: object) -> str | None:
    """NaN and its like become the text by which they are known as missing."""
    if item is None or (isinstance(item, str) and item.isascii()):
        return item
    # A lone surrogate is no UTF-8, which the native part needs.
    data = item if isinstance(item, bytes) else str(item).encode(errors="replace")
    return data.decode(errors="replace")


def as_columns(names: str, rows: list[Any]) -> Columns:
    return {name: [row[at] for row in rows] for at, name in enumerate(names.split())}
