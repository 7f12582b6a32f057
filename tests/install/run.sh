#!/bin/bash
# Installs a finished build in temporary folders, and uses it there as a user would.
#
#     run.sh BUILD [TEST...]
#
# A test is a function named test_*. It starts in an empty folder, and its first failed command
# fails it.
set -u

checkout=$PWD
build=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unset MAKEFLAGS MAKELEVEL CK_RUN_CASE CK_RUN_SUITE DESTDIR PREFIX LIBDIR LD_LIBRARY_PATH
export INSTALL_PACKAGES=no LDCONFIG=true

# Most tests share one installation, which only PATH and PKG_CONFIG_PATH lead to.
prefix="$scratch/José's prefix"
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig

checkout_make() { make -s -C "$checkout" BUILD="$build" "$@"; }

# prints PATTERN COMMAND...
prints() {
    local output
    output=$("${@:2}")
    grep -E -e "$1" <<<"$output" || { echo "expected $1 in: $output" && false; }
}

# fails_with PATTERN COMMAND...
fails_with() {
    local output
    if output=$("${@:2}" 2>&1); then false; fi
    prints "$1" echo "$output"
}

# Sets `flags` to the words that pkg-config prints.
ask_pkg_config() {
    local text
    text=$(pkg-config "$@")
    eval "flags=($text)"
}

subcommands() { botwright --help | sed -En 's/^  ([a-z]+) .*/\1/p'; }
options_of() { botwright "$1" --help | sed -En 's/^  (-., )?(--[-a-z]+) .*/\2/p'; }
headers() { (cd "$prefix/include" && find botwright -name '*.h'); }

plays_and_starts_a_project() {
    prints 'follower played 5.0 s' botwright run follower --seconds 5 --quiet
    prints 'guard played 5.0 s' botwright run guard --seconds 5 --quiet
    botwright new 'my bot'
    prints '100%: Checks: 3' make -C 'my bot' test
    prints 'my_bot played 60.0 s' make -C 'my bot' run
}

for tests in tests/install/*_test.sh; do
    # shellcheck source=/dev/null
    . "$tests"
done
# shellcheck disable=SC2046 # one word a test
[ $# != 0 ] || set -- $(compgen -A function test_)

checkout_make install PREFIX="$prefix" >/dev/null || exit
failures=0
for test; do
    mkdir "$scratch/$test"
    (
        set -eEo pipefail
        shopt -s inherit_errexit
        trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
        cd "$scratch/$test"
        "$test"
    ) >"$scratch/log" 2>&1
    # shellcheck disable=SC2181 # as a condition, the subshell would ignore `set -e`
    if [ $? != 0 ]; then
        failures=$((failures + 1))
        echo "FAILED $test"
        tail -n 30 "$scratch/log" | sed 's/^/    /'
    fi
done
echo "tests/install: $(($# - failures)) passed, $failures failed"
[ "$failures" = 0 ]
