#!/usr/bin/env bash
# How often `duel` is right: on equal solvers, half of them a rebuilt copy, and on one 10% slower.
#
#   benches/duels.sh DOKUBENCH idle|busy [DUELS]
#
# `busy` keeps every core occupied meanwhile.
set -euo pipefail
dokubench=$1 load=$2 duels=${3:-100}
work=$(mktemp -d)
spinners=()
trap 'kill "${spinners[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT

for build in first second; do
    rustc --edition 2024 -O --crate-type cdylib --crate-name "$build" -C "metadata=$build" \
        -o "$work/$build.so" "$(dirname "$0")/duel_solver.rs"
done
if [[ $load == busy ]]; then
    for _ in $(seq "$(nproc)"); do
        while :; do :; done &
        spinners+=($!)
    done
fi

# Duels against each of the new solvers in turn, and counts the exit codes.
trial() {
    local title=$1 counts=(0 0 0 0) start=$SECONDS code
    shift
    local rivals=("$@")
    for ((seed = 0; seed < duels; seed++)); do
        code=0
        "$dokubench" duel "lib:$work/first.so#normal" "lib:$work/${rivals[seed % ${#rivals[@]}]}" \
            builtin:easy --seed "$seed" >/dev/null || code=$?
        ((++counts[code]))
    done
    echo "$load, $title: ${counts[0]} passed, ${counts[1]} failed, ${counts[3]} inconclusive," \
        "${counts[2]} errors, in $((SECONDS - start)) s"
}
trial "equal" first.so#normal second.so#normal
trial "10% slower" first.so#slower second.so#slower
