# The man page and the completions have every command and option, and bash completes with them.
netc generate man | sed 's/\\-/-/g' >man
netc generate zsh >zsh
netc generate bash -o bash
assert_status 2 netc generate fish

for command in $(netc --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    assert_contains man ".SS \"netc $command"
    assert_contains zsh "'$command:"
    for option in $(netc "$command" --help | sed -n 's/^  ...  *\(--[a-z0-9-]*\) .*/\1/p'); do
        assert_contains man "\\fB$option\\fR"
        assert_contains zsh "*$option"
        echo "$option" >>checked
    done
done
assert_contains checked --engine

command -v bash >/dev/null || skip "there is no bash"

# What bash offers for the last of these words.
offers() {
    # shellcheck disable=SC2016
    bash -c '. ../bash; COMP_WORDS=(netc "$@"); COMP_CWORD=$#; _netc
             printf "%s\n" "${COMPREPLY[@]}"' bash "$@" | LC_ALL=C sort | paste -s -d , -
}
mkdir files
cd files
touch 'a b.net' a.netm a.csv
assert_equal "$(offers pred)" predict
assert_equal "$(offers run '')" 'a b.net'
assert_equal "$(offers predict --threads 2 -q '')" a.netm
assert_equal "$(offers run --engine = jit m.net a.c)" a.csv
assert_equal "$(offers run m.net a.csv '')" 'a b.net,a.csv,a.netm'
assert_equal "$(offers emit a.netm '')" ''
assert_equal "$(offers run --eng)" --engine
assert_equal "$(offers run --engine '')" auto,interp,jit
assert_equal "$(offers run --engine = j)" jit
assert_equal "$(offers run --threads '')" ''
assert_equal "$(offers fmt --check m.net n.net '')" 'a b.net'
