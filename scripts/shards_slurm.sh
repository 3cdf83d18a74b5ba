#!/usr/bin/env bash
# Submits a match or self-play as a Slurm array job, and a job that merges its shards into DIR/all and
# writes the result to DIR/result.txt. Submit it again to resume.
#
#   scripts/shards_slurm.sh 8 run flagstone selfplay --games 80000 --threads 1
#
# Every node must see the folder and the programs under the same paths. Options for sbatch go in its
# own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT. Each shard gets one core.
set -euo pipefail
if (($# < 4)); then
    echo "usage: $0 SHARDS DIR FLAGSTONE match|selfplay [OPTION...]" >&2
    exit 2
fi
shards=$1 folder=$2 flagstone=$3
shift 2

mkdir -p "$folder/logs"
array=$(sbatch --parsable --job-name flagstone --array "1-$shards" --output "$folder/logs/%a.txt" <<JOB
#!/usr/bin/env bash
exec $(printf '%q ' "$@") --shard "\$SLURM_ARRAY_TASK_ID/$shards" --out $(printf %q "$folder")/shard-"\$SLURM_ARRAY_TASK_ID"
JOB
)
sbatch --job-name flagstone-merge --dependency "afterany:${array%%;*}" --output "$folder/result.txt" <<JOB
#!/usr/bin/env bash
exec $(printf %q "$flagstone") merge $(printf %q "$folder")/shard-* --out $(printf %q "$folder/all")
JOB
