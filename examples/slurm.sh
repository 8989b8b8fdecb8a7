#!/usr/bin/env bash
# Spreads a run over a Slurm cluster: a job array of shards, and a merge that waits for them.
#
#   examples/slurm.sh OUT SHARDS run|ablate [DATASET]... [FLAG]...
#
# The result is in OUT/merged. OUT and the datasets must be on a file system that every node sees.
# A task uses every CPU that it is given, unless -j says otherwise.
# Requeued tasks carry on where they stopped, and so does the same command given again.
#
#   DOKUBENCH     the program (default: dokubench, on the PATH)
#   SBATCH_FLAGS  more flags for both jobs, such as "--partition=long --time=2-0 --cpus-per-task=8"
#
# It prints the ids of the array and of the merge.
set -euo pipefail

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^(run|ablate)$ ]]; then
    echo "usage: $0 OUT SHARDS run|ablate [DATASET]... [FLAG]..." >&2
    exit 2
fi
out=$1 shards=$2
shift 2
chooses_threads=false
for argument; do
    case $argument in
    -j* | --threads | --threads=*) chooses_threads=true ;;
    -o* | --out | --out=* | --shard | --shard=* | --resume | --force | --)
        echo "$0: leave out $argument; this script chooses each shard and its folder" >&2
        exit 2
        ;;
    esac
done
dokubench=$(command -v "${DOKUBENCH:-dokubench}") || {
    echo "$0: cannot find ${DOKUBENCH:-dokubench}; install it, or set DOKUBENCH" >&2
    exit 2
}
read -ra flags <<<"${SBATCH_FLAGS:-}"
mkdir -p "$out/logs"

# The script comes on standard input, so that arguments reach it without being quoted again.
submit() {
    sbatch --parsable --requeue --open-mode=append "${flags[@]}" "$@" | cut -d';' -f1
}

array=$(submit --job-name=dokubench --array="1-$shards" --output="$out/logs/shard-%a.log" \
    /dev/stdin "$out" "$shards" "$chooses_threads" "$dokubench" "$@" <<'JOB'
#!/bin/sh
out=$1 shards=$2 chooses_threads=$3
shift 3
$chooses_threads || set -- "$@" --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"
exec "$@" --resume --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
JOB
)

# It runs however the shards end, since it is the merge that names any that are missing.
merge=$(submit --job-name=dokubench-merge --dependency="afterany:$array" --output="$out/logs/merge.log" \
    /dev/stdin "$out" "$dokubench" <<'JOB'
#!/bin/sh
exec "$2" merge "$1"/shard-* --out "$1/merged" --force
JOB
)
echo "$array $merge"
