// A `lib:` solver in C. With flag 1 or -DFEWEST, it guesses at the cell with the fewest candidates.
//
//   cc -O2 -shared -fPIC -o mine.so examples/library.c
//   dokubench run builtin:easy -v 'plain=lib:mine.so#solve' -v 'fewest=lib,flags=1:mine.so#solve'

#include <stdint.h>
#include <string.h>

struct search {
    char grid[81], *solution;
    unsigned rows[9], columns[9], boxes[9], flags;
    size_t solutions, limit, guesses;
};

static unsigned candidates(const struct search *s, int cell) {
    return 0x1ff & ~(s->rows[cell / 9] | s->columns[cell % 9] | s->boxes[cell / 27 * 3 + cell % 9 / 3]);
}

static void toggle(struct search *s, int cell, unsigned digit) {
    s->rows[cell / 9] ^= digit;
    s->columns[cell % 9] ^= digit;
    s->boxes[cell / 27 * 3 + cell % 9 / 3] ^= digit;
}

static void visit(struct search *s) {
    int best = -1, fewest = 10;
    for (int cell = 0; cell < 81 && (best < 0 || (s->flags & 1)); cell++) {
        int count = s->grid[cell] == '.' ? __builtin_popcount(candidates(s, cell)) : 10;
        if (count < fewest) best = cell, fewest = count;
    }
    if (best < 0) {
        if (s->solutions++ == 0) memcpy(s->solution, s->grid, 81);
        return;
    }
    for (unsigned untried = candidates(s, best); untried && s->solutions < s->limit; untried &= untried - 1) {
        unsigned digit = untried & -untried;
        s->guesses += digit != untried;
        s->grid[best] = (char)('1' + __builtin_ctz(digit));
        toggle(s, best, digit);
        visit(s);
        toggle(s, best, digit);
    }
    s->grid[best] = '.';
}

size_t solve(const char *puzzle, size_t limit, uint32_t flags, char *solution, size_t *guesses) {
    struct search s = {.solution = solution, .flags = flags, .limit = limit};
#ifdef FEWEST
    s.flags |= 1;
#endif
    memcpy(s.grid, puzzle, 81);
    for (int cell = 0; cell < 81; cell++) {
        unsigned digit = puzzle[cell] == '.' ? 0 : 1u << (puzzle[cell] - '1');
        if ((candidates(&s, cell) & digit) != digit) return *guesses = 0;
        toggle(&s, cell, digit);
    }
    visit(&s);
    *guesses = s.guesses;
    return s.solutions;
}
