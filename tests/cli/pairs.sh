# Features go together, in every command, or are refused in words that name both.  The refusals are
# those of "Features that don't go together" in docs/limits.md.
. "$TESTS_DIR/harness/generated_c.sh"

# The days lie past 2059, where their count outgrows 16 bits.
LC_ALL=C awk -v seed=5 "$UNIFORM"'
    function any(choices, parts) { return parts[1 + int(uniform() * split(choices, parts, " "))] }
    function or_gap(cell) { return uniform() < 0.04 ? "" : cell }
    BEGIN {
        print "shop,day,x,z,grade,note,years,w,y,n,cost,fraud,kind"
        for (row = 0; row < 360; row++) {
            t = int(row / 4); x = 4 * uniform() - 2; z = uniform(); is_glad = uniform() < 0.5
            years = 0.2 + uniform(); level = 0.4 * x + z + is_glad + 0.3 * (t % 7 < 2)
            printf "s%d,2064-%02d-%02d,%s,%.2f,%s,%s,%.2f,%d,%s,%d,%.2f,%s,%s\n", row % 4,
                1 + (t > 30) + (t > 59), 1 + t - 31 * (t > 30) - 29 * (t > 59),
                or_gap(sprintf("%.2f", x)), z, any("A B C"),
                or_gap("the " any("box order parcel") " was " any(is_glad ? "fine good" : "late bad")),
                years, 1 + row % 3, or_gap(sprintf("%.2f", level + uniform())),
                2 * uniform() * years * exp(level), (0.5 + uniform()) * exp(level),
                (level + uniform() > 1.9 ? "yes" : "no"), (level > 1.5 ? "hi" : level > 0.7 ? "mid" : "lo")
        }
    }' >table.csv

# program FEATURE...: writes m.net, and t.csv without the columns that it has no use for.
program() {
    data= inputs= outputs= settings= blocks= ahead= bounds=
    for feature; do
        case $feature in
        window) data='window = 6; hop = 2' ;;
        forecast) data='hop = 1' ahead='| ahead([1, 2])' ;;
        lags) inputs="$inputs; x | tanh | lag([1, 2]) | standardize" ;;
        text) inputs="$inputs; note | text(buckets = 256)" ;;
        monotone) inputs="$inputs; z | monotone(up)" ;;
        interval) bounds='| interval(0.9)' ;;
        number) outputs="$outputs; y $ahead $bounds" ;;
        poisson) outputs="$outputs; n $ahead | poisson(exposure = years) $bounds" ;;
        tweedie) outputs="$outputs; n $ahead | tweedie(1.5) $bounds" ;;
        gamma) outputs="$outputs; cost $ahead | gamma $bounds" ;;
        quantiles) outputs="$outputs; y $ahead | quantiles([0.1, 0.9]) $bounds" ;;
        best) outputs="$outputs; fraud $ahead | classes(threshold = best(f1)) $bounds" ;;
        classes) outputs="$outputs; kind $ahead | classes $bounds" ;;
        weight) settings="$settings; weight = w" ;;
        in_time) settings="$settings; split = time(day)" ;;
        network) blocks="$blocks; let width = 4 in [4, 6]; network { dense(width) | relu }" ;;
        integer) blocks="$blocks; device { cpu = cortex_m0 }" ;;
        float) blocks="$blocks; device { cpu = cortex_m4 }" ;;
        integer_in_*) blocks="$blocks; device { cpu = cortex_m0; flash = ${feature##*_} }" ;;
        float_in_*) blocks="$blocks; device { cpu = cortex_m4; flash = ${feature##*_} }" ;;
        *) fail "no feature is called $feature" ;;
        esac
    done
    case $blocks in *network*) ;; *) settings="$settings; effort = quick" ;; esac
    echo "outputs { ${outputs#;} }; inputs { rest()$inputs }; train { epochs = 3$settings }$blocks" >m.net
    [ -z "$data" ] || echo "data { series = shop; time = day; $data }" >>m.net
    fields=3-5 field=0
    for column in $(head -n 1 table.csv | tr , ' '); do
        field=$((field + 1))
        ! grep -qw "$column" m.net || fields=$fields,$field
    done
    cut -d, -f "$fields" table.csv >t.csv
}

