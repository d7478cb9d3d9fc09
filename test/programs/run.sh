#!/bin/sh
# Usage: run.sh FRACTILE FILE [OPTIONS] [-- ARGUMENTS]
# The program must end in PASS with no finding, on the tuned path and on the reference path.
set -u
fractile=$(realpath "$1")
shift
cd "$PROGRAM_FOLDER" || exit 1
errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

check() {
    echo "fractile run $*"
    output=$("$fractile" run "$@" 2>"$errors")
    status=$?
    printf '%s\n' "$output"
    cat "$errors"
    [ "$status" -eq 0 ] && printf '%s\n' "$output" | tail -n 1 | grep -q '^PASS' &&
        ! grep -qE ': (error|warning): .*\[[a-z]+\]|runtime error:' "$errors"
}

check "$@" && check --isa reference "$@"
