# Rules of the source tree that the compiler cannot hold.  includes.sh has the order of the folders.
build=$(dirname "$NETC")
here=$PWD
cd "$TESTS_DIR/.."

# Only the stages and the resolver may know a stage by its name; all else asks for its traits.
"$NETC" generate reference | sed -n '/^## Stages/,/^## Settings/s/^### `\([a-z_0-9]*\).*/"\1"/p' >"$here/names"
assert_contains "$here/names" '"dense"'
find src -name '*.[ch]' ! -path 'src/language/stages/*' ! -path 'src/language/program/*' >"$here/files"
xargs grep -nE '\<call_is|stage_find|choices_find|formula_stage|(cmp|strstr).*signature(->|\.)name' \
    <"$here/files" | grep -v '^src/language/manual/' >"$here/found" || :
grep -v -e '^src/data/' -e '^src/core/' "$here/files" | xargs grep -nE 'str[a-z]*cmp|strstr' |
    grep -Ff "$here/names" >>"$here/found" || :
assert_equal "$(cat "$here/found")" ""

# Each type's name is defined once.
find src runtime grammar -name '*.[chly]' | xargs sed -nE \
    -e 's/^\} ([A-Z][A-Za-z0-9]*);.*/\1/p' \
    -e 's/^typedef [^(]*[ *]([A-Z][A-Za-z0-9]*)\(.*/\1/p' \
    -e 's/^typedef .*[ *]([A-Z][A-Za-z0-9]*);.*/\1/p' | sort >"$here/types"
assert_contains "$here/types" RowSource
assert_equal "$(uniq -d "$here/types")" ""

# No files call each other in a circle.  tsort fails if the calls between objects have a loop.
find src runtime -name '*.c' | sed 's/c$/o/p; s|[^/]*$|.libs/&|' | while read -r object; do
    [ ! -f "$build/$object" ] || (cd "$build" && nm -A -P -g "$object" | sed 's|\.libs/||')
done >"$here/symbols"
awk '$3 == "T" { home[$2] = $1 } $3 == "U" { wants[NR] = $1 " " $2 }
     END { for (i in wants) { split(wants[i], it); if (it[2] in home) print it[1], home[it[2]] } }' \
    "$here/symbols" >"$here/calls"
assert_contains "$here/calls" "driver.o: src/pipeline/bind/bind.o:"
tsort "$here/calls" >/dev/null
