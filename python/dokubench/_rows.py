"""Whatever holds puzzles or answers, as the native part takes it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

Rows: TypeAlias = Iterable[Any]
Columns: TypeAlias = dict[str, Any]


def shaped(rows: Rows) -> NDArray[Any] | list[str | None]:
    """A list of strings, or an integer array in the shape in which it was given."""
    # The program starts through this package, and must not wait for NumPy.
    import numpy

    if (array := whole_array(rows)) is not None:
        return as_integers(array)
    items = [plain(item) for item in each(rows)]
    if not any(isinstance(item, list) for item in items[:100]):
        return as_texts(items)
    for index, item in enumerate(items):
        if not isinstance(item, list) or shape_of(item) != shape_of(items[0]):
            raise ValueError(f"row {index}: it is not a grid of the same shape as the others")
    return as_integers(numpy.asarray(items))


def as_answers(answers: Rows) -> NDArray[Any] | list[str | None]:
    """Outside an array, answers may be of any shape, or absent, so each goes by itself as text."""
    if (array := whole_array(answers)) is not None:
        return flat_array(as_integers(array))
    return [text_of(plain(answer)) for answer in each(answers)]


def whole_array(rows: Any) -> NDArray[Any] | None:
    """The array of a tensor, a table, or anything else that has several dimensions."""
    import numpy

    if len(getattr(rows, "shape", ())) < 2:
        return None
    # A tensor may be on another device, or need a gradient.
    rows = rows.detach().cpu() if hasattr(rows, "detach") else rows
    return rows if isinstance(rows, numpy.ma.MaskedArray) else numpy.asarray(rows)


def each(rows: Any) -> list[Any]:
    if isinstance(rows, str | bytes):
        raise TypeError("this takes many puzzles; put a single one in a list")
    # As a whole, a column turns into Python's own values far sooner than item by item.
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(rows, method):
            return list(getattr(rows, method)())
    return list(rows)


def plain(item: Any) -> Any:
    """Python's own lists and numbers, in place of those of any library."""
    if item is None or isinstance(item, str | bytes | int):
        return item
    if isinstance(item, list | tuple) or len(getattr(item, "shape", ())) > 0:
        return [plain(inner) for inner in each(item)]
    return item.item() if hasattr(item, "item") else item


def shape_of(grid: list[Any]) -> list[int]:
    return [len(row) if isinstance(row, list) else 0 for row in grid]


def as_integers(array: NDArray[Any]) -> NDArray[Any]:
    """A cell that is masked, null or NaN is a blank."""
    import numpy

    if array.ndim != 2 and (array.ndim != 3 or array.shape[1] != array.shape[2]):
        raise ValueError(f"an array must be N×n×n or N×n², and this is {array.shape}")
    if array.dtype.kind not in "iuf":
        items = array.ravel().tolist()
        if array.dtype.kind != "O" or any(hasattr(item, "__len__") for item in items):
            raise TypeError('cells must be numbers; of a table, give one column: frame["puzzle"]')
        numbers = [item if isinstance(item, Real) else math.nan for item in items]
        array = numpy.array(numbers, dtype=float).reshape(array.shape)
    if array.dtype.kind == "f":
        array = numpy.ma.masked_where(numpy.isnan(array), array)
        if (array != array.round()).any() or (abs(array) > 1e9).any():
            raise TypeError("an array must hold integers, and this holds other numbers")
        array = numpy.ma.array(numpy.ma.filled(array, 0).astype(int), mask=array.mask)
    cells = numpy.ma.filled(array, 0)
    side = math.isqrt(math.prod(array.shape[1:]))
    if numpy.ma.is_masked(array) and (array == 0).any() and cells.max() == side - 1:
        raise ValueError("the digits seem to run from 0, as other cells are blank; add 1 to them")
    return numpy.ascontiguousarray(cells, dtype=cells.dtype.newbyteorder("="))


def as_texts(items: list[Any]) -> list[str | None]:
    """A column of digits that was read as integers has lost only its leading zeros."""
    texts = [text_of(item) for item in items]
    numbers = [str(item) for item in items if isinstance(item, int)]
    if not numbers:
        return texts
    longest, largest = max(map(len, numbers)), int(max(map(max, numbers)))
    side = next((side for side in (4, 6, 8) if longest <= side**2 and largest <= side), 9)
    # A number that is far too short is no puzzle, and is refused as it stands.
    width = side**2 if longest > side**2 // 2 else 0
    return [
        str(item).zfill(width) if isinstance(item, int) else text
        for item, text in zip(items, texts, strict=True)
    ]


def flat(rows: NDArray[Any] | list[str | None]) -> NDArray[Any] | list[str | None]:
    return rows if isinstance(rows, list) else flat_array(rows)


def flat_array(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.ndim == 2 else array.reshape(len(array), array.shape[1] ** 2)


def text_of(item: object) -> str | None:
    """NaN and its like become the text by which they are known as missing."""
    if item is None or (isinstance(item, str) and item.isascii()):
        return item
    if isinstance(item, list):
        between = "\n" if any(isinstance(inner, list | str) for inner in item) else " "
        return between.join(text_of(inner) or "." for inner in item)
    # A lone surrogate is no UTF-8, which the native part needs.
    data = item if isinstance(item, bytes) else str(item).encode(errors="replace")
    return data.decode(errors="replace")


def as_columns(names: str, rows: list[Any]) -> Columns:
    return {name: [row[at] for row in rows] for at, name in enumerate(names.split())}
