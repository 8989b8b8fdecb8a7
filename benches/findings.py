"""Prints the tables of docs/findings.md, each after the commands that made it.

    python3 benches/findings.py DOKUBENCH FOLDER_OF_CORPORA [TABLE]...

Every puzzle is replaced by random isomorphs. It takes about ten minutes on an idle machine.
"""

import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import Dokubench, Row, variants

# A column: its head, and its corpus with any flags.
Columns = dict[str, str]
# A row: its head, and the two variants that it compares.
Steps = dict[str, tuple[str, str]]

BASE = "degree+singles+locked"
SUMS = "degree+singles+bounds+combinations+required+innies"
BASIC: Steps = {
    "`hidden`, to `degree+naked`": ("degree+naked", "degree+singles"),
    "`naked`, to `degree+hidden`": ("degree+hidden", "degree+singles"),
    "`locked`, to `degree+singles`": ("degree+singles", BASE),
}


def added(base: str, rules: str, note: str = "") -> Steps:
    return {f"`{rule}`{note}": (base, f"{base}+{rule}") for rule in rules.split()}


SUBSETS = "naked-pair naked-triple naked-quad hidden-pair hidden-triple hidden-quad"
PATTERNS = "x-wing swordfish jellyfish xy-wing"
FAR = "chains alldiff probe braid-2 braid-3 trial"


def figure(value: float) -> str:
    decimals = 0 if value >= 99.95 else 1 if value >= 9.995 else 2 if value >= 0.095 else 3
    if value < 0.001:
        return "<0.001"
    return f"{float(f'{value:.3g}'):,.{decimals}f}"


def gain(row: Row) -> str:
    is_floor, is_ceiling = (
        row[f"capped_{side}"] != "0" or row[f"timed_out_{side}"] != "0" for side in ["from", "to"]
    )
    if is_floor and is_ceiling:
        return "capped"
    mark = "≥" if is_floor else "≤" if is_ceiling else ""
    nodes, time = (mark + figure(float(row[name])) for name in ["nodes_factor", "time_factor"])
    pays = not is_ceiling and float(row["time_low"] or 0) > 1.03
    return f"{nodes} / **{time}**" if pays else f"{nodes} / {time}"


