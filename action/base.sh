#!/usr/bin/env bash
# Prints the commit that HEAD is to be compared with, and fetches it if the checkout lacks it.
# It prints nothing if no commit came before.
set -euo pipefail

event() { jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" >&2; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

give_up() {
    echo "::error::$1" >&2
    exit 2
}

obtain() {
    if git cat-file -e "$1^{commit}" 2>/dev/null; then
        return
    elif is_shallow; then
        fetch --depth 1 origin "$1"
    else
        fetch origin "$1"
    fi
}

# Where this branch left the default one, if they have any history in common.
fork_point() {
    local remote=refs/remotes/origin/$default_branch
    local refspec=+refs/heads/$default_branch:$remote
    if is_shallow; then
        fetch --unshallow origin "$head" "$refspec"
    elif ! git show-ref --quiet --verify "$remote"; then
        fetch origin "$refspec"
    fi || give_up "Cannot fetch $default_branch. Give actions/checkout 'fetch-depth: 0'."
    git merge-base HEAD "$remote" || true
}

head=$(git rev-parse HEAD)
default_branch=$(event .repository.default_branch)
if [[ $GITHUB_EVENT_NAME == push ]]; then
    base=$(event .before)
    if [[ $base =~ ^0+$ ]]; then
        base=$(fork_point)
    elif [[ $(event .forced) == true ]] && ! obtain "$base"; then
        [[ $(event .ref) != "refs/heads/$default_branch" ]] ||
            give_up "The commit that this push replaced is gone, so there is nothing to compare with."
        base=$(fork_point)
    fi
elif [[ $GITHUB_EVENT_NAME == merge_group ]]; then
    base=$(event .merge_group.base_sha)
elif [[ $head == "$(event .pull_request.head.sha)" ]]; then
    # The workflow checked out the pull request's own branch, and not its merge commit.
    base=$(event .pull_request.base.sha)
else
    # A shallow clone hides a commit's parents, but its text still names them.
    base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
fi

if [[ -n $base && $base != "$head" ]]; then
    obtain "$base" || give_up "Cannot fetch commit $base. Give actions/checkout 'fetch-depth: 0'."
    echo "$base"
fi
