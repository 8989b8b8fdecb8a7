"""The functions that work in this process, on all cores."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _native
from ._rows import Columns, Rows, as_columns, flat, flat_array, is_grid, shaped, text_of


def solve(
    puzzles: Rows,
    variant: str | None = None,
    *,
    rule: Callable[[list[int], int, int], object] | None = None,
    max_solutions: int = 1,
    max_nodes: int = 0,
    threads: int | None = None,
) -> Columns:
    """Return the columns `solution`, `status`, `solutions`, `nodes` and `guesses`.

    `solution` has the form of the input. Where there is none, it is None, or in an array all zeros.
    The variant is `auto`, or with a rule `mrv+singles`. A node cap of 0 is none.

    `rule(candidates, side, box_rows)` gets a list with a set for each cell, in which bit d - 1
    stands for digit d. It may clear bits in that list, and returns True for a contradiction.
    """
    import numpy

    rows = shaped(puzzles)
    grids = None if isinstance(rows, list) else numpy.zeros(rows.shape, rows.dtype)
    columns = _native.solve(
        flat(rows),
        None if grids is None else flat_array(grids),
        variant or ("auto" if rule is None else "mrv+singles"),
        rule,
        (max_solutions, max_nodes),
        threads,
    )
    if grids is not None:
        columns["solution"] = grids
    if rule is not None and "wrong" in columns["status"]:
        index = columns["status"].index("wrong")
        raise ValueError(f"row {index}: the rule is unsound, as it removes a digit of a solution")
    return columns


def rate(
    puzzles: Rows,
    variant: str | None = None,
    *,
    max_solutions: int = 2,
    max_nodes: int | None = None,
    threads: int | None = None,
) -> Columns:
    """Return the columns `puzzle`, `clues`, `solutions`, `level`, `nodes` and `guesses`."""
    rows = _native.rate(flat(shaped(puzzles)), variant, max_solutions, max_nodes, threads)
    return as_columns("puzzle clues solutions level nodes guesses", rows)


def score(puzzles: Rows, answers: Rows, *, threads: int | None = None) -> Columns:
    """Return the columns `verdict`, `cells_right`, `blanks` and `solutions`.

    A verdict is `right`, `wrong`, `malformed` or `missing`. Any solution of a puzzle is right.
    """
    if not isinstance(answers, str | bytes) and getattr(answers, "ndim", 1) == 1:
        # Answers may be of any shape, or absent, so each goes by itself as text.
        answers = [as_text(answer) for answer in answers]
    rows = _native.score(flat(shaped(puzzles)), flat(shaped(answers)), threads)
    return as_columns("verdict cells_right blanks solutions", rows)


def as_text(answer: Any) -> str | None:
    if is_grid(answer) and getattr(answer, "ndim", 1) > 0 and not isinstance(answer, Mapping):
        return " ".join(str(as_text(item)) for item in answer)
    return text_of(answer)


def generate(
    n: int = 10,
    kind: str = "minimal",
    *,
    size: int = 9,
    constraints: str | Iterable[str] = "",
    pencilmarks: bool = False,
    level: str | None = None,
    without: Rows | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Columns:
    """Return the columns `puzzle` and `solution`, as `dokubench generate --solutions` would."""
    parts = constraints if isinstance(constraints, str) else ",".join(constraints)
    banned = None if without is None else flat(shaped(without))
    rows, warning = _native.generate(
        (n, kind, seed), (size, parts or None, pencilmarks), level, banned, threads
    )
    if warning:
        warnings.warn(warning, stacklevel=2)
    return as_columns("puzzle solution", rows)
