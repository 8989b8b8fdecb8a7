#!/usr/bin/env bash
# How often the 95% interval for time covers 1, between two labels for one variant.
#
#   benches/intervals.sh DOKUBENCH VARIANT DATASET [FLAG]...
set -euo pipefail
dokubench=$1 variant=$2 runs=200
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for ((seed = 0; seed < runs; seed++)); do
    "$dokubench" run "$@" -v "a=$variant" -v "b=$variant" --seed "$seed" -o "$work/run" --force >/dev/null 2>&1
    tail -n 1 "$work/run/payoff.csv" | cut -d, -f7,8
done | awk -F, '$1 != "" && $1 <= 1 && 1 <= $2 { covered++ } END { print covered + 0, "of", NR, "intervals cover 1" }'
