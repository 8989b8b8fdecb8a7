// Rules that do what no rule may do.

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

// The first cell with several candidates, or -1.
static int first_open(const uint32_t *candidates, int side) {
    for (int cell = 0; cell < side * side; cell++) {
        if (candidates[cell] & (candidates[cell] - 1)) return cell;
    }
    return -1;
}

// On one grid in a thousand, it removes a candidate for no reason.
int rarely(uint32_t *candidates, int side, int box_rows) {
    uint64_t hash = (uint64_t)box_rows;
    for (int cell = 0; cell < side * side; cell++) hash = (hash + candidates[cell]) * 0x9e3779b97f4a7c15u, hash ^= hash >> 29;
    int cell = first_open(candidates, side);
    if (hash % 1000 == 0 && cell >= 0) candidates[cell] &= candidates[cell] - 1;
    return 0;
}

int sets(uint32_t *candidates, int side, int box_rows) {
    candidates[side + box_rows] |= 1;
    return 0;
}

int denies(uint32_t *candidates, int side, int box_rows) {
    return box_rows && first_open(candidates, side) >= 0;
}

int crashes(uint32_t *candidates, int side, int box_rows) {
    if (denies(candidates, side, box_rows)) abort();
    return 0;
}

int hangs(uint32_t *candidates, int side, int box_rows) {
    while (denies(candidates, side, box_rows)) pause();
    return 0;
}

// Naked pairs, which are sound, but only in the upper rows.
int partial(uint32_t *candidates, int side, int box_rows) {
    for (int a = 0; a < side * box_rows; a++) {
        uint32_t pair = candidates[a], *row = candidates + a / side * side;
        int twins = 0;
        for (int at = 0; at < side; at++) twins += row[at] == pair;
        for (int at = 0; at < side && twins == 2 && __builtin_popcount(pair) == 2; at++) {
            if (row[at] != pair) row[at] &= ~pair;
        }
    }
    return 0;
}
