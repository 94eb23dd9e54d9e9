#!/bin/sh
# Run `netc check` on one program of tests/golden, with the table of the same name if there is one,
# and compare what it prints with the expected file.  UPDATE_GOLDEN=yes rewrites that file instead.
set -eu

cd "$(dirname "$1")"
kind=$(basename "$PWD")
name=$(basename "$1" .net)
actual=$(mktemp)
trap 'rm -f "$actual"' EXIT

set -- "$name.net"
if [ -f "$name.csv" ]; then
    set -- "$@" "$name.csv"
fi

status=0
expected_status=0
if [ "$kind" = errors ]; then
    expected=$name.err
    "$NETC" check "$@" >/dev/null 2>"$actual" || status=$?
    if grep -Eq '^([^ ]+ )?error: ' "$actual"; then
        expected_status=1
    fi
else
    expected=$name.$kind
    # A large plan is cut up for the cores of the machine, unless it is held to one.
    "$NETC" check "$@" --show "$kind" --threads 1 >"$actual" || status=$?
fi

if [ "$status" -ne "$expected_status" ]; then
    cat "$actual"
    echo "netc exited with status $status, not $expected_status"
    exit 1
fi
if [ "${UPDATE_GOLDEN-}" = yes ]; then
    cat "$actual" >"$expected"
fi
diff -u "$expected" "$actual"
