"""Runs, and their tables."""

import contextlib
import csv
import html
import io
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._rows import Columns, Rows, each, flat, shaped

Location: TypeAlias = str | os.PathLike[str]
Datasets: TypeAlias = Rows | Location | Mapping[str, Rows | Location]

# These hold the user's own words, or puzzles, and either may look like a number.
TEXT_COLUMNS = {"dataset", "variant", "spec", "from", "to", "rule", "puzzle", "by", "group"}


@dataclass(frozen=True, repr=False)
class Run:
    """A run's tables, as dicts of columns, and its report. In a notebook, it shows the report.

    Each table is the CSV file of that name in a run folder. One that the run does not have is empty.
    """

    summary: Columns
    payoff: Columns
    leaderboard: Columns
    ablation: Columns
    histograms: Columns
    worst: Columns
    rules: Columns
    breakdown: Columns
    puzzles: Columns
    rejected: Columns
    html: str
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles from those of the notebook. Without a base of its own,
        # the report's links would lead to the notebook's address.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe srcdoc="{html.escape(page)}" style="width:100%;height:720px;border:0"></iframe>'


def run(
    puzzles: Datasets,
    variants: Iterable[str] = (),
    *,
    out: Location | None = None,
    **flags: object,
) -> Run:
    """Measure variants on some puzzles, on a dataset or a list of datasets, or on a dict of them.

    A dataset is a path or a `builtin:` name. The keys of a dict name its datasets. Other keywords
    are flags of `dokubench run`: `max_nodes=0` is `--max-nodes 0`. The run folder is kept only if
    `out` names one. `by` is as `--by` is, or else a column with a value for each puzzle.
    """
    return measure("run", puzzles, out, {"variant": listed(variants), **flags})


def ablate(
    puzzles: Datasets,
    rules: Iterable[str] = (),
    *,
    out: Location | None = None,
    **flags: object,
) -> Run:
    """Run every subset of some rules, and credit each. The rest is as for `run`."""
    return measure("ablate", puzzles, out, {"rules": listed(rules), **flags})


def load(path: Location) -> Run:
    """Read a run folder, or its `run.json`. Nothing is written there."""
    folder = Path(path) if Path(path).is_dir() else Path(path).parent
    return as_run(*_native.load(os.fspath(path)), folder, stacklevel=3)


def listed(words: Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def measure(command: str, puzzles: Datasets, out: Location | None, flags: dict[str, object]) -> Run:
    by: Any = flags.get("by")
    groups = None if by is None or isinstance(by, str) else each(by)
    if groups is not None:
        # Whatever the column is called, it holds no constraint.
        flags["ignore"] = name = column_name(by)
        flags["by"] = f"column:{name}" if name in ("clues", "level") else name
    words = []
    for name, value in flags.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is not None and one is not False:
                words.append(f"--{name.replace('_', '-')}{'' if one is True else f'={one}'}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "run") if out is None else Path(out)
        if groups is None:
            datasets = dataset_arguments(puzzles, scratch)
        else:
            datasets = [with_groups(puzzles, column_name(by), groups, scratch)]
        reports = _native.run(["dokubench", command, f"--out={folder}", *words, "--", *datasets])
        return as_run(*reports, folder, stacklevel=4)


def dataset_arguments(puzzles: Datasets, scratch: str) -> list[str]:
    if isinstance(puzzles, Mapping):
        return [f"{name}={located(one, scratch)}" for name, one in puzzles.items()]
    if isinstance(puzzles, list | tuple) and any(is_dataset(item) for item in puzzles[:100]):
        return [os.fspath(item) for item in puzzles]
    return [located(puzzles, scratch)]


def is_dataset(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    return "builtin:" in item or os.path.exists(item) or os.path.exists(item.partition("=")[2])


def located(puzzles: Rows | Location, scratch: str) -> str:
    """Puzzles that are in memory get a file of their own."""
    if isinstance(puzzles, str | os.PathLike):
        return os.fspath(puzzles)
    file = Path(tempfile.mkdtemp(dir=scratch), "puzzles")
    file.write_text("".join(f"{line}\n" for line in _native.plain_forms(flat(shaped(puzzles)))))
    return str(file)


def column_name(column: object) -> str:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) and name.isidentifier() and name != "puzzle" else "group"


def with_groups(puzzles: Datasets, name: str, groups: list[Any], scratch: str) -> str:
    """A file with a row for each puzzle and its group."""
    if isinstance(puzzles, str | os.PathLike | Mapping):
        raise TypeError("a column for `by` goes with one column of puzzles, and not with datasets")
    lines = _native.plain_forms(flat(shaped(puzzles)))
    if len(lines) != len(groups):
        raise ValueError(f"there are {len(lines)} puzzles, and `by` has {len(groups)} values")
    file = Path(scratch, "puzzles")
    with file.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("puzzle", name), *zip(lines, groups, strict=True)])
    return str(file)


def as_run(
    files: dict[str, bytes], text: str, doubts: list[str], folder: Path, stacklevel: int
) -> Run:
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=stacklevel)
    # These two grow with the puzzles, so only the folder has them.
    for file in (folder / "puzzles.csv", folder / "rejected.csv"):
        files[file.name] = file.read_bytes() if file.exists() else b""
    names = [name for name in Run.__dataclass_fields__ if name not in ("html", "text")]
    tables = {name: table(files.get(f"{name}.csv", b"")) for name in names}
    return Run(**tables, html=files["report.html"].decode(), text=text)


def table(data: bytes) -> Columns:
    names, *rows = list(csv.reader(io.StringIO(data.decode(), newline=""))) or [[]]
    return {name: typed(name, [row[at] for row in rows]) for at, name in enumerate(names)}


def typed(name: str, cells: list[str]) -> list[Any]:
    """A column has one type, which is the narrowest that all of its cells have."""
    readers: list[Callable[[str], object]] = [
        int,
        float,
        {"true": True, "false": False}.__getitem__,
    ]
    for read in [] if name in TEXT_COLUMNS else readers:
        with contextlib.suppress(ValueError, KeyError):
            return [read(cell) if cell else None for cell in cells]
    # The quote only keeps a spreadsheet from reading a formula.
    return [re.sub(r"^'(?=\s*[-=+@])", "", cell) or None for cell in cells]
