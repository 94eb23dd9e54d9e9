# A table and a program that use most of what generated C can hold, for the tests of firmware.
. "$TESTS_DIR/harness/generated_c.sh"

# varied_model NAME: trains NAME.netm on table.csv.
varied_model() {
    LC_ALL=C awk -v seed=11 "$UNIFORM"'
        function any(choices, parts) { return parts[1 + int(uniform() * split(choices, parts, ";"))] }
        BEGIN {
            print "a,size,site,grade,code,day,stamp,y,kind"
            for (row = 0; row < 200; row++) {
                a = 4 * uniform() - 2; size = 0.01 + 9 * uniform() ^ 3
                printf "%s,%.3f,%s,%s,%s,2024-%02d-15,2024-03-%02d %02d:%02d:00,%.3f,%s\n",
                    row % 3 ? sprintf("%.3f", a) : row % 2 ? "" : -200, size,
                    any("North End;south;Gr\303\274n"), any("low;mid;high;"), any("1;2.5;x"),
                    1 + row % 12, 1 + row % 28, row % 24, row % 59,
                    a * size + row % 24 / 9, (a > 1 ? "up" : a < -1 ? "down" : "level")
            }
        }' >table.csv
    cat >"$1.net" <<'END'
data { missing = [-200, "none"] }
inputs {
  a | impute(mean, flag = true) | standardize
  size | quantile
  size | log1p | standardize
  site | embed(2)
  grade | ordinal(["low", "mid", "high"])
  code | onehot
  day | day_of_year | cyclic(365.25)
  stamp | time_of_day | cyclic(24)
}
outputs { y; kind }
network { dense(45) | gelu | dense(20) | elu | dense(8) | softplus | dense(6) | tanh }
train { epochs = 5 }
END
    netc run "$1.net" table.csv -q >/dev/null 2>&1
}

AVR='-mmcu=atmega328p -Os'

# has_avr: whether there are tools to build for an Arduino Uno, and to run that.
has_avr() {
    has avr-gcc && $CC "$TESTS_DIR/harness/uno.c" -lsimavr -o uno 2>/dev/null ||
        { skip_part "there is no avr-gcc, or no libsimavr" && false; }
}

# The rules of MISRA C that the docs say are broken, as cppcheck names them.
documented_deviations() {
    sed -n '/^## MISRA/,/^## [^M]/s/^| \([0-9]*\.[0-9]*\) |.*/misra-c2012-\1/p' \
        "$TESTS_DIR/../docs/firmware.md" | sort
}

# misra_findings FLAG...: what cppcheck finds in m.c.
misra_findings() {
    cppcheck -q --addon=misra --enable=style --template='{id} {code}' "$@" m.c 2>&1 |
        grep '^[a-z]' | grep -v '^misra-c2012-12.1 .* ? ([a-z0-9]* [-+*/] [a-z0-9.]*) :'
}
