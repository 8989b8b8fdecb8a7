// A pruning rule in C: the xy-wing, for any size. Copy it, and put your own reasoning in `prune`.
//
//   cc -O2 -shared -fPIC -o wing.so examples/rule.c
//   dokubench ablate builtin:hard --rule 'wing=./wing.so#prune' --rules locked,wing

#include <stdint.h>

typedef struct {
    uint8_t row, column, box;
} Place;

// Whether two cells differ, and share a row, a column or a box.
static int sees(Place a, Place b) {
    int same_row = a.row == b.row, same_column = a.column == b.column;
    return (same_row | same_column | (a.box == b.box)) & ((same_row & same_column) == 0);
}

// `candidates` has a set for each cell in reading order, with bit d - 1 for digit d. Only clear bits.
// Return 0, or anything else if the grid has no solution.
int prune(uint32_t *candidates, int side, int box_rows) {
    // A rule is called in a process with one thread, so it may keep tables.
    static Place places[625];
    static int known_side, known_rows;
    for (int cell = 0; cell < side * side && (side != known_side || box_rows != known_rows); cell++) {
        int row = cell / side, column = cell % side;
        places[cell] = (Place){row, column, row / box_rows * box_rows + column / (side / box_rows)};
    }
    known_side = side, known_rows = box_rows;

    int pairs[625], wings[625], count = 0;
    for (int cell = 0; cell < side * side; cell++) {
        uint32_t rest = candidates[cell] & (candidates[cell] - 1);
        pairs[count] = cell;
        count += (rest != 0) & ((rest & (rest - 1)) == 0);
    }
    // A pivot {x,y} that sees wings {x,z} and {y,z} makes one of them z.
    for (int pivot = 0; pivot < count; pivot++) {
        uint32_t xy = candidates[pairs[pivot]];
        int found = 0;
        for (int at = 0; at < count; at++) {
            int is_wing = (candidates[pairs[at]] & xy) != 0;
            is_wing &= sees(places[pairs[pivot]], places[pairs[at]]);
            wings[found] = pairs[at];
            found += is_wing;
        }
        for (int a = 0; a < found; a++) {
            for (int b = 0; b < a; b++) {
                uint32_t z = candidates[wings[a]] & candidates[wings[b]];
                if ((candidates[wings[a]] ^ candidates[wings[b]]) != xy || !z || z & (z - 1) || !(xy & (xy - 1))) continue;
                for (int cell = 0; cell < side * side; cell++) {
                    if (candidates[cell] & z && sees(places[cell], places[wings[a]]) && sees(places[cell], places[wings[b]])) {
                        candidates[cell] &= ~z;
                    }
                }
            }
        }
    }
    return 0;
}
