#!/usr/bin/env bash
# `auto` beside CaDiCaL on new killers of side 12 and 16, with large cages or with gaps, and on any further files.
#
#   benches/killers.sh DOKUBENCH [FILE]...
#
# It needs libcadical-dev. A pass takes some minutes, and PASSES (1) says how many. SEED (7) chooses the puzzles.
set -euo pipefail

if (($# == 0)); then
    echo "usage: $0 DOKUBENCH [FILE]..." >&2
    exit 2
fi
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The side, the least and the greatest cage, the percent of cages that are left out, and the percent of givens.
for recipe in "12 4 8 0 0" "12 2 6 25 8" "16 4 8 0 20" "16 2 6 25 18"; do
    read -r side least greatest gaps givens <<<"$recipe"
    # shellcheck disable=SC2086
    python3 "$here/killers.py" "$1" 10 $recipe "${SEED:-7}" \
        >"$scratch/side $side, cages of $least to $greatest, $gaps% gaps, $givens% givens"
done
cargo run --quiet --release --manifest-path "$here/peers/Cargo.toml" --features cadical -- \
    --ours auto --passes "${PASSES:-1}" "$scratch"/* "${@:2}"
