#!/usr/bin/env bash
# The time of a clean build and of a clean `cargo test`, beside those of another commit.
#
#   benches/build.sh COMMIT
#
# It takes a quarter of an hour, and needs an idle machine.
set -euo pipefail
# shellcheck source=benches/load.sh
source "$(dirname "$0")/load.sh"
project=$(cd "$(dirname "$0")/.." && pwd)
git clone --quiet "$project" "$work/old"
git -C "$work/old" checkout --quiet "$1"

# Prints the seconds that a cargo command takes in a folder, with nothing built before.
clean() {
    cd "$1"
    shift
    cargo fetch --quiet --locked
    rm -rf "$work/target"
    local start=$SECONDS
    CARGO_TARGET_DIR=$work/target cargo --quiet --locked "$@" >/dev/null || return
    echo $((SECONDS - start))
}
show() { echo "$1: $2 s, which is $((100 * $2 / $3))% of $3 s"; }

old=$(clean "$work/old" build --release)
new=$(clean "$project" build --release)
show "release build" "$new" "$old"
new=$(clean "$project" build --release -p dokubench-solver)
show "the solver crate alone" "$new" "$old"
new=$(clean "$project" build --release -p dokubench-solver --config profile.release.codegen-units=16)
show "the same in cargo's default profile" "$new" "$old"
old=$(clean "$work/old" test)
new=$(clean "$project" test)
show "cargo test" "$new" "$old"
