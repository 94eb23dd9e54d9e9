# The harness itself: each assertion passes when it should, and fails when it should.
refuses() {
    if ("$@") >/dev/null 2>&1; then
        fail "passed: $*"
    fi
}

# Every graph and plan of the suite is verified.
assert_equal "${NETC_VERIFY-}" 1

echo '{"rows": {"test": 7}, "test": {"y": {"rmse": 1.5e-3, "kind": "number"}}}' >a.json
echo other >b.txt

assert_status 3 sh -c 'echo out; echo err >&2; exit 3'
assert_contains stdout out
assert_lacks stderr out
assert_differ a.json b.txt
assert_equal "$(json_value a.json rows test)" 7
assert_equal "$(json_value a.json y kind)" number
assert_near "$(json_value a.json y rmse)" 0.001 0.0006
assert_between 10 9 11

refuses assert_status 0 false
refuses assert_contains b.txt absent
refuses assert_lacks b.txt other
refuses assert_lacks missing.txt other
refuses assert_same a.json b.txt
refuses assert_differ a.json a.json
refuses assert_differ a.json missing.txt
refuses assert_equal 1 2
refuses assert_near 1 2 0.5
refuses assert_near 2 1 0.5
refuses assert_near nan 0 1
refuses assert_near '' 0 1
refuses assert_between 8 9 11
refuses assert_between 12 9 11
refuses json_value a.json absent

# A check that can't run makes a skip, which hides no failure.
harness=$TESTS_DIR/harness
echo '. "$TESTS_DIR/harness/generated_c.sh"; ! has no-such-tool; echo went on' >partial.sh
assert_status 77 sh "$harness/scenario.sh" partial.sh
assert_contains stdout "went on"
assert_contains stderr "there is no no-such-tool"
echo 'fail later' >>partial.sh
assert_status 1 sh "$harness/scenario.sh" partial.sh

printf '```console\n$ skip no tool\nits output\n```\n' >page.md
assert_status 77 sh "$harness/markdown.sh" page.md
printf '```console\n$ false\n```\n' >>page.md
assert_status 1 sh "$harness/markdown.sh" page.md

assert_status 0 sh "$harness/unit.sh" echo '[       OK ] a'
assert_status 77 sh "$harness/unit.sh" echo '[  SKIPPED ] a'
assert_status 2 sh "$harness/unit.sh" sh -c 'echo "[  SKIPPED ] a"; exit 2'
