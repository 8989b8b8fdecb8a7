"""Prints random killers of any side, with large cages or with gaps. They may have many solutions.

python3 benches/killers.py DOKUBENCH COUNT SIDE LEAST_CAGE GREATEST_CAGE PERCENT_GAPS PERCENT_GIVENS SEED
"""

import random
import subprocess
import sys


def cages_of(digits: list[int], side: int, sizes: range, rng: random.Random) -> list[list[int]]:
    """They cover the grid. Each is in one piece, and is smaller than it aims to be if it is hemmed in."""
    free, cages = set(range(side * side)), []
    while free:
        cage = [min(free)]
        for _ in range(rng.choice(sizes) - 1):
            beside = [
                cell + step for cell in cage for step in (-1, 1) if 0 <= cell % side + step < side
            ]
            around = beside + [cell + step for cell in cage for step in (-side, side)]
            used = {digits[cell] for cell in cage}
            if fitting := [cell for cell in around if cell in free and digits[cell] not in used]:
                cage.append(rng.choice(fitting))
        free -= set(cage)
        cages.append(cage)
    return cages


def main() -> None:
    count, side, least, greatest, gaps, givens, seed = map(int, sys.argv[2:])
    flags = f"--kind easy --solutions --size {side} -n {count} --seed {seed}".split()
    rows = subprocess.check_output([sys.argv[1], "generate", *flags], text=True).split()[1:]
    rng = random.Random(seed)
    for grid in (row.split(",")[1] for row in rows):
        digits = [int(symbol, 36) for symbol in grid]
        cages = cages_of(digits, side, range(least, greatest + 1), rng)
        kept = [cage for cage in cages if rng.randrange(100) >= gaps]
        sums = [f"{sum(digits[cell] for cell in cage)}:{'-'.join(map(str, cage))}" for cage in kept]
        cells = "".join(symbol if rng.randrange(100) < givens else "." for symbol in grid)
        print(f"{cells}+cages={'/'.join(sums)}")


if __name__ == "__main__":
    main()
