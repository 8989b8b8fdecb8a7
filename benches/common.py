"""What the benchmarks in Python share: running dokubench, and making the machine busy."""

import csv
import os
import resource
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
Row = dict[str, str]


@dataclass
class Run:
    """`cpu` is in seconds, and includes the processes of outside solvers."""

    cpu: float
    summary: list[Row]
    payoff: list[Row]

    def solving(self) -> float:
        return sum(int(row["time_total_ns"]) for row in self.summary) / 1e9


@dataclass
class Dokubench:
    binary: Path
    folder: Path

    def write(self, name: str, *words: str | Path) -> Path:
        """Keeps what a command prints in a file."""
        path = self.folder / name
        with path.open("wb") as file:
            subprocess.run([self.binary, *words], stdout=file, check=True)
        return path

    def run(self, *words: str | Path, environment: dict[str, str] | None = None) -> Run:
        out, before = self.folder / "run", cpu_of_children()
        command: list[str | Path] = [self.binary, "run", *words, "-o", out, "--force"]
        done = subprocess.run(command, capture_output=True, env=os.environ | (environment or {}))
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode())
        return Run(cpu_of_children() - before, rows(out / "summary.csv"), rows(out / "payoff.csv"))

    def library(self) -> str:
        """Builds the example in C, and gives its spec."""
        path, source = self.folder / "example.so", PROJECT / "examples/library.c"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", path, source], check=True)
        return f"lib,flags=1:{path}#solve"


def variants(*specs: str) -> list[str]:
    return [word for spec in specs for word in ("-v", spec)]


def rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def load(is_busy: bool) -> Iterator[None]:
    """A busy machine has twice as many spinning processes as cores."""
    count = 2 * (os.cpu_count() or 1) if is_busy else 0
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
