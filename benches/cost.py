"""A run's CPU time, against its budget.

    python3 benches/cost.py DOKUBENCH FOLDER_OF_CORPORA idle|busy [PART_OF_A_NAME]

The budget is 1 s plus 5 times the solving time that the run reports, plus 20 µs a puzzle for each
outside solver. Their start-ups are allowed too, but are not added here. It exits 1 if a job is over.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import Dokubench, load, variants

Job = tuple[str, list[str | Path]]
KINDS = {
    "4x4": ["--size", "4"],
    "6x6": ["--size", "6"],
    "9x9": [],
    "pencilmarks": ["--pencilmarks", "--kind", "easy"],
    "16x16": ["--size", "16", "--kind", "easy"],
    "25x25": ["--size", "25", "--kind", "easy"],
}


def awkward_jobs(dokubench: Dokubench, corpora: Path) -> Iterator[Job]:
    hardest, one_thread = corpora / "puzzles6_forum_hardest_1106", ["-j", "1"]
    yield "hardest 1106", [hardest, *variants("lanes", "band"), *one_thread]
    yield "3,000 isomorphs of those", [hardest, "--isomorphs", "8", "-v", "lanes", *one_thread]

    marks = dokubench.write("marks", "convert", corpora / "any/pencilmark-86-clue.xz")
    hard = dokubench.write("hard", "convert", corpora / "any/pencilmark-bt-20k", "--take", "15")
    lines, mixed = marks.read_text().splitlines(keepends=True), dokubench.folder / "mixed"
    mixed.write_text("".join(lines[:600]) + hard.read_text())
    yield "quick pencilmarks, then hard ones", [mixed, "-v", "auto"]

    library = dokubench.library()
    yield "eight libraries", ["builtin:minimal", *variants(*(f"{n}={library}" for n in range(8)))]
    build = f"cp {dokubench.folder}/example.so {{out}} # {{switches}}"
    switches = [word for name in "abcd" for word in ("--switch", f"{name}={name}")]
    own = ["--build", build, "--solver", "lib,flags=1:{out}#solve", *switches]
    yield "sixteen builds", ["builtin:easy", "--take", "300", *own]
    many = variants(*(f"{n}=mrv+singles" for n in range(500)))
    yield "500 variants", ["builtin:minimal", "--take", "100", *many]

    files = dokubench.folder / "files"
    files.mkdir()
    for n in range(20):
        (files / str(n)).write_text("".join(lines[100 * n :][:100]))
    yield "twenty files of pencilmarks", [files, "-v", "auto"]
    standard = sorted(corpora.glob("puzzles*"))
    yield "the standard corpora", [*standard, "--suite", "engines", "--sample", "3000"]


def jobs_of_every_size(dokubench: Dokubench) -> Iterator[Job]:
    binary = dokubench.binary
    solvers = {
        "auto": "auto",
        "model": "degree+singles+locked",
        "worker": f"worker:{binary} worker auto",
        "cmd": f"cmd:{binary} solve -j 1",
        "batch": f"cmd,batch:{binary} solve -j 1",
    }
    for kind, flags in KINDS.items():
        ten = dokubench.write("ten", "generate", *flags)
        for count in (10, 300, 3000, 70_000):
            puzzles = dokubench.write("puzzles", "convert", ten, "--isomorphs", str(count // 10))
            classic_only = {"lib": dokubench.library()} if kind == "9x9" else {}
            for name, spec in (solvers | classic_only).items():
                yield f"{count} {kind}, {name}", [puzzles, "-v", spec]


def main(binary: str, corpora: str, machine: str, wanted: str = "") -> int:
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        dokubench = Dokubench(Path(binary).resolve(), Path(folder))
        print(f"{'job':36}{'solving':>9}{'CPU':>9}{'budget':>9}{'used':>6}")
        for jobs in awkward_jobs(dokubench, Path(corpora)), jobs_of_every_size(dokubench):
            for name, words in (job for job in jobs if wanted in job[0]):
                with load(machine == "busy"):
                    run = dokubench.run(*words)
                outside = sum(int(row["puzzles"]) for row in run.summary if ":" in row["spec"])
                budget = 1 + 5 * run.solving() + 20e-6 * outside
                worst = max(worst, run.cpu / budget)
                figures = f"{run.solving():9.3f}{run.cpu:9.2f}{budget:9.2f}{run.cpu / budget:6.0%}"
                print(f"{name:36}{figures}", flush=True)
    print(f"The costliest job used {worst:.0%} of its budget.")
    return int(worst > 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (4, 5) else __doc__)
