#!/bin/sh
# Usage: run.sh RECORDING_LIBRARY TEST FRACTILE FILE [OPTIONS] [-- ARGUMENTS]
# Records the program's launches, and has TEST mutate them.
set -eu
library=$(realpath "$1")
test=$(realpath "$2")
fractile=$(realpath "$3")
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export RECORDING_FOLDER="$work/launches"
mkdir "$RECORDING_FOLDER" "$work/program"

unset LD_LIBRARY_PATH # Meson has put the recording library there, which the command must not load
cd "$PROGRAM_FOLDER"
"$fractile" run --exe-dir "$work/program" "$@"
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    shift
done
[ $# -eq 0 ] || shift
program=$(find "$work/program" ! -type d)
LD_LIBRARY_PATH=$(dirname "$library") FRACTILE_THREADS=1 "$program" "$@"
"$test" --no-skip --test-case='recorded launches'
