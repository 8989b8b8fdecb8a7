// A small solver for the tests of builds. It is a `lib:`, or with -DWORKER a worker that gives
// 2 ns, or else NODE_NS, for each node as its time. So an easy puzzle is too quick to hold a wait for a core.
//
//   -DFEWEST   guess at the cell with the fewest candidates
//   -DHIDDEN   first place a digit that has one place in its row
//   -DEXTRA    search three puzzles in ten twice
//   -DAUDIT    call audit_grid at each node, and give 1.8 times the time
//   -DTAIL=N   give five times the time for a puzzle of N nodes or more
//   -DSTART=MS take so long to start
//   -DHOG=MB   take so much memory
//   -DWRONG=N  deny the solutions of one puzzle in N
//   -DCRASH    crash on a puzzle that starts with 12
//   -DTRUSTING do not look for givens that clash
//   -DHANG     hang on givens that clash
//   -DFULL     deny that a full grid is a solution
//   -DEMPTY    deny the solutions of an empty grid

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char grid[82], *first;
static unsigned used[27];
static size_t found, wanted, nodes, guessed;

static unsigned seen_from(int cell) {
    return used[cell / 9] | used[9 + cell % 9] | used[18 + cell / 27 * 3 + cell % 9 / 3];
}

static unsigned candidates(int cell) {
    return grid[cell] == '.' ? 0x1ff & ~seen_from(cell) : 0;
}

static void toggle(int cell, unsigned digit) {
    used[cell / 9] ^= digit;
    used[9 + cell % 9] ^= digit;
    used[18 + cell / 27 * 3 + cell % 9 / 3] ^= digit;
}

#ifdef AUDIT
__attribute__((noinline)) static void audit_grid(void) {
    static volatile unsigned all;
    for (int cell = 0; cell < 81; cell++) all |= candidates(cell);
}
#define PERCENT 180
#else
#define PERCENT 100
#endif
#ifndef NODE_NS
#define NODE_NS 2
#endif
#ifndef TAIL
#define TAIL SIZE_MAX
#endif

__attribute__((constructor)) static void start(void) {
#ifdef START
    usleep(START * 1000);
#endif
#ifdef HOG
    static volatile char table[HOG << 20];
    for (size_t at = 0; at < sizeof table; at += 4096) table[at] = 1;
#endif
}

static void visit(void) {
    nodes++;
#ifdef AUDIT
    audit_grid();
#endif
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
    unsigned clashes = 0;
    memset(used, 0, sizeof used);
    memcpy(grid, puzzle, 81);
    first = solution, wanted = limit, found = nodes = guessed = *guesses = 0;
    for (int cell = 0; cell < 81; cell++) {
        hash = (hash + (unsigned char)puzzle[cell]) * 0x9e3779b97f4a7c15u, hash ^= hash >> 29;
        if (puzzle[cell] == '.') continue;
        unsigned digit = 1u << (puzzle[cell] - '1');
        clashes |= digit & seen_from(cell);
        toggle(cell, digit);
    }
#ifdef HANG
    while (clashes) sleep(1);
#endif
#ifndef TRUSTING
    if (clashes) return 0;
#endif
#ifdef FULL
    if (!strchr(grid, '.')) return 0;
#endif
#ifdef EMPTY
    if (strspn(grid, ".") == 81) return 0;
#endif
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
            printf("%zu %s %zu %zu %zu\n", solutions, solutions ? solution : "-", (nodes < TAIL ? 1 : 5) * nodes * NODE_NS * PERCENT / 100, nodes, guesses);
        }
    }
}
#endif
