"""A `worker:` solver in Python: it times itself, and reports its nodes and guesses.

dokubench run builtin:easy -v band -v 'mine=worker:python3 examples/worker.py'
"""

import sys
import time

UNITS = [(cell // 9, 9 + cell % 9, 18 + cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]


class Search:
    def __init__(self, puzzle: str, limit: int) -> None:
        self.grid, self.limit = list(puzzle), limit
        self.solutions = self.nodes = self.guesses = 0
        self.solution = "-"
        self.used: list[set[str]] = [set() for _ in range(27)]
        for cell, digit in enumerate(puzzle):
            if digit != ".":
                if digit not in self.candidates(cell):
                    return
                self.toggle(cell, digit)
        self.visit([cell for cell in range(81) if puzzle[cell] == "."])

    def candidates(self, cell: int) -> list[str]:
        return sorted(set("123456789").difference(*(self.used[unit] for unit in UNITS[cell])))

    def toggle(self, cell: int, digit: str) -> None:
        for unit in UNITS[cell]:
            self.used[unit] ^= {digit}

    def visit(self, open_cells: list[int]) -> None:
        self.nodes += 1
        if not open_cells:
            self.solutions += 1
            self.solution = "".join(self.grid)
            return
        cell = min(open_cells, key=lambda cell: len(self.candidates(cell)))
        digits = self.candidates(cell)
        for digit in digits:
            if self.solutions < self.limit:
                self.guesses += digit != digits[-1]
                self.grid[cell] = digit
                self.toggle(cell, digit)
                self.visit([other for other in open_cells if other != cell])
                self.toggle(cell, digit)


print("dokubench-worker 1", flush=True)
for request in sys.stdin:
    _, count, max_solutions, _max_nodes = request.split()
    for _ in range(int(count)):
        line = sys.stdin.readline().strip()
        start = time.perf_counter_ns()
        done = Search(line, int(max_solutions))
        nanoseconds = time.perf_counter_ns() - start
        print(done.solutions, done.solution, nanoseconds, done.nodes, done.guesses, flush=True)
