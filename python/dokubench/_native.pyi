from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Input: TypeAlias = NDArray[Any] | list[str | None]
_Reports: TypeAlias = tuple[dict[str, bytes], str, list[str]]

def program(arguments: list[str]) -> int: ...
def set_launcher(words: list[str]) -> None: ...
def run(arguments: list[str]) -> _Reports: ...
def load(path: str) -> _Reports: ...
def plain_forms(puzzles: _Input) -> list[str]: ...
def solve(
    puzzles: _Input,
    grids: NDArray[Any] | None,
    variant: str,
    functions: tuple[
        Callable[[list[int], int, int], object] | None,
        Callable[[list[int], int, int], Iterable[int]] | None,
    ],
    limits: tuple[int, int],
    threads: int | None,
    /,
) -> dict[str, Any]: ...
def rate(
    puzzles: _Input,
    variant: str | None,
    max_solutions: int,
    max_nodes: int | None,
    braids: bool,
    threads: int | None,
) -> list[tuple[str, int, int | None, str, int | None, int | None, int | None, int | None]]: ...
def score(
    puzzles: _Input, answers: _Input, box: str | None, threads: int | None
) -> list[tuple[str, int, int, int | None]]: ...
def generate(
    recipe: tuple[int, str, int],
    kind: tuple[int, str | None, bool],
    level: str | None,
    without: _Input | None,
    threads: int | None,
    /,
) -> tuple[list[tuple[str, str | None]], list[str]]: ...
