#!/usr/bin/env bash
# `auto` beside tdoku and CaDiCaL on pencilmarks, 16x16 and 25x25, as given and as isomorphs.
#
#   benches/kinds.sh DOKUBENCH TDOKU_LIBRARY FOLDER_OF_CORPORA
#
# It needs libcadical-dev. Each pass takes about five minutes, and PASSES (3) says how many.
set -euo pipefail

if (($# != 3)); then
    echo "usage: $0 DOKUBENCH TDOKU_LIBRARY FOLDER_OF_CORPORA" >&2
    exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

files=()
for name in 16x16-course 16x16-top44 16x16-forum-low-clue 25x25-lloyd-amos-45 25x25-gecode \
    pencilmark-86-clue.xz pencilmark-gurobi-hard pencilmark-bt-20k; do
    "$1" convert "$3/$name" >"$scratch/$name"
    "$1" convert "$3/$name" --isomorphs 1 >"$scratch/$name, isomorphs"
    # These puzzles have many solutions, and are meant for finding one.
    [[ $name == *lloyd-amos* ]] && limit=1 || limit=2
    files+=(--limit "$limit" "$scratch/$name" "$scratch/$name, isomorphs")
done
cargo run --quiet --release --manifest-path "$(dirname "$0")/peers/Cargo.toml" --features cadical -- \
    --tdoku "$2" --ours auto --passes "${PASSES:-3}" "${files[@]}"
