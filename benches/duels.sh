#!/usr/bin/env bash
# How often `duel` is right: on equal solvers, half of them a rebuilt copy, and on one that searches more.
#
#   benches/duels.sh DOKUBENCH idle|busy [DUELS]
#
# `busy` runs twice as many spinning processes as there are cores.
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
dokubench=$1 load=$2 duels=${3:-100}

for build in first second; do
    rustc --edition 2024 -O --crate-type cdylib --crate-name "$build" -C "metadata=$build" \
        -o "$work/$build.so" "$(dirname "$0")/duel_solver.rs"
done
set_load "$load"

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
trial "searches more" first.so#slower second.so#slower
