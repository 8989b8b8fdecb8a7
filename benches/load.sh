#!/usr/bin/env bash
# What the benchmarks share: a scratch folder, $work, and a way to make the machine busy.
work=$(mktemp -d)
spinners=()
trap 'stop_spinning; rm -rf "$work"' EXIT

# Starts twice as many spinning processes as there are cores.
start_spinning() {
    for _ in $(seq $((2 * $(nproc)))); do
        while :; do :; done &
        spinners+=($!)
    done
}

stop_spinning() {
    if ((${#spinners[@]})); then
        kill "${spinners[@]}"
        wait "${spinners[@]}" 2>/dev/null || true
    fi
    spinners=()
}

# Its argument is idle or busy.
set_load() {
    case $1 in
    idle) ;;
    busy) start_spinning ;;
    *) echo "$0: the load is idle or busy, not $1" >&2 && exit 2 ;;
    esac
}
