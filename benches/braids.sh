#!/usr/bin/env bash
# `rate --braids` beside Denis Berthier's classifier, as whole commands on one core. Their ratings must agree.
#
#   benches/braids.sh DOKUBENCH SHC.jar DATASET
#
# The peer takes some minutes on 20,000 puzzles. So the two take turns on parts, and we do each part five times.
set -euo pipefail

if (($# != 3)); then
    echo "usage: $0 DOKUBENCH SHC.jar DATASET" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" convert "$3" >"$scratch/all"
split --number l/3 "$scratch/all" "$scratch/part-"
# Prints the milliseconds of CPU time that a command takes.
milliseconds() {
    local TIMEFORMAT='%3U %3S'
    { time taskset --cpu-list 0 "$@" >"$scratch/out" 2>/dev/null; } 2>&1 | awk '{ printf "%d", 1000 * ($1 + $2) }'
}

ours=0 theirs=0
for part in "$scratch"/part-*; do
    theirs=$((theirs + $(milliseconds java -jar "$2" B -max-length 30 -input "$part" -output "$scratch/theirs")))
    for _ in 1 2 3 4 5; do
        ours=$((ours + $(milliseconds "$1" rate "$part" --braids -j 1)))
    done
    diff <(grep -Eo '^-?[0-9]+' "$scratch/theirs") <(tail -n +2 "$scratch/out" | cut -d, -f8)
done
echo "$(wc -l <"$scratch/all") puzzles: the peer took $theirs ms, and we took $((ours / 5)) ms, which is $((5 * theirs / ours)) times as fast"
