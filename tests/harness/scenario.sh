#!/bin/sh
# Run one script of tests/cli in an empty folder, with the functions below.  The first command that
# fails ends the test.
set -eu

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

skip() {
    printf 'SKIPPED: %s\n' "$*" >&2
    exit 77
}

# skip_part REASON: go on without one check.  If the rest pass, the test is reported as skipped.
skip_part() {
    printf '%s\n' "$*" >>"$_skipped"
}

netc() {
    "$NETC" "$@"
}

# assert_status STATUS COMMAND...: run it, and keep what it prints in the files stdout and stderr.
assert_status() {
    _expected=$1 _status=0
    shift
    printf '$ %s\n' "$*"
    "$@" >stdout 2>stderr || _status=$?
    head -n 40 stdout stderr
    [ "$_status" -eq "$_expected" ] || fail "exit status $_status, not $_expected: $*"
}

# assert_contains FILE TEXT
assert_contains() {
    grep -Fq -e "$2" "$1" || fail "$1 lacks: $2"
}

# assert_lacks FILE TEXT
assert_lacks() {
    [ -f "$1" ] || fail "$1 does not exist"
    ! grep -F -e "$2" "$1" || fail "$1 contains: $2"
}

# assert_same FILE FILE
assert_same() {
    diff -u "$1" "$2" || fail "$1 and $2 differ"
}

# assert_differ FILE FILE
assert_differ() {
    _status=0
    cmp -s "$1" "$2" || _status=$?
    [ "$_status" -eq 1 ] || fail "$1 and $2 are the same, or one is missing"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# holds CONDITION A B C: whether all three are numbers, and meet a condition on a, b and c.
holds() {
    LC_ALL=C awk -v a="$2" -v b="$3" -v c="$4" '
        function is_number(text) { return text ~ /^-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$/ }
        BEGIN { exit !(is_number(a) && is_number(b) && is_number(c) && '"$1"') }'
}

# assert_near ACTUAL EXPECTED TOLERANCE
assert_near() {
    holds 'a - b <= c && b - a <= c' "$@" || fail "got '$1', not $2 within $3"
}

# assert_between ACTUAL LOW HIGH
assert_between() {
    holds 'b <= a && a <= c' "$@" || fail "got '$1', not between $2 and $3"
}

# json_value FILE KEY...: print the number or word under the last key, looking for each key after
# the one before it.
json_value() {
    _file=$1
    shift
    _rest=$(tr -d '\n' <"$_file")
    for _key; do
        case $_rest in
        *\""$_key"\":*) _rest=${_rest#*\""$_key"\":} ;;
        *) fail "$_file lacks the key $_key" ;;
        esac
    done
    printf '%s\n' "${_rest%%[],\}]*}" | sed 's/^[ "]*//; s/[ "]*$//'
}

# tensors MODEL: what follows a model file's header, whose length stands in its first eight bytes.
tensors() {
    tail -c +"$((9 + $(od -A n -N 4 -t u4 "$1")))" "$1"
}

_script=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
_scratch=$(mktemp -d)
_skipped=$(mktemp)
trap 'rm -rf "$_scratch" "$_skipped"' EXIT
trap 'exit 99' HUP INT TERM
cd "$_scratch"
# shellcheck source=/dev/null
. "$_script"
[ ! -s "$_skipped" ] || skip "the rest passed, but $(sort -u "$_skipped")"
