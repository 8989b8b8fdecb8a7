from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Input: TypeAlias = NDArray[Any] | list[str | None]

def program(path: str, arguments: list[str]) -> int: ...
def plain_forms(puzzles: _Input) -> list[str]: ...
def solve(
    puzzles: _Input,
    grids: NDArray[Any] | None,
    variant: str,
    rule: Callable[[list[int], int, int], object] | None,
    limits: tuple[int, int],
    threads: int | None,
    /,
) -> dict[str, Any]: ...
def rate(
    puzzles: _Input,
    variant: str | None,
    max_solutions: int,
    max_nodes: int | None,
    threads: int | None,
) -> list[tuple[str, int, int | None, str, int | None, int | None]]: ...
def score(
    puzzles: _Input, answers: _Input, threads: int | None
) -> list[tuple[str, int, int, int | None]]: ...
def generate(
    recipe: tuple[int, str, int],
    kind: tuple[int, str | None, bool],
    level: str | None,
    without: _Input | None,
    threads: int | None,
    /,
) -> tuple[list[tuple[str, str | None]], str | None]: ...
