#!/usr/bin/env bash
# How far time gains move when the machine is busy.
#
#   [RUNS=20] benches/interference.sh DOKUBENCH [FLAG]...
#
# Idle and busy runs alternate. A gain's error is its distance from its median in the idle runs.
# Gains that involve a variant from the FLAGs, such as `-v lanes`, are counted apart.
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
dokubench=$1
shift

gains() {
    local load=$1
    shift
    "$dokubench" run builtin:hard builtin:minimal -v mrv+hidden -v mrv+singles -v mrv+singles+locked \
        -v band --reference band "$@" -o "$work/run" --force >/dev/null 2>&1
    tail -n +2 "$work/run/payoff.csv" | awk -F, -v load="$load" '{
        print $1 "/" $3 "/" $4, load, $6, ($3 ~ /^mrv\+/ ? "model" : "added") }'
}
for ((seed = 0; seed < ${RUNS:-20}; seed++)); do
    gains idle "$@" --seed "$seed"
    start_spinning
    gains busy "$@" --seed "$seed"
    stop_spinning
done >"$work/gains"

echo "variants load: median, 95th percentile and worst error"
sort -k3,3g "$work/gains" | awk '
    { key[NR] = $1; row[NR] = $4 " " $2; gain[NR] = $3 }
    $2 == "idle" { idle[$1, ++count[$1]] = $3 }
    END {
        for (i = 1; i <= NR; i++) {
            error = gain[i] / idle[key[i], int((count[key[i]] + 1) / 2)] - 1
            print row[i], 100 * (error < 0 ? -error : error)
        }
    }' | sort -k1,2 -k3,3g | awk '
    function show() { printf "%s: %.1f%% %.1f%% %.1f%%\n", row, e[int((n + 1) / 2)], e[int(0.95 * n + 0.999)], e[n] }
    $1 " " $2 != row { if (n) show(); row = $1 " " $2; n = 0 }
    { e[++n] = $3 }
    END { show() }'
