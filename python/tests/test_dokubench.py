"""The installed package, as its users meet it."""

import os
import signal
import subprocess
import sysconfig
import threading
from pathlib import Path
from typing import Any

import dokubench
import numpy
import pandas
import pytest

MADE = dokubench.generate(40, seed=1)
PUZZLES, SOLUTIONS = MADE["puzzle"], MADE["solution"]
PROGRAM = Path(sysconfig.get_path("scripts"), "dokubench")


def as_array(lines: list[str]) -> Any:
    return numpy.array([[int(cell) for cell in line.replace(".", "0")] for line in lines])


def program(*arguments: object) -> str:
    return subprocess.run(
        [PROGRAM, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


def test_generate_and_rate_agree_with_the_program(tmp_path: Path) -> None:
    assert PUZZLES == program("convert", "builtin:minimal", "--take", 40).split()
    (tmp_path / "rated.csv").write_text(program("rate", "builtin:minimal", "--take", 40))
    expected = pandas.read_csv(tmp_path / "rated.csv").drop(columns="line")
    assert pandas.DataFrame(dokubench.rate(pandas.Series(PUZZLES))).equals(expected)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int32", "int64", ">u2"])
@pytest.mark.parametrize("shape", [(40, 81), (40, 9, 9)])
def test_a_solution_has_the_form_of_its_array(dtype: str, shape: tuple[int, ...]) -> None:
    solution = dokubench.solve(as_array(PUZZLES).astype(dtype).reshape(shape))["solution"]
    assert solution.dtype.name == numpy.dtype(dtype).name
    assert numpy.array_equal(solution, as_array(SOLUTIONS).reshape(shape))


def test_strings_may_be_of_any_kind() -> None:
    others = [
        dokubench.generate(1, size=4),
        dokubench.generate(1, constraints="cages"),
        dokubench.generate(1, size=7, constraints=["regions"]),
    ]
    letters = str.maketrans("123456789", "ABCDEFGHI")
    puzzles = [made["puzzle"][0] for made in others] + [
        " ".join(PUZZLES[0]),
        PUZZLES[0].translate(letters),
        "11" + "." * 79,
    ]
    solved = dokubench.solve(puzzles)
    assert solved["solution"] == [made["solution"][0] for made in others] + [
        SOLUTIONS[0],
        SOLUTIONS[0].translate(letters),
        None,
    ]
    assert solved["status"][-2:] == ["solved", "unsolvable"]
    assert dokubench.solve([])["solution"] == []


def test_a_bad_row_is_named_by_its_index() -> None:
    with pytest.raises(ValueError, match="row 2: 80 cells"):
        dokubench.solve([*PUZZLES[:2], PUZZLES[2][1:]])
    with pytest.raises(ValueError, match="row 1"):
        dokubench.rate(pandas.Series([PUZZLES[0], None]))
    array = as_array(PUZZLES)
    array[7, 3] = 256
    with pytest.raises(ValueError, match="row 7: cell 3"):
        dokubench.solve(array)
    with pytest.raises(TypeError, match="integers"):
        dokubench.solve(array / 2)


def test_score_keeps_every_row_and_takes_any_solution() -> None:
    wrong = SOLUTIONS[1][::-1]
    answers = [
        SOLUTIONS[0],
        wrong,
        "I give up",
        float("nan"),
        as_array(SOLUTIONS)[4].reshape(9, 9),
        SOLUTIONS[9],
    ]
    scored = dokubench.score([*PUZZLES[:5], "." * 81], answers)
    assert scored["verdict"] == ["right", "wrong", "malformed", "missing", "right", "right"]
    agreeing = sum(
        blank == "." and a == b for blank, a, b in zip(PUZZLES[1], wrong, SOLUTIONS[1], strict=True)
    )
    assert scored["cells_right"][:4] == [PUZZLES[0].count("."), agreeing, 0, 0]
    odd = [list(as_array(SOLUTIONS)[0]), {"a": 1}, "\ud800", []]
    assert dokubench.score(PUZZLES[:4], odd)["verdict"] == [
        "right",
        "malformed",
        "malformed",
        "missing",
    ]
    assert set(dokubench.score(as_array(PUZZLES), as_array(SOLUTIONS))["verdict"]) == {"right"}


def twins(candidates: list[int], side: int, _box_rows: int) -> None:
    for start in range(0, side * side, side):
        row = candidates[start : start + side]
        for pair in {
            digits for digits in row if digits.bit_count() == 2 and row.count(digits) == 2
        }:
            for at in range(side):
                candidates[start + at] &= pair if row[at] == pair else ~pair


def test_a_rule_in_python_saves_nodes_and_is_checked() -> None:
    plain, pruned = (
        dokubench.solve(PUZZLES, "mrv+singles", rule=rule, max_solutions=2)
        for rule in [None, twins]
    )
    assert pruned["solution"] == SOLUTIONS
    assert sum(pruned["nodes"]) < sum(plain["nodes"])
    with pytest.raises(ValueError, match="found a contradiction in a grid that has a solution"):
        dokubench.solve(PUZZLES, rule=lambda *_: True)
    with pytest.raises(ValueError, match="set the bit of"):
        dokubench.solve(PUZZLES, rule=lambda candidates, *_: candidates.__setitem__(0, 511))
    with pytest.raises(ZeroDivisionError):
        dokubench.solve(PUZZLES, rule=lambda *_: 1 / 0)


def fewest(candidates: list[int], side: int, _box_rows: int) -> list[int]:
    counts = [(digits.bit_count(), cell) for cell, digits in enumerate(candidates)]
    _, cell = min(each for each in counts if each[0] > 1)
    return [cell * side + bit for bit in range(side) if candidates[cell] >> bit & 1]


def test_a_branching_in_python_has_our_counts_and_is_checked() -> None:
    ours = dokubench.solve(PUZZLES, "mrv+singles", max_solutions=2)
    assert sum(ours["guesses"]) > 0
    assert dokubench.solve(PUZZLES, "first+singles", branch=fewest, max_solutions=2) == ours
    with pytest.raises(ValueError, match="neither all the candidates.*row by row"):
        dokubench.solve(PUZZLES, branch=lambda *grid: fewest(*grid)[1:])


def test_rate_gives_braids_when_asked() -> None:
    puzzles = dokubench.generate(40)["puzzle"]
    rated = dokubench.rate(puzzles, braids=True)
    guesses = dokubench.solve(puzzles, "mrv+singles+braid-2", max_solutions=2)["guesses"]
    assert [rating <= 2 for rating in rated["braid"]] == [count == 0 for count in guesses]
    assert set(rated["trial_depth"]) == {0, 1} and "braid" not in dokubench.rate(puzzles)


def test_ctrl_c_ends_a_search_that_would_not() -> None:
    # A process that was started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer needs the GIL, so it fires only if the search has released that.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dokubench.solve(["." * 81], max_solutions=10**15)


def test_a_test_set_is_fresh_and_of_its_level() -> None:
    fresh = dokubench.generate(5, seed=1, level="locked..probe", without=PUZZLES)["puzzle"]
    assert not set(fresh) & set(PUZZLES)
    assert not set(dokubench.rate(fresh)["level"]) & {"naked", "hidden", "search"}
    with pytest.warns(UserWarning, match="repeat"):
        dokubench.generate(100, size=4)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_run_is_dicts_and_loads_again(tmp_path: Path) -> None:
    run = dokubench.run(
        pandas.Series(PUZZLES), ["mrv+singles", "lanes"], out=tmp_path / "run", max_nodes=0
    )
    assert run.summary["unique"] == [40, 40]
    assert run.summary["nodes_total"][0] == sum(dokubench.rate(PUZZLES, "mrv+singles")["nodes"])
    assert dokubench.load(tmp_path / "run") == run
    assert run._repr_html_().startswith('<iframe srcdoc="&lt;!DOCTYPE')
    assert "&lt;base href=&quot;about:srcdoc&quot;&gt;" in run._repr_html_()
    assert set(dokubench.ablate("builtin:poj3074", ["locked", "probe"]).ablation["rule"]) == {
        "locked",
        "probe",
    }
    with pytest.raises(ValueError, match="mrv"):
        dokubench.run(PUZZLES, ["mvr"])


def test_a_run_takes_several_datasets_and_gives_every_table() -> None:
    named = {"mine": PUZZLES, "poj": "builtin:poj3074"}
    run = dokubench.ablate(named, ["locked"], per_puzzle=True, by="clues")
    assert list(dict.fromkeys(run.summary["dataset"])) == ["mine", "poj"]
    assert run.puzzles["puzzle"][: 2 * len(PUZZLES) : 2] == list(PUZZLES)
    assert sum(run.breakdown["nodes_total"]) == sum(run.puzzles["nodes"])
    assert "pointing" in run.rules["rule"] and run.rejected == {}
    both = dokubench.run(["builtin:poj3074", "builtin:easy"], ["band"], take=2)
    assert both.summary["puzzles"] == [2, 2] and both.puzzles == {}


def test_the_program_can_start_itself_as_a_worker(tmp_path: Path) -> None:
    rule = Path(__file__).parents[2] / "examples" / "rule.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", tmp_path / "wing.so", rule], check=True)
    report = program(
        "run", "builtin:poj3074", f"--rule=wing={tmp_path}/wing.so#prune", "-o", tmp_path / "run"
    )
    assert "mrv+singles+locked+wing" in report
