"""Solve, rate, score and generate Sudoku puzzles, and measure solvers.

Puzzles are strings, or an integer array of N×n×n or N×n² with 0 for a blank. Results are dicts of
columns, which `pandas.DataFrame` takes as they are.
"""

import sys

from . import _native
from ._puzzles import generate, rate, score, solve
from ._runs import Run, ablate, load, run

__all__ = ["Run", "ablate", "generate", "load", "rate", "run", "score", "solve"]

# -P keeps a file or folder named dokubench in the working directory from being imported.
_native.set_launcher([sys.executable, "-P", "-m", "dokubench"])
