"""Runs. They are made by the program, in a process of its own, so that nothing here disturbs its timing."""

import csv
import html
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import _native
from ._rows import Columns, Rows, flat, shaped

TEXT_COLUMNS = {
    "dataset",
    "variant",
    "spec",
    "timing",
    "change",
    "from",
    "to",
    "rule",
    "metric",
    "method",
}


@dataclass(frozen=True, repr=False)
class Run:
    """The tables of a run, as dicts of columns, and its report. In a notebook, it shows the report."""

    summary: Columns
    payoff: Columns
    leaderboard: Columns
    ablation: Columns
    html: str
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles from those of the notebook.
        return f'<iframe srcdoc="{html.escape(self.html)}" style="width:100%;height:720px;border:0"></iframe>'


def run(
    puzzles: Rows | str | os.PathLike[str],
    variants: Iterable[str] = (),
    *,
    out: str | os.PathLike[str] | None = None,
    **flags: object,
) -> Run:
    """Measure variants on some puzzles, or on the dataset that a string or a path names.

    Other keywords are flags of `dokubench run`: `max_nodes=0` is `--max-nodes 0`. The run folder is
    kept only if `out` names one.
    """
    return measure("run", puzzles, out, {"variant": listed(variants), **flags})


def ablate(
    puzzles: Rows | str | os.PathLike[str],
    rules: Iterable[str] = (),
    *,
    out: str | os.PathLike[str] | None = None,
    **flags: object,
) -> Run:
    """Run every subset of some rules, and credit each. The rest is as for `run`."""
    return measure("ablate", puzzles, out, {"rules": listed(rules), **flags})


def load(path: str | os.PathLike[str]) -> Run:
    """Read a run folder, or its `run.json`. Nothing is written there."""
    with tempfile.TemporaryDirectory() as folder:
        return from_program(["report", f"--out={folder}", "--", os.fspath(path)], Path(folder))


def listed(words: Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def measure(
    command: str,
    puzzles: Rows | str | os.PathLike[str],
    out: str | os.PathLike[str] | None,
    flags: dict[str, object],
) -> Run:
    words = []
    for name, value in flags.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                words.append(f"--{name.replace('_', '-')}{'' if each is True else f'={each}'}")
    with tempfile.TemporaryDirectory() as scratch:
        if not isinstance(puzzles, str | os.PathLike):
            lines = _native.plain_forms(flat(shaped(puzzles)))
            puzzles = Path(scratch, "puzzles")
            puzzles.write_text("".join(f"{line}\n" for line in lines))
        folder = Path(scratch, "run") if out is None else Path(out)
        return from_program([command, f"--out={folder}", *words, "--", os.fspath(puzzles)], folder)


def from_program(arguments: list[str], folder: Path) -> Run:
    # -P keeps a file or folder named dokubench in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "dokubench", *arguments]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode == 130:
        raise KeyboardInterrupt
    if done.returncode not in (0, 1):
        raise ValueError(done.stderr.strip().removeprefix("error: "))
    for line in done.stderr.splitlines():
        if line.startswith(("warning: ", "error: ")):
            warnings.warn(line.partition(": ")[2], stacklevel=4)
    summary, payoff, leaderboard, ablation = (
        table(folder / f"{name}.csv") for name in ["summary", "payoff", "leaderboard", "ablation"]
    )
    return Run(
        summary,
        payoff,
        leaderboard,
        ablation,
        (folder / "report.html").read_text("utf-8"),
        done.stdout,
    )


def table(path: Path) -> Columns:
    if not path.exists():
        return {}
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return {name: [value_of(name, row[at]) for row in rows] for at, name in enumerate(names)}


def value_of(column: str, cell: str) -> str | float | None:
    if not cell:
        return None
    if column in TEXT_COLUMNS:
        # The quote only keeps a spreadsheet from reading a formula.
        return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
    if cell in ("true", "false"):
        return cell == "true"
    return int(cell) if cell.isdigit() else float(cell)