class Findings:
    def __init__(self, dokubench: Dokubench, corpora: Path) -> None:
        self.dokubench, self.corpora = dokubench, corpora

    def run(self, column: str, *flags: str) -> tuple[list[Row], list[Row]]:
        corpus, *more = column.split()
        print("dokubench run", shlex.join([corpus, *more, "-j", "1", *flags]), file=sys.stderr)
        run = self.dokubench.run(self.corpora / corpus, *more, "-j", "1", *flags)
        return run.summary, run.payoff

    def gains(self, columns: Columns, steps: Steps) -> None:
        def cells(column: str) -> dict[str, str]:
            specs = list(dict.fromkeys(spec for step in steps.values() for spec in step))
            labels = {spec: f"v{at}" for at, spec in enumerate(specs)}
            _, payoff = self.run(column, *variants(*(f"{labels[s]}={s}" for s in specs)))
            rows = {(row["from"], row["to"]): row for row in payoff}
            return {head: gain(rows[labels[a], labels[b]]) for head, (a, b) in steps.items()}

        table("Rule", {head: cells(column) for head, column in columns.items()})

    def summaries(self, columns: Columns, flags: str, cell: Callable[[Row], str]) -> None:
        def cells(column: str) -> dict[str, str]:
            summary, _ = self.run(column, *flags.split())
            return {f"`{row['variant']}`": cell(row) for row in summary}

        table("Variant", {head: cells(column) for head, column in columns.items()})

    def nine(self) -> None:
        columns = {
            "17-clue": "puzzles2_17_clue --sample 2000 --isomorphs 1 --max-nodes 0",
            "top1465": "puzzles3_magictour_top1465 --sample 500 --isomorphs 2 --max-nodes 0",
            "hardest 11+": "puzzles5_forum_hardest_1905_11+ --sample 200 --isomorphs 1",
            "serg": "puzzles7_serg_benchmark --sample 300 --isomorphs 1",
            "86-clue pencilmarks": "any/pencilmark-86-clue.xz --sample 100 --isomorphs 1",
        }
        rules = f"{SUBSETS} {PATTERNS} templates {FAR} double-trial"
        self.gains(columns, BASIC | added(BASE, rules))

    def sixteen(self) -> None:
        columns = {
            "course": "any/16x16-course --sample 100 --isomorphs 1 --max-nodes 300000",
            "top44": "any/16x16-top44 --isomorphs 1 --max-nodes 0",
        }
        locked = {head: step for head, step in BASIC.items() if "locked" in head}
        self.gains(columns, locked | added(BASE, f"{SUBSETS} {PATTERNS} {FAR}"))

    def lost(self) -> None:
        columns = {
            "16×16 top44": "any/16x16-top44 --isomorphs 1 --max-nodes 0",
            "16×16 low-clue": "any/16x16-forum-low-clue --sample 60 --isomorphs 1 --max-nodes 0",
            "25×25": "any/25x25-lloyd-amos-45 --sample 40 --isomorphs 1 --on-timeout capped",
        }
        base = f"{BASE}+alldiff"
        learn: Steps = {"`learn`, in place of it all": (base, "learn")}
        self.gains(columns, added(base, "chains probe trial") | learn)

    def regions(self) -> None:
        columns = {
            "jigsaws": "more/jigsaw --isomorphs 4",
            "diagonals": "more/diagonal --isomorphs 4",
        }
        rules = "common-peers leftovers hidden-pair hidden-quad jellyfish templates"
        self.gains(columns, BASIC | added(BASE, f"{rules} {FAR}"))

    def killers(self) -> None:
        columns = {"everyday killers": "more/killer-krazydad --sample 300 --isomorphs 1"}
        base = "degree+singles+bounds"
        steps = added(base, "combinations", f", to `{base}`")
        steps |= added(f"{base}+combinations", "innies", ", after that")
        steps |= added(f"{base}+combinations+innies", "required", ", after that")
        self.gains(columns, steps | added(SUMS, "permutations locked", ", after all three"))
        ladder = [*dict.fromkeys(spec for step in steps.values() for spec in step)]
        flags = " ".join(variants(*ladder, f"{SUMS}+permutations"))
        hard = {"Hard killers that are capped": "more/killer-tarek --isomorphs 1"}
        self.summaries(hard, flags, lambda row: f"{row['capped']} of {row['puzzles']}")

    def logic(self) -> None:
        columns = {
            "Berthier's sample": "rated/cbg-000.csv --isomorphs 1",
            "17-clue": "puzzles2_17_clue --isomorphs 1",
            "top1465": "puzzles3_magictour_top1465 --isomorphs 1",
            "hardest 11+": "puzzles5_forum_hardest_1905_11+ --sample 1000 --isomorphs 1",
            "86-clue pencilmarks": "any/pencilmark-86-clue.xz --sample 1000 --isomorphs 1",
            "jigsaws": "more/jigsaw --isomorphs 1",
            "16×16 top44": "any/16x16-top44 --isomorphs 1",
        }
        self.summaries(
            columns,
            "--suite techniques --max-nodes 1 --repeat 1",
            lambda row: f"{int(row['no_guess']) / int(row['puzzles']):.1%}",
        )

    def classic(self) -> None:
        columns = {
            "top95": "top95.txt --isomorphs 1",
            "hardest 1106": "puzzles6_forum_hardest_1106 --isomorphs 1",
        }

        def cost(row: Row) -> str:
            nodes = int(row["nodes_total"]) / int(row["puzzles"])
            return f"{figure(nodes)} in {figure(float(row['ns_per_puzzle']) / 1000)} µs"

        self.summaries(columns, "--suite classic --max-solutions 1 --max-nodes 0", cost)


def table(corner: str, columns: dict[str, dict[str, str]]) -> None:
    lines = [[corner, *columns], ["---", *("---:" for _ in columns)]]
    heads = next(iter(columns.values()))
    lines += [[head, *(cells.get(head, "") for cells in columns.values())] for head in heads]
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n", flush=True)


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        findings = Findings(Dokubench(Path(sys.argv[1]), Path(folder)), Path(sys.argv[2]))
        every = "nine sixteen lost regions killers logic classic".split()
        for name in sys.argv[3:] or every:
            getattr(findings, name)()


if __name__ == "__main__":
    main()
