# The scenario that tries the examples of the Markdown file $PAGE.  See "Examples in the docs" in
# tests/README.md.

pieces=$PWD/pieces
mkdir "$pieces" bin work
ln -s "$NETC" bin/netc
PATH=$PWD/bin:$PATH
cd work
ln -s "$EXAMPLES" examples
cp "$EXAMPLES/data/penguins.csv" .
needs=$TESTS_DIR/docs/$(basename "$PAGE" .md).sh

# A page's own script may redefine these.
cc() {
    # shellcheck disable=SC2086
    command $CC $CFLAGS -Wall -Wextra -Werror "$@"
}
afterwards() {
    :
}

# Of the functions that blocks.awk calls, each takes the number of a line of the page first.
excuse() {
    echo "$PAGE:$1: marked as $2"
}

save_block() {
    cp "$pieces/$1" "$2"
    cat "$pieces"/*.sh "$needs" 2>/dev/null | grep -Fqw -e "$2" || fail "$PAGE:$1: nothing uses $2"
}

train_block() {
    netc run "$pieces/$1" "$2" -o block.netm --set epochs=2 || fail "$PAGE:$1: it does not train"
}

run_command() {
    _printed=$pieces/printed
    printf '$ %s\n' "$(cat "$pieces/$1.sh")"
    # shellcheck source=/dev/null
    (. "$pieces/$1.sh") </dev/null >"$_printed" 2>&1 || {
        [ $? -eq 77 ] || fail "$PAGE:$1: $(cat "$_printed")"
        skip_part "$PAGE:$1: $(cat "$_printed")"
        return
    }
    cat "$_printed"
    [ ! -s "$pieces/$1" ] ||
        LC_ALL=C awk -v varies="${2-}" -f "$TESTS_DIR/harness/shown.awk" "$pieces/$1" "$_printed" ||
        fail "$PAGE:$1: the page shows other output"
}

# assert_keys SAMPLE.json COMMAND...: the command prints each key that the sample has.
assert_keys() {
    _keys=$(grep -o '"[^"]*":' "$1")
    shift
    assert_status 0 "$@"
    for _key in $_keys; do
        assert_contains stdout "$_key"
    done
}

# train_penguins: make penguins.netm.
train_penguins() {
    netc run examples/penguins.net penguins.csv -q >/dev/null
}

# mass_program: write mass.net, which is quick to train and has a value to tune.
mass_program() {
    cat >mass.net <<'END'
let rate = 0.01 in 0.001..0.1
inputs { sex, flipper_length_mm }
outputs { mass = body_mass_g }
network { dense(4) | tanh }
train { optimizer = adam(rate); epochs = 10 }
END
}

# random_table HEADER FIELDS: 200 rows, whose fields are awk expressions.
random_table() {
    LC_ALL=C awk -v OFS=, -v header="$1" \
        "BEGIN { srand(1); print header; for (row = 0; row < 200; row++) print $2 }"
}

# shellcheck source=/dev/null
[ ! -f "$needs" ] || . "$needs"
awk -v pieces="$pieces" -f "$TESTS_DIR/harness/blocks.awk" "$PAGE" >"$pieces/steps"
# shellcheck source=/dev/null
. "$pieces/steps"
afterwards

# Links to files must lead somewhere.
for _link in $(grep -o ']([^):#]*[)#]' "$PAGE" | sed 's/^..//; s/.$//'); do
    [ -e "$(dirname "$PAGE")/$_link" ] || fail "$PAGE links to $_link, which does not exist"
done
