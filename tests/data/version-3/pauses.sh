#!/bin/sh
# A cmd: solver that stalls at the last puzzle of the file $1 while $STALL is set.
input=$(cat)
[ -n "$input" ] || exit 0
case "$input" in *"$(tail -n 1 "$1")"*) sleep "${STALL:-0}" ;; esac
echo "$input" | "$DOKUBENCH" solve -j 1
