"""The package's `solve` on arrays beside the program's on a file, and the speed and memory of `score`.

python3 benches/arrays.py DOKUBENCH puzzles2_17_clue

It needs the installed package, and GNU time.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import dokubench
import numpy

COUNT = 1_000_000
ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(binary: str, corpus: str, folder: Path) -> None:
    def program(out: str, *arguments: object) -> None:
        with (folder / out).open("w") as file:
            subprocess.run([binary, *map(str, arguments)], stdout=file, check=True)

    program("all", "convert", corpus, "--isomorphs", 21, "--to", "zeros")
    program("puzzles", "convert", folder / "all", "--take", COUNT, "--to", "zeros")
    digits = numpy.fromfile(folder / "puzzles", numpy.uint8).reshape(COUNT, 82)[:, :81] - ord("0")
    by_program = partial(program, "solved", "solve", folder / "puzzles")
    for dtype in ["uint8", "int64"]:
        by_package = partial(dokubench.solve, digits.astype(dtype))
        ratio = statistics.median(seconds(by_package) / seconds(by_program) for _ in range(ROUNDS))
        print(f"solve on {dtype}, package ÷ program: {ratio:.2f}")

    puzzles, solutions = ((folder / name).read_text().split() for name in ["puzzles", "solved"])
    # A third of the answers belong to the puzzle before.
    rows = [f"{puzzle},{solutions[at - (at % 3 == 0)]}\n" for at, puzzle in enumerate(puzzles)]
    for copies in [1, 5]:
        (folder / "answers.csv").write_text("puzzle,answer\n" + "".join(rows) * copies)
        command = [binary, "score", str(folder / "answers.csv"), "--answer", "answer", "-j", "1"]
        timed = ["time", "--format=%e %M", *command]
        runs = [
            subprocess.run(timed, capture_output=True, check=True).stderr.split() for _ in range(3)
        ]
        wall, memory = (statistics.median(float(run[at]) for run in runs) for at in [-2, -1])
        print(
            f"score on {copies} million rows: {copies * COUNT / wall:,.0f} a second, in {memory / 1000:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
