"""What each countermeasure against noise and bias is worth.

    python3 benches/countermeasures.py ROUNDS WITHOUT...

Each WITHOUT is a row: a value for DOKUBENCH_WITHOUT, such as `passes` or `copies,scrambling`, or
`nothing`. The rows take turns in every round. `docs/method.md` explains the columns.

It builds its own dokubench, since only one with the feature `countermeasures` reads that variable.
"""

import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

from common import PROJECT, Dokubench, Run, load, variants

MODEL = ["mrv+hidden", "mrv+singles", "mrv+singles+locked"]


@dataclass
class Samples:
    gains: dict[tuple[bool, str, str, str], list[float]] = field(
        default_factory=lambda: defaultdict(list)
    )
    biases: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    covered: list[bool] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)

    def add_gains(self, run: Run, is_busy: bool) -> None:
        self.costs.append(run.cpu / run.solving())
        for row in run.payoff:
            if row["from"] != "twin":
                key = (is_busy, row["dataset"], row["from"], row["to"])
                self.gains[key].append(float(row["time_factor"]))

    def add_biases(self, run: Run) -> None:
        """The run has a short dataset, and then many isomorphs of it, which take the same work."""
        half = len(run.summary) // 2
        for short, long in zip(run.summary[:half], run.summary[half:], strict=True):
            times = [int(row["time_total_ns"]) / int(row["puzzles"]) for row in (short, long)]
            self.biases[short["variant"]].append(times[0] / times[1] - 1)

    def error(self, solvers: list[str]) -> float:
        """The 95th percentile of how far a gain on a busy machine is from its idle median."""
        errors = [
            abs(gain / median(self.gains[False, dataset, start, end]) - 1)
            for (is_busy, dataset, start, end), gains in self.gains.items()
            for gain in gains
            if is_busy and start in solvers
        ]
        return quantiles(errors, n=20)[-1]


def build() -> Path:
    """It has a folder of its own, so that it never replaces the usual program."""
    target = PROJECT / "target/countermeasures"
    command = ["cargo", "build", "--release", "-p", "dokubench", "--target-dir", str(target)]
    subprocess.run([*command, "--features", "harness/countermeasures"], cwd=PROJECT, check=True)
    return target / "release/dokubench"


def main(rounds: str, *rows: str) -> None:
    samples = {row: Samples() for row in rows}
    with tempfile.TemporaryDirectory() as folder:
        dokubench = Dokubench(build(), Path(folder))

        def short_and_long(dataset: str, take: int, copies: int) -> list[Path]:
            short = dokubench.write(f"{take}", "convert", dataset, "--take", str(take))
            return [
                short,
                dokubench.write(f"{take}+", "convert", short, "--isomorphs", str(copies)),
            ]

        few, more = (
            short_and_long("builtin:easy", 16, 100),
            short_and_long("builtin:easy", 1000, 25),
        )
        for seed in range(int(rounds)):
            for row, found in samples.items():

                def run(*words: str | Path, seed: int = seed, row: str = row) -> Run:
                    without = {"DOKUBENCH_WITHOUT": row}
                    return dokubench.run(*words, "--seed", str(seed), environment=without)

                for is_busy in False, True:
                    with load(is_busy):
                        solvers = variants(*MODEL, "lanes", "band")
                        found.add_gains(run("builtin:hard", "builtin:minimal", *solvers), is_busy)
                found.add_biases(run(*few, *variants("band", "mrv+singles", "dlx"), "-j", "1"))
                twins = run(*more, *variants("twin=lanes", "lanes"), "-j", "1")
                found.add_biases(twins)
                found.covered += [
                    float(each["time_low"]) <= 1 <= float(each["time_high"])
                    for each in twins.payoff
                ]

    print(
        "| Without | Model | `lanes` | `band` | `mrv+singles` | `dlx` | `lanes` | Covers | Cost |"
    )
    for row, found in samples.items():
        errors = [f"{found.error(solvers):.1%}" for solvers in (MODEL, ["lanes"])]
        names = ("band", "mrv+singles", "dlx", "lanes")
        biases = [f"{median(found.biases[name]):+.0%}" for name in names]
        covers = f"{sum(found.covered)}/{len(found.covered)}"
        print("|", " | ".join([row, *errors, *biases, covers, f"{median(found.costs):.1f}×"]), "|")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
