#!/usr/bin/env bash
# Runs a match or self-play in shards with GNU parallel, and merges them. Run it again to resume.
#
#   scripts/shards_parallel.sh 8 run flagstone match gomoku --engine ./new --engine ./old --games 800
#
# Options for parallel go in PARALLEL. For other machines, which must see the folder and the programs
# under the same paths: PARALLEL='--sshlogin a,b --workdir .'
set -euo pipefail
if (($# < 4)); then
    echo "usage: $0 SHARDS DIR FLAGSTONE match|selfplay [OPTION...]" >&2
    exit 2
fi
shards=$1 folder=$2 flagstone=$3
shift 2

mkdir -p "$folder"
# Whole command lines, so that parallel replaces nothing in the options. A failed shard shows in the merge.
for part in $(seq "$shards"); do
    printf '%q ' "$@" --shard "$part/$shards" --out "$folder/shard-$part"
    printf '> /dev/null\n'
done | PARALLEL_SHELL=bash parallel --line-buffer || true
"$flagstone" merge "$folder"/shard-* --out "$folder/all"
