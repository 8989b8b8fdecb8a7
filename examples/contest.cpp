// A program as a contest would have it: puzzles until the line `end`, and a solution for each.
// It knows nothing of dokubench.
//
//   c++ -O2 -o contest examples/contest.cpp
//   dokubench run builtin:easy -v band -v 'mine=cmd,end:./contest'

#include <array>
#include <bitset>
#include <iostream>
#include <string>

static std::string grid;
static std::array<std::bitset<9>, 9> rows, columns, boxes;

static std::bitset<9> candidates(int cell) {
    return ~(rows[cell / 9] | columns[cell % 9] | boxes[cell / 27 * 3 + cell % 9 / 3]);
}

static void toggle(int cell, int digit) {
    rows[cell / 9].flip(digit);
    columns[cell % 9].flip(digit);
    boxes[cell / 27 * 3 + cell % 9 / 3].flip(digit);
}

static bool search() {
    int best = -1;
    for (int cell = 0; cell < 81; cell++) {
        if (grid[cell] == '.' && (best < 0 || candidates(cell).count() < candidates(best).count())) best = cell;
    }
    if (best < 0) return true;
    for (int digit = 0; digit < 9; digit++) {
        if (!candidates(best)[digit]) continue;
        grid[best] = static_cast<char>('1' + digit);
        toggle(best, digit);
        if (search()) return true;
        toggle(best, digit);
    }
    grid[best] = '.';
    return false;
}

int main() {
    while (std::cin >> grid && grid != "end") {
        rows = columns = boxes = {};
        bool givens_fit = true;
        for (int cell = 0; cell < 81; cell++) {
            if (grid[cell] == '.') continue;
            givens_fit = givens_fit && candidates(cell)[grid[cell] - '1'];
            toggle(cell, grid[cell] - '1');
        }
        std::cout << (givens_fit && search() ? grid : "no solution") << '\n';
    }
}
