#!/bin/sh
# Runs a check that needs a file of the outside test data in $CORPUS. Without that file the check is
# skipped; but where CI is set it fails, since nobody reads the output of a run that passes.
#
#     with_corpus.sh FILE [COMMAND...]
set -eu

file=$1
shift
if [ -n "${CORPUS:-}" ] && [ -r "$CORPUS/$file" ]; then
    exec "$@"
elif [ -n "${CI:-}" ]; then
    echo "CORPUS (${CORPUS:-not set}) has no $file, and under CI no check is skipped" >&2
    exit 1
else
    echo "skipped: CORPUS (${CORPUS:-not set}) has no $file"
fi
