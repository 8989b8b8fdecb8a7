#!/usr/bin/env bash
# Duels the merge commit of a pull request with its first parent, which is the base as it is now.
# dokubench appends the verdict to $GITHUB_STEP_SUMMARY.
set -euo pipefail

if ! git rev-parse --verify --quiet 'HEAD^1' >/dev/null; then
    echo "::error::The commit before HEAD is missing. Give actions/checkout 'fetch-depth: 2'."
    exit 2
fi

# xargs splits the arguments at spaces outside quotes, and expands nothing.
words=$(xargs printf '%s\n' <<<"${ARGUMENTS:-}")
arguments=()
while IFS= read -r word; do
    [[ -z $word ]] || arguments+=("$word")
done <<<"$words"

status=0
"$DOKUBENCH" duel 'base=git:HEAD^1' 'change=git:HEAD' ${arguments[@]+"${arguments[@]}"} || status=$?
if ((status == 3)); then
    echo "::warning::dokubench could not tell whether the solver got slower."
    exit 0
fi
exit "$status"
