#!/bin/sh
# A cmd: solver that stalls at the last puzzle of sixes.txt while $STALL is set.
input=$(cat)
[ -n "$input" ] || exit 0
case "$input" in *"$(tail -n 1 sixes.txt)"*) sleep "${STALL:-0}" ;; esac
echo "$input" | "$DOKUBENCH" solve -j 1
