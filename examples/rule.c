// A pruning rule in C: the xy-wing, for any size. Copy it, and put your own reasoning in `prune`.
//
//   cc -O2 -shared -fPIC -o wing.so examples/rule.c
//   dokubench ablate builtin:hard --rule 'wing=./wing.so#prune' --rules locked,wing

#include <stdint.h>

// Whether two cells share a row, a column or a box.
static int sees(int a, int b, int side, int box_rows) {
    int box_columns = side / box_rows;
    int same_box = a / side / box_rows == b / side / box_rows && a % side / box_columns == b % side / box_columns;
    return a != b && (a / side == b / side || a % side == b % side || same_box);
}

// `candidates` has a set for each cell in reading order, with bit d - 1 for digit d. Only clear bits.
// Return 0, or anything else if the grid has no solution.
int prune(uint32_t *candidates, int side, int box_rows) {
    int pairs[625], count = 0;
    for (int cell = 0; cell < side * side; cell++) {
        uint32_t rest = candidates[cell] & (candidates[cell] - 1);
        pairs[count] = cell;
        count += rest && !(rest & (rest - 1));
    }
    // A pivot {x,y} that sees wings {x,z} and {y,z} makes one of them z.
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a; b++) {
            uint32_t first = candidates[pairs[a]], second = candidates[pairs[b]], z = first & second;
            if (!z || z == first || z == second) continue;
            for (int pivot = 0; pivot < count; pivot++) {
                if (candidates[pairs[pivot]] != (first ^ second)) continue;
                if (!sees(pairs[pivot], pairs[a], side, box_rows) || !sees(pairs[pivot], pairs[b], side, box_rows)) continue;
                for (int cell = 0; cell < side * side; cell++) {
                    if (candidates[cell] & z && sees(cell, pairs[a], side, box_rows) && sees(cell, pairs[b], side, box_rows)) {
                        candidates[cell] &= ~z;
                    }
                }
            }
        }
    }
    return 0;
}
