#!/usr/bin/env bash
# Prints the revision that slow drift is measured from: $DRIFT_BASE, or else the latest tag. It fetches what the checkout lacks.
# It prints nothing if there is none.
set -euo pipefail

fetch() { git fetch --quiet --no-recurse-submodules "$@" >&2; }

revision=${DRIFT_BASE:-}
[[ $revision != none ]] || exit 0
if [[ -z $revision && -z $(git tag) && -z $(git ls-remote --tags origin) ]]; then
    exit 0
elif [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    fetch --unshallow --tags origin "$(git rev-parse HEAD)"
else
    fetch --tags origin || true
fi

if [[ -z $revision ]]; then
    git describe --tags --abbrev=0 2>/dev/null || true
elif git rev-parse --quiet --verify --end-of-options "$revision^{commit}" >/dev/null; then
    echo "$revision"
elif fetch origin "$revision"; then
    git rev-parse FETCH_HEAD
else
    echo "::error::Cannot find $revision, which is the action's drift-base." >&2
    exit 2
fi
