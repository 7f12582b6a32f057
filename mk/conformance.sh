#!/bin/sh
# Runs the W3C's automatic SCXML tests, from their sources and again from built images.
#
#     conformance.sh BOTWRIGHT FOLDER
#
# FOLDER holds the tests and index.tsv, whose columns are id, file, conformance, mode, section and
# needs. A test passes if both runs halt in the state "pass".
set -eu

botwright=$1
tests=$2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log

halts_in_pass() {
    echo "botwright step --finish $*" >>"$log"
    state=$(timeout 20 "$botwright" step --finish "$@" 2>>"$log" </dev/null) || state="(an error)"
    echo "ended in $state" >>"$log"
    [ "$state" = pass ]
}

passes() {
    source=$tests/$1
    image=$scratch/${1%.*}.fsmbin
    shift
    : >"$log"
    halts_in_pass "$source" "$@" &&
        "$botwright" build "$source" -o "$image" >>"$log" 2>&1 &&
        halts_in_pass "$image" "$@"
}

passed=0
failed=0
while IFS=$(printf '\t') read -r _ file _ mode _ needs _; do
    [ "$mode" = automatic ] || continue
    case $needs in
    *basichttp*) set -- --http ;;
    *) set -- ;;
    esac
    if passes "$file" "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED $file"
        head -n 20 "$log" | sed 's/^/    /'
    fi
done <"$tests/index.tsv"

echo "$passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
