#!/usr/bin/env bash
# Duels HEAD with the commit from before the pull request or the push, and then with the latest tag.
# dokubench appends each verdict to $GITHUB_STEP_SUMMARY.
set -euo pipefail

# Shows a message both as an annotation of that level and in the job's summary.
announce() {
    echo "::$1::$2"
    printf '\n%s\n' "$2" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
}

# judge VERDICT ARGUMENT...: one duel, whose JSON goes to the file VERDICT. It returns 0, 1 for a failure, or 2 for an error.
judge() {
    local verdict=$1 status=0
    shift
    "$DOKUBENCH" duel --profile=on-failure "$@" || status=$?
    ((status == 3)) || return "$status"
    if [[ ! -f $verdict ]]; then
        announce error "The duel was inconclusive, and its estimate cannot be read. Give --json an ordinary file."
        return 2
    elif [[ $(jq '(1 + .threshold / 100) as $most | any(.rows[]; .outcome == "inconclusive" and .ratio > $most)' <"$verdict") == true ]]; then
        announce error "The duel was inconclusive, and it estimates a slowdown above the threshold. A larger --budget may settle it."
        return 1
    fi
    announce warning "The duel was inconclusive, but it has no estimate above the threshold."
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# xargs splits the arguments at spaces outside quotes, and expands nothing.
words=$(xargs printf '%s\n' <<<"${ARGUMENTS:-}")
# The user's threshold and output files are for the first duel only.
first_only='--threshold|--json|--junit|--markdown|--out|-o'
arguments=() for_drift=() verdict='' previous=''
while IFS= read -r word; do
    [[ -n $word ]] || continue
    arguments+=("$word")
    [[ $previous =~ ^($first_only)$ || $word =~ ^($first_only)(=|$) || $word == -o* ]] || for_drift+=("$word")
    [[ $previous != --json ]] || verdict=$word
    [[ $word != --json=* ]] || verdict=${word#--json=}
    previous=$word
done <<<"$words"
if [[ -z $verdict ]]; then
    verdict=$folder/verdict.json
    arguments+=(--json "$verdict")
fi

base=$("$(dirname "$0")/base.sh")
if [[ -z $base ]]; then
    announce notice "There is no earlier commit for dokubench to compare with."
    exit 0
fi
judge "$verdict" "base=git:$base" change=git:HEAD "${arguments[@]}" || exit

release=$("$(dirname "$0")/drift.sh")
[[ -n $release ]] || exit 0
commit=$(git rev-parse "$release^{commit}")
[[ $commit != "$base" && $commit != "$(git rev-parse HEAD)" ]] || exit 0
status=0
judge "$folder/drift.json" "git:$release" change=git:HEAD --json "$folder/drift.json" --threshold "${DRIFT_THRESHOLD:-10}" \
    ${for_drift[@]+"${for_drift[@]}"} || status=$?
if ((status == 1)); then
    announce error "This change passes by itself, but the solver has drifted since $release. To accept that, make a new tag, or set the action's drift-base."
elif ((status == 2)) && [[ -z ${DRIFT_BASE:-} ]]; then
    # A tag may be older than the solver, or than its present build.
    announce warning "Drift was not checked, as the latest tag, $release, cannot be measured. Make a new tag, or set the action's drift-base."
    exit 0
fi
exit "$status"
