// Branchings for the tests: our `exact`, and some with faults.

#include "../../examples/branch.c"

// The units are the rows, the columns and the boxes.
static int cell_of(int unit, int at, int side, int box_rows) {
    int number = unit % side, box_columns = side / box_rows;
    if (unit < side) return number * side + at;
    if (unit < 2 * side) return at * side + number;
    return (number / box_rows * box_rows + at / box_columns) * side + number % box_rows * box_columns + at % box_columns;
}

int exact(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    int fewest = branch(candidates, side, box_rows, alternatives);
    for (int choice = 0; choice < 3 * side * side; choice++) {
        int places[25], count = 0, bit = choice % side;
        for (int at = 0; at < side; at++) {
            int cell = cell_of(choice / side, at, side, box_rows);
            if (candidates[cell] >> bit & 1) places[count++] = cell * side + bit;
        }
        if (count < 2 || count >= fewest) continue;
        for (fewest = 0; fewest < count; fewest++) alternatives[fewest] = places[fewest];
    }
    return fewest;
}

int drops(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    return branch(candidates, side, box_rows, alternatives) - 1;
}

int repeats(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    int count = branch(candidates, side, box_rows, alternatives);
    alternatives[1] = alternatives[0];
    return count;
}

int strays(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    int count = branch(candidates, side, box_rows, alternatives);
    alternatives[0] = -1;
    return count;
}

int refuses(const uint32_t *candidates, int side, int box_rows, int *alternatives) {
    return -branch(candidates, side, box_rows, alternatives);
}
