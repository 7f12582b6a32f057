#!/bin/bash
# What duels and recording cost in this build and in an earlier release.
# Usage: release.sh BUILD RELEASE, where RELEASE is that release's tree, built.
#
# Both get the same command, with the release's example bots as source. They run at once on one
# core, so that they take turns many times a second and a busy host slows them alike.
set -eu
export LC_ALL=C

GAMES=1000
RECORDINGS=5
SECONDS_RECORDED=600
TICKS=$((RECORDINGS * SECONDS_RECORDED * 20))

declare -A command=([new]=$(realpath "$1/botwright") [old]=$(realpath "$2/build/botwright"))
examples=$(realpath "$2/examples")
core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command in both, each in a folder of its own. The processor time, with that of all its
# children, is added there to the file that the first argument names.
race() {
    local TIMEFORMAT='%U %S' times=$1 side pids=()
    shift
    for side in old new; do
        mkdir -p "$scratch/$side"
        (
            cd "$scratch/$side" && rm -f out
            { time taskset -c "$core" "${command[$side]}" "$@" --quiet >/dev/null 2>&3; } 3>&2 2>>"$times"
        ) &
        pids+=($!)
    done
    wait "${pids[0]}"
    wait "${pids[1]}"
}

# Prints a row of what an awk expression makes of each side's files, and their ratio.
row() {
    local side figures=()
    for side in old new; do
        figures+=("$(cd "$scratch/$side" && awk "{ sum[FILENAME] += \$1 + \$2 } END { print $2 }" ./*.sum)")
    done
    awk -v name="$1" -v a="${figures[0]}" -v b="${figures[1]}" \
        'BEGIN { printf "  %-44s %8.2f %8.2f %6.2f\n", name, a, b, b / a }'
}

duels() {
    race duels.sum match "$examples"/*-"$1" "$examples"/*-"$2" --games $GAMES --jobs 1 --db out
    row "$GAMES duels, $1 and $2, in s" 'sum["./duels.sum"]'
    rm "$scratch"/*/*.sum
}

recording() {
    local side game=(run "$examples"/*-"$1" --opponents fight,fight,wander --seconds $SECONDS_RECORDED)
    for _ in $(seq $RECORDINGS); do
        race plain.sum "${game[@]}"
        race recorded.sum "${game[@]}" --record out
    done
    for side in old new; do
        wc -c <"$scratch/$side/out" >"$scratch/$side/bytes.sum"
    done
    row "Recording a tick of the $1, in us" "(sum[\"./recorded.sum\"] - sum[\"./plain.sum\"]) * 1e6 / $TICKS"
    row "  its file, in MB" 'sum["./bytes.sum"] / 1e6'
    rm "$scratch"/*/*.sum
}

printf '  %-44s %8s %8s %6s\n' '' Release Now Ratio
duels hunter hunter
duels guard follower
recording hunter
recording follower
