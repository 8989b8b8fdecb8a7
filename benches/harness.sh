#!/usr/bin/env bash
# What the harness costs around the solver, in time and in memory. It needs GNU time.
#
#   benches/harness.sh DOKUBENCH CORPUS
#
# Each ratio is the median of seven, each from runs that follow one another.
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
dokubench=$1 corpus=$2

copies=$((5000000 / $("$dokubench" convert "$corpus" | wc -l) + 1))
"$dokubench" convert "$corpus" --isomorphs "$copies" >"$work/all"
head -n 5000000 "$work/all" >"$work/puzzles"
rm "$work/all"
sync

# Prints the command's wall time in nanoseconds, and sends its output to $1.
wall() {
    local output=$1 start
    shift
    rm -f "$work/solutions"
    start=$(date +%s%N)
    "$dokubench" "$@" >"$output" 2>/dev/null
    echo $(($(date +%s%N) - start))
}
run() { wall /dev/null run "$work/puzzles" -v lanes -o "$work/run" --force -j "$1"; }

for _ in {1..7}; do
    two=$(run 2)
    serial=$(grep -o '"serial_ns":[0-9]*' "$work/run/run.json" | cut -d: -f2)
    one=$(run 1)
    solving=$(tail -n 1 "$work/run/summary.csv" | cut -d, -f18)
    solve=$(wall "$work/solutions" solve "$work/puzzles" -j 1)
    convert=$(wall /dev/null convert "$work/puzzles" -j 1)
    echo "$one $solving $two $solve $convert $serial"
done >"$work/times"

ratio() { printf '%-58s %s\n' "$1" "$(awk "{ printf \"%.3f\n\", \$$2 / \$$3 }" "$work/times" | sort -g | sed -n 4p)"; }
ratio "run -v lanes -j 1: whole process / solving time" 1 2
ratio "solve -j 1 into a file: whole process / solving time" 4 2
ratio "speed of two threads / one" 1 3
ratio "speed of convert -j 1 / lanes" 2 5
ratio "serial share: time under a lock / whole work" 6 1

for millions in 1 10; do
    for ((i = 0; i < millions; i++)); do head -n 1000000 "$work/puzzles"; done |
        env time -o "$work/memory" -f %M "$dokubench" run - -v lanes -o "$work/run" --force >/dev/null 2>&1
    printf '%-58s %s KiB\n' "peak memory for $millions million puzzles through a pipe" "$(cat "$work/memory")"
done
