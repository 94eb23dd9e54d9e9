#!/bin/sh
# seed.sh SOURCE-FOLDER CORPUS-FOLDER: first inputs for the fuzzers, from the tests and examples.
set -eu
mkdir -p "$2/program" "$2/table" "$2/model"

find "$1/examples" "$1/tests" -name '*.net' | while read -r program; do
    table=${program%.net}.csv
    [ -f "$table" ] || table=$(dirname "$program")/rows.csv
    {
        cat "$program"
        [ ! -f "$table" ] || { printf '\0' && head -n 25 "$table"; }
    } >"$2/program/$(basename "$program")"
done

find "$1/examples" "$1/tests" -name '*.csv' | while read -r table; do
    head -n 25 "$table" >"$2/table/$(basename "$table")"
done
gzip <"$1/tests/formats/rows.csv" >"$2/table/rows.csv.gz"
count=0
sed -n 's/^ *{"\(\([^"\\]\|\\.\)*\\n\)".*/\1/p' "$1"/tests/unit/table_*.c | sed 's/\\"/"/g' |
    while read -r text; do
        count=$((count + 1))
        env printf %b "$text" >"$2/table/case-$count" 2>/dev/null || true
    done
for setting in separator=tab decimal=, header=false skip=1 encoding=latin1 dates=%Y-%m-%d missing=2 text=x; do
    { cat "$1/tests/formats/rows.csv" && printf '\0%s' "$setting"; } >"$2/table/${setting%=*}"
done

find "$1/tests" -name '*.netm' -exec cp {} "$2/model" \;
