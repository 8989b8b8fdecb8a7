"""The functions that work in this process, on all cores."""

import warnings
from collections.abc import Callable, Iterable

from . import _native
from ._rows import Columns, Rows, as_answers, as_columns, flat, flat_array, shaped


def solve(
    puzzles: Rows,
    variant: str | None = None,
    *,
    rule: Callable[[list[int], int, int], object] | None = None,
    branch: Callable[[list[int], int, int], Iterable[int]] | None = None,
    max_solutions: int = 1,
    max_nodes: int = 0,
    threads: int | None = None,
) -> Columns:
    """Return the columns `solution`, `status`, `solutions`, `nodes` and `guesses`.

    `solution` has the form of the input. Where there is none, it is None, or in an array all zeros.
    The variant is `auto`, or with a rule or a branching `mrv+singles`. A node cap of 0 is none.

    `rule(candidates, side, box_rows)` gets a list with a set for each cell, in which bit d - 1
    stands for digit d. It may clear bits in that list, and returns True for a contradiction.

    `branch(candidates, side, box_rows)` takes the place of the variant's branching. It returns the
    alternatives in the order to try them, each as cell * side + digit - 1.
    """
    import numpy

    rows = shaped(puzzles)
    grids = None if isinstance(rows, list) else numpy.zeros(rows.shape, rows.dtype)
    columns = _native.solve(
        flat(rows),
        None if grids is None else flat_array(grids),
        variant or ("auto" if rule is None and branch is None else "mrv+singles"),
        (rule, branch),
        (max_solutions, max_nodes),
        threads,
    )
    if grids is not None:
        columns["solution"] = grids
    return columns


def rate(
    puzzles: Rows,
    variant: str | None = None,
    *,
    braids: bool = False,
    max_solutions: int = 2,
    max_nodes: int | None = None,
    threads: int | None = None,
) -> Columns:
    """Return the columns `puzzle`, `clues`, `solutions`, `level`, `nodes` and `guesses`.

    With `braids`, there are also `braid` and `trial_depth`.
    """
    rows = _native.rate(flat(shaped(puzzles)), variant, max_solutions, max_nodes, braids, threads)
    columns = as_columns("puzzle clues solutions level nodes guesses braid trial_depth", rows)
    if not braids:
        del columns["braid"], columns["trial_depth"]
    return columns


def score(
    puzzles: Rows, answers: Rows, *, box: str | None = None, threads: int | None = None
) -> Columns:
    """Return the columns `verdict`, `cells_right`, `blanks` and `solutions`.

    A verdict is `right`, `wrong`, `malformed` or `missing`. Any solution of a puzzle is right.
    An answer in text is the last grid in it. `box` is as `--box` is, such as "3x2".
    """
    rows = _native.score(flat(shaped(puzzles)), as_answers(answers), box, threads)
    return as_columns("verdict cells_right blanks solutions", rows)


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
    rows, doubts = _native.generate(
        (n, kind, seed), (size, parts or None, pencilmarks), level, banned, threads
    )
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return as_columns("puzzle solution", rows)
