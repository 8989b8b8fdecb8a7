"""`run` against a stopwatch, and `duel`, on solvers with the habits of real ones.

    python3 benches/habits.py DOKUBENCH ZOO.c run|duel idle|busy [ROUNDS [PART_OF_A_ROW]]

The stopwatch is the solver's own program, run alone on an idle machine just before each run. A figure
is the median over the rounds of our time ÷ the stopwatch's. It exits 1 if one is over 10% off (20% for
the random solver), or if a duel's verdict is wrong.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import PROJECT, Dokubench, load

HABITS = ["PLAIN", "EXTRA=15", "PAUSE=97", "PAUSE=450", "MEMO", "RANDOM", "TAIL=441", "GUESSY"]
HABITS += ["AUDIT", "START=300", "HOG=200"]
# START and HOG fail on the rows for start-up and memory.
NO_SLOWER = ["PLAIN", "Java"]
SIZES = [700, 10_000]


@dataclass
class Solver:
    """`specs` is by form, and `plain` names the solver that lacks the habit."""

    stopwatch: list[str]
    specs: dict[str, str]
    plain: str

    def seconds(self, puzzles: Path) -> float:
        with puzzles.open() as file:
            done = subprocess.run(self.stopwatch, stdin=file, capture_output=True, check=True)
        return float(done.stderr)


def of_zoo(zoo: str, habit: str, folder: Path) -> Solver:
    stem = folder / habit.replace("=", "")
    as_worker = str(PROJECT / "benches/as_worker.c")
    for form, flags in ("lib", ["-shared"]), ("cmd", ["-DPROGRAM"]), ("worker", [as_worker]):
        # With functions aligned, the three builds have the same speed.
        same_code = ["-O2", "-fPIC", "-falign-functions=64", f"-D{habit}"]
        subprocess.run(["cc", *same_code, *flags, zoo, "-o", f"{stem}.{form}"], check=True)
    specs = {form: f"{form}:{stem}.{form}" for form in ("cmd", "worker")}
    return Solver([f"{stem}.cmd"], {"lib": f"lib:{stem}.lib#solve"} | specs, "PLAIN")


def in_java(extra_percent: int, folder: Path) -> Solver:
    sources = [PROJECT / "examples/Worker.java", PROJECT / "benches/Habit.java"]
    subprocess.run(["javac", "-d", folder, *sources], check=True)
    java = f"java -cp {folder} Habit {extra_percent}"
    specs = {form: f"{form}:{java} {form}" for form in ("cmd", "worker")}
    return Solver([*java.split(), "cmd"], specs, "Java")


def check_run(
    dokubench: Dokubench, name: str, solver: Solver, puzzles: Path, is_busy: bool, rounds: int
) -> bool:
    is_right = True
    for form, spec in solver.specs.items():
        ratios = []
        for _ in range(rounds):
            seconds = solver.seconds(puzzles)
            with load(is_busy):
                run = dokubench.run(puzzles, "-v", spec, "--max-solutions", "1")
            ratios.append(run.solving() / seconds)
        ratio = statistics.median(ratios)
        is_right &= abs(ratio - 1) <= (0.2 if name == "RANDOM" else 0.1)
        print(f"  {form} {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f})", end="")
    return is_right


def check_duel(
    dokubench: Dokubench, old: Solver, new: Solver, puzzles: Path, exit_code: int, rounds: int
) -> bool:
    is_right = True
    for form in new.specs:
        command: list[str | Path] = [dokubench.binary, "duel", old.specs[form], new.specs[form]]
        start = time.monotonic()
        runs = [subprocess.run([*command, puzzles], capture_output=True) for _ in range(rounds)]
        right = sum(run.returncode == exit_code for run in runs)
        is_right &= right == rounds
        print(f"  {form} {right}/{rounds} in {(time.monotonic() - start) / rounds:.1f} s", end="")
    return is_right


def main(binary: str, zoo: str, job: str, machine: str, rounds: str = "3", wanted: str = "") -> int:
    misses, is_busy = 0, machine == "busy"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        dokubench = Dokubench(Path(binary).resolve(), folder)
        solvers = {habit: of_zoo(zoo, habit, folder) for habit in HABITS}
        solvers |= {"Java": in_java(0, folder), "Java EXTRA=20": in_java(20, folder)}
        rows = [(name, solvers[each.plain], each) for name, each in solvers.items()]
        if job == "duel":
            rows.append(("both PAUSE=97", solvers["PAUSE=97"], solvers["PAUSE=97"]))
        for size in SIZES:
            puzzles = dokubench.write("puzzles", "generate", "--kind", "easy", "-n", str(size))
            for name, old, new in (row for row in rows if wanted in f"{size} {row[0]}"):
                print(f"{size:6} {name:14}", end="")
                if job == "run":
                    is_right = check_run(dokubench, name, new, puzzles, is_busy, int(rounds))
                else:
                    exit_code = int(name not in NO_SLOWER and old is not new)
                    with load(is_busy):
                        is_right = check_duel(dokubench, old, new, puzzles, exit_code, int(rounds))
                misses += not is_right
                print("" if is_right else "  MISSED", flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (5, 6, 7) else __doc__)
