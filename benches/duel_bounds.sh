#!/usr/bin/env bash
# How often a duel's bounds cover the true ratio of a dataset that it can only sample.
#
#   benches/duel_bounds.sh DOKUBENCH [BUDGET]
#
# The new solver is three times as slow on a third of 200 puzzles. Both report made-up times.
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
dokubench=$1 budget=${2:-1}
rustc --edition 2024 -O -o "$work/worker" "$(dirname "$0")/duel_worker.rs"
"$dokubench" convert builtin:unsolvable --take 200 >"$work/puzzles"
truth=$("$work/worker" 3 0 <"$work/puzzles" | awk 'NR > 1 { sum += $3 } END { print sum / 200 / 5000000 }')

for seed in {1..100}; do
    "$dokubench" duel "worker:$work/worker 1 1000" "worker:$work/worker 3 1000" "$work/puzzles" \
        --seed "$seed" --budget "$budget" || true
done | sed -n 's/.*(\([0-9.]*\) to \([0-9.]*\), .*timed \([0-9]*\) of.*/\1 \2 \3/p' | awk -v truth="$truth" '
    { covered += $1 <= truth && truth <= $2; low += $1; high += $2; timed += $3 }
    END { printf "%d of 100 cover %.3f; on average %.2f to %.2f, from %d puzzles\n", covered, truth, low / NR, high / NR, timed / NR }'
