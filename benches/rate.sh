#!/usr/bin/env bash
# How many puzzles `rate` does in a second on one thread and on all: the median of three runs.
#
#   benches/rate.sh DOKUBENCH DATASET
#
# It needs GNU time.
set -euo pipefail

if (($# != 2)); then
    echo "usage: $0 DOKUBENCH DATASET" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" convert "$2" --isomorphs 10 >"$scratch/puzzles"
count=$(wc -l <"$scratch/puzzles")
for flags in "-j 1" "-j 1 --canonical" "" "--canonical"; do
    for _ in 1 2 3; do
        # shellcheck disable=SC2086 # The flags are several words.
        command time --format '%e %M' "$1" rate "$scratch/puzzles" $flags 2>&1 >/dev/null
    done | sort -n | awk -v count="$count" -v flags="$flags" \
        'NR == 2 { printf "rate %-16s %8d puzzles/s in %d MB\n", flags, count / $1, $2 / 1000 }'
done
