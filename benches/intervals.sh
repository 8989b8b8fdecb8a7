#!/usr/bin/env bash
# How often the 95% interval for time covers 1, between two labels for one solver.
#
#   [RUNS=200] benches/intervals.sh DOKUBENCH idle|busy VARIANT DATASET [FLAG]...
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
dokubench=$1 variant=$3
set_load "$2"
shift 3

for ((seed = 0; seed < ${RUNS:-200}; seed++)); do
    "$dokubench" run "$@" -v "a=$variant" -v "b=$variant" --seed "$seed" -o "$work/run" --force >/dev/null 2>&1
    tail -n 1 "$work/run/payoff.csv" | cut -d, -f7,8
done | awk -F, '
    $1 != "" { covered += $1 <= 1 && 1 <= $2; width += ($2 - $1) / 2 }
    END { printf "%d of %d intervals cover 1; they are ±%.1f%% on average\n", covered, NR, 100 * width / NR }'
