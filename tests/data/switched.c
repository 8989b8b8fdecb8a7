// A small solver for the tests of builds. It is a `lib:`, or with -DWORKER a worker that gives
// 100 ns for each node as its time.
//
//   -DFEWEST   guess at the cell with the fewest candidates
//   -DHIDDEN   first place a digit that has one place in its row
//   -DEXTRA    search three puzzles in ten twice
//   -DWRONG=N  deny the solutions of one puzzle in N
//   -DCRASH    crash on a puzzle that starts with 12

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char grid[82], *first;
static unsigned used[27];
static size_t found, wanted, nodes, guessed;

static unsigned candidates(int cell) {
    if (grid[cell] != '.') return 0;
    return 0x1ff & ~(used[cell / 9] | used[9 + cell % 9] | used[18 + cell / 27 * 3 + cell % 9 / 3]);
}

static void toggle(int cell, unsigned digit) {
    used[cell / 9] ^= digit;
    used[9 + cell % 9] ^= digit;
    used[18 + cell / 27 * 3 + cell % 9 / 3] ^= digit;
}

static void visit(void) {
    nodes++;
    const char *open = strchr(grid, '.');
    if (!open) {
        if (found++ == 0) memcpy(first, grid, 81);
        return;
    }
    int best = (int)(open - grid);
    unsigned untried = candidates(best);
#ifdef FEWEST
    for (int cell = best; cell < 81 && (untried & (untried - 1)); cell++) {
        if (grid[cell] == '.' && __builtin_popcount(candidates(cell)) < __builtin_popcount(untried)) {
            untried = candidates(best = cell);
        }
    }
#endif
#ifdef HIDDEN
    for (int row = 0; row < 81 && (untried & (untried - 1)); row += 9) {
        unsigned once = 0, twice = 0;
        for (int cell = row; cell < row + 9; cell++) twice |= once & candidates(cell), once |= candidates(cell);
        for (int cell = row; cell < row + 9; cell++) {
            unsigned only = candidates(cell) & once & ~twice;
            if (only) best = cell, untried = only & -only;
        }
    }
#endif
    for (; untried && found < wanted; untried &= untried - 1) {
        unsigned digit = untried & -untried;
        guessed += digit != untried;
        grid[best] = (char)('1' + __builtin_ctz(digit));
        toggle(best, digit);
        visit();
        toggle(best, digit);
    }
    grid[best] = '.';
}

size_t solve(const char *puzzle, size_t limit, uint32_t flags, char *solution, size_t *guesses) {
    (void)flags;
    uint64_t hash = 0;
    memset(used, 0, sizeof used);
    memcpy(grid, puzzle, 81);
    first = solution, wanted = limit, found = nodes = guessed = *guesses = 0;
    for (int cell = 0; cell < 81; cell++) {
        hash = (hash + (unsigned char)puzzle[cell]) * 0x9e3779b97f4a7c15u, hash ^= hash >> 29;
        if (puzzle[cell] != '.') toggle(cell, 1u << (puzzle[cell] - '1'));
    }
#ifdef CRASH
    if (!strncmp(puzzle, "12", 2)) abort();
#endif
    visit();
#ifdef EXTRA
    if (hash % 10 < 3) found = 0, visit();
#endif
#ifdef WRONG
    if (hash % WRONG == 0 && strchr(strchr(puzzle, '.') ? strchr(puzzle, '.') + 1 : "", '.')) found = 0;
#endif
    *guesses = guessed;
    return found;
}

#ifdef WORKER
int main(void) {
    size_t count, limit, guesses;
    char puzzle[82], solution[82] = {0};
    puts("dokubench-worker 1");
    while (!fflush(stdout) && scanf(" solve %zu %zu %*s", &count, &limit) == 2) {
        while (count-- && scanf("%81s", puzzle) == 1) {
            size_t solutions = solve(puzzle, limit, 0, solution, &guesses);
            printf("%zu %s %zu %zu %zu\n", solutions, solutions ? solution : "-", 100 * nodes, nodes, guesses);
        }
    }
}
#endif
