// A branching in C: the first cell with the fewest candidates, as our `mrv`. Copy it, and put your own choice in `branch`.
//
//   cc -O2 -shared -fPIC -o fewest.so examples/branch.c
//   dokubench run builtin:hard --isomorphs 2 --branch 'fewest=./fewest.so#branch'

#include <stdint.h>

// `candidates` has a set for each cell in reading order, with bit d - 1 for digit d. A cell is open if it has several.
// Write the alternatives in the order to try them, each as cell * side + digit - 1, and return how many there are.
// They must be all the candidates of one open cell, or all the places of one unplaced digit in a unit.
int branch(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    (void)box_rows;
    int best = 0, fewest = side + 1;
    for (int cell = 0; cell < side * side && fewest > 2; cell++) {
        int options = __builtin_popcount(candidates[cell]);
        if (options > 1 && options < fewest) best = cell, fewest = options;
    }
    int count = 0;
    for (int bit = 0; bit < side; bit++) {
        if (candidates[best] >> bit & 1) alternatives[count++] = best * side + bit;
    }
    return count;
}
