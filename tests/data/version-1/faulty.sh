#!/bin/sh
# A cmd: solver that crashes on the third puzzle of puzzles.txt, and denies that the fifth has a solution.
input=$(cat)
[ -n "$input" ] || exit 0
case "$input" in *"$(sed -n 3p puzzles.txt)"*) exit 9 ;; esac
fifth=$(sed -n 5p puzzles.txt | "$DOKUBENCH" solve)
echo "$input" | "$DOKUBENCH" solve -j 1 | sed "s/$fifth/no solution/"
