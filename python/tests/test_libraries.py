"""Puzzles and answers as NumPy, pandas, Polars, Arrow and torch hold them."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dokubench
import numpy
import pandas
import polars
import pyarrow  # type: ignore[import-untyped]
import pytest
import torch

# With as many puzzles as cells, a table that was read by columns would have the right shape.
MADE = dokubench.generate(81, seed=2)
PUZZLES, SOLUTIONS = (
    numpy.array([[int(cell) for cell in line.replace(".", "0")] for line in MADE[name]])
    for name in ("puzzle", "solution")
)
NAMES = [f"c{cell}" for cell in range(81)]


def with_nulls(grids: Any) -> list[list[int | None]]:
    return [[cell or None for cell in grid] for grid in grids.tolist()]


def from_parquet(grids: Any) -> Any:
    file = io.BytesIO()
    pandas.DataFrame({"grid": grids.reshape(-1, 9, 9).tolist()}).to_parquet(file)
    return pandas.read_parquet(file)["grid"]


HOLDERS: dict[str, Callable[[Any], Any]] = {
    "tensor": torch.tensor,
    "tensor with a gradient": lambda grids: torch.tensor(grids * 1.0, requires_grad=True),
    "list of tensors": lambda grids: list(torch.tensor(grids).reshape(-1, 9, 9)),
    "lists of scalar tensors": lambda grids: [list(grid) for grid in torch.tensor(grids)],
    "Polars table": lambda grids: polars.DataFrame(grids, schema=NAMES, orient="row"),
    "Polars table with nulls": lambda grids: polars.DataFrame(with_nulls(grids), orient="row"),
    "Polars lists": lambda grids: polars.Series(grids.reshape(-1, 9, 9).tolist()),
    "Polars arrays": polars.Series,
    "Arrow table": lambda grids: pyarrow.table(list(grids.T), names=NAMES),
    "Arrow batch": lambda grids: pyarrow.record_batch(list(grids.T), names=NAMES),
    "Arrow lists": lambda grids: pyarrow.chunked_array([with_nulls(grids)]),
    "lists from Parquet": from_parquet,
    "masked array": lambda grids: numpy.ma.array(numpy.where(grids, grids, 7), mask=grids == 0),
    "pandas table with NA": lambda grids: pandas.DataFrame(with_nulls(grids), dtype="Int8"),
    "pandas table of Arrow": lambda grids: pandas.DataFrame(grids, dtype="int64[pyarrow]"),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_grids_of_any_library_are_read_by_rows(holder: str) -> None:
    hold = HOLDERS[holder]
    solved = dokubench.solve(hold(PUZZLES))["solution"]
    assert numpy.array_equal(solved.reshape(-1, 81), SOLUTIONS)
    answers = numpy.concatenate([PUZZLES[:1], SOLUTIONS[1:]])
    assert dokubench.score(MADE["puzzle"], hold(answers))["verdict"] == ["wrong"] + ["right"] * 80


@pytest.mark.parametrize("column", [pandas.Series, polars.Series, pyarrow.array])
def test_a_column_of_replies_may_have_gaps(column: Callable[[list[str | None]], Any]) -> None:
    replies = [f"I think it is <answer>{MADE['solution'][0]}</answer>", None]
    scored = dokubench.score(column(MADE["puzzle"][:2]), column(replies))
    assert scored["verdict"] == ["right", "missing"]


@pytest.mark.parametrize("size", [4, 6, 9])
def test_digits_that_pandas_read_as_integers_get_their_zeros_back(size: int) -> None:
    made = dokubench.generate(8, size=size, level="..")
    text = pandas.DataFrame(made).to_csv(index=False).replace(".", "0")
    frame = pandas.read_csv(io.StringIO(text))
    assert not all(isinstance(puzzle, str) for puzzle in frame["puzzle"])
    assert dokubench.solve(frame["puzzle"])["solution"] == made["solution"]
    assert set(dokubench.score(frame["puzzle"], frame["solution"])["verdict"]) == {"right"}


def test_what_would_mislead_is_refused() -> None:
    with pytest.raises(ValueError, match="run from 0"):
        dokubench.solve(numpy.ma.array(PUZZLES - 1, mask=PUZZLES == 0))
    with pytest.raises(ValueError, match="run from 0"):
        dokubench.solve(PUZZLES - 1)
    with pytest.raises(ValueError, match="row 0: the answer was saved as a number"):
        dokubench.score(MADE["puzzle"][:1], [float(MADE["solution"][0])])
    for table in (pandas.DataFrame, polars.DataFrame, pyarrow.table):
        with pytest.raises(TypeError, match="one column"):
            dokubench.solve(table(MADE))
    with pytest.raises(ValueError, match="none can be an isomorph"):
        dokubench.generate(1, size=4, without=PUZZLES)


def test_answers_for_other_boxes_are_not_called_wrong() -> None:
    made = dokubench.generate(5, size=6)
    puzzles, answers = (
        numpy.array([list(line.replace(".", "0")) for line in made[name]], dtype=int)
        .reshape(-1, 6, 6)
        .transpose(0, 2, 1)
        for name in ("puzzle", "solution")
    )
    with pytest.raises(ValueError, match="box='3x2'"):
        dokubench.score(puzzles, answers)
    assert set(dokubench.score(puzzles, answers, box="3x2")["verdict"]) == {"right"}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_run_is_split_by_a_column_of_values(tmp_path: Path) -> None:
    source = polars.Series("source", ["007", 'a, "b"', "=1"] * 27)
    run = dokubench.run(PUZZLES, ["band"], by=source, out=tmp_path / "run")
    groups = zip(run.breakdown["group"], run.breakdown["puzzles"], strict=True)
    assert dict(groups) == {"007": 27, 'a, "b"': 27, "=1": 27}
    assert set(run.breakdown["by"]) == {"source"}
    with pytest.raises(ValueError, match="`by` has 2 values"):
        dokubench.run(PUZZLES, ["band"], by=[1, 2])