# Each row is a program.  Two of its features clash, and the error has the words after `:`.
while IFS=: read -r features words; do
    program $features
    assert_status 1 netc check m.net t.csv
    grep 'error: ' stderr | grep -q "$words" || fail "$features: no error has $words"
done <<'END'
number text integer:`device`.*`text`
number text float_in_64k:`device`.*`text`
forecast poisson:forecast.*`exposure`
interval quantiles:`quantiles`.*`interval
interval best:`classes`.*`interval
classes monotone:`monotone`.*3 classes
END

# attempt COMMAND ARGUMENT...: it works, unless `refused` has that command's words for its error.
attempt() {
    words=$(echo "$refused" | sed -n "s/^$1: *//p")
    shift
    if [ -z "$words" ]; then
        assert_status 0 netc "$@" --quiet
        ! grep -iw 'nan\|inf' stdout || fail "$features: $1 prints no number"
    else
        assert_status 1 netc "$@" --quiet
        grep 'error: ' stderr | grep -q "$words" || fail "$features: no error has $words"
        return 1
    fi
}

refusals_of() {
    case " $* " in *' window '* | *' forecast '*)
        printf '%s\n' 'onnx: ONNX.*series' "learn: can't train.*series" ;;
    *' text '*) echo 'onnx: ONNX.*`text`' ;;
    *' integer'*) echo "learn: can't train.*integer" ;;
    *' float_in_'*) echo 'learn: to learn.*flash' ;;
    esac
    case " $* " in *' integer'*) echo 'float: `--float`.*integer' ;; esac
    case " $* " in *_in_[0-9]*) echo 'tune: nothing to tune.*`device`' ;; esac
}

program number
netc run m.net t.csv --quiet >/dev/null 2>&1
has_onnx=yes
if netc emit m.netm --format onnx 2>&1 | grep -q 'built without ONNX'; then
    has_onnx=
    skip_part 'this build has no ONNX'
fi

# Each row is a program that goes through every command.  Generated C must answer as `predict` does.
while read -r features; do
    echo "== $features"
    program $features
    refused=$(refusals_of $features)
    attempt run run m.net t.csv --json --report run.html
    attempt eval eval m.netm t.csv --by grade
    attempt explain explain m.netm t.csv --report explain.html
    head -n 41 t.csv >few.csv
    attempt rows explain m.netm few.csv --rows --report rows.html
    attempt prune prune m.netm t.csv -o pruned.netm
    attempt from run m.net t.csv --from m.netm --set epochs=0 -o more.netm
    attempt cv cv m.net t.csv --folds 2 --predictions folds.csv
    attempt curve curve m.net t.csv --repeats 1 --sizes 80,200
    attempt tune tune m.net t.csv --trials 1 || :
    attempt package emit m.netm --package cmake -o package
    attempt learn emit m.netm --learn || :
    [ -z "$has_onnx" ] || attempt onnx emit m.netm --format onnx || :
    if attempt float emit m.netm --float --main; then
        assert_agreement m t.csv 1e-3
    else
        attempt emit emit m.netm --main
        assert_agreement m t.csv 0
    fi
done <<'END'
text poisson quantiles monotone weight in_time
text window lags best weight
text forecast interval gamma
forecast quantiles best monotone weight network float
forecast classes integer_in_12k
window interval poisson monotone network integer
window lags tweedie classes float_in_16k
quantiles monotone weight integer_in_4k
interval tweedie number in_time integer_in_12k
classes best weight integer_in_4k
poisson best monotone float_in_6k
END
