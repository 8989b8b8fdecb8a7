#!/bin/sh
# A cmd: solver that denies that the second puzzle of sixes.txt has a solution.
second=$(sed -n 2p sixes.txt)
while read -r puzzle; do
    if [ "$puzzle" = "$second" ]; then echo "no solution"; else echo "$puzzle" | "$DOKUBENCH" solve; fi
done
