# Random programs and tables of series, for the tests of following them a row at a time.
. "$TESTS_DIR/harness/devices.sh"

# series_table SEED ROWS: interleaved series with gaps, skipped rows and a long pause.  The seed
# decides the kind of clock.
series_table() {
    LC_ALL=C awk -v seed="$1" -v rows="$2" "$UNIFORM"'
        # Days count from 2023-11-01, a Wednesday.  Clocks went back at 02:00 on the 5th.
        function date(day, year, month, size) {
            for (year = 2023 + 0 * (month = 11); ; month = month % 12 + 1) {
                size = month == 2 ? 28 + (year % 4 == 0) : 30 + (month + (month > 7)) % 2
                if (day < size) return sprintf("%d-%02d-%02d", year, month, day + 1)
                day -= size; year += month == 12
            }
        }
        function stamp(step, hour, second) {
            if (clock == 1) return sprintf("%.0f", 1700000000000 + 20 * step)
            if (clock == 2) return sprintf("%.3f", 86000 + 0.05 * (step + 0.3 * uniform()))
            if (clock == 3) {
                hour = 48 + step - (step > 49)
                return sprintf("%s %02d:00:00", date(int(hour / 24)), hour % 24)
            }
            if (clock == 4) return date(5 + 7 * int(step / 5) + step % 5)
            if (clock == 5) return sprintf("%d-%02d-01", 1990 + step / 12, 1 + step % 12)
            second = (86000 + 10 * step) % 86400
            return sprintf("%02d:%02d:%02d", second / 3600, second / 60 % 60, second % 60)
        }
        function cell(x) { return uniform() < 0.04 ? "" : sprintf("%.2f", x) }
        BEGIN {
            clock = seed % 7; count = seed % 3 == 1 ? 1 : 3
            split("North;south;East End", sites, ";"); split("idle;run;stop", modes, ";")
            print "site,unit,t,a,b,size,mode,y,kind"
            while (rows--) {
                s = 1 + int(uniform() * count)
                step[s] += ++seen[s] == 70 ? 40 : uniform() < 0.06 && (step[s] < 40 || step[s] > 51) ? 2 : 1
                a = sin(step[s] / (1 + s)) + uniform(); level[s] += uniform() - 0.5
                time = stamp(step[s])
                printf "%s,%d,%s,%s,%s,%.2f,%s,%s,%s\n", rows % 9 ? sites[s] : toupper(sites[s]),
                    s % 2, clock && clock < 3 && seen[s] % 37 == 0 ? "" : time, cell(a),
                    cell(20 + level[s]), 0.5 + 3 * uniform(), uniform() < 0.05 ? "" : modes[1 + int(uniform() * 3)],
                    cell(10 * s + a + level[s]), (a > 0.5 ? "up" : "down")
            }
        }'
}

# series_program SEED: any four seeds in a row take each line, and odd ones forecast.
series_program() {
    LC_ALL=C awk -v seed="$1" "$UNIFORM"'
        function from(least, most) { return least + int(uniform() * (most - least + 1)) }
        function maybe(line) { if ((++lines + number) % 4 == 0 || uniform() < 0.2) print "  " line }
        BEGIN {
            number = seed; clock = seed % 7; forecasts = seed % 2; uniform(); uniform()
            print "data {"
            if (number % 3 != 1) print "  series = " (number % 3 ? "site" : "[site, unit]")
            if (clock) print "  time = t"
            print forecasts ? "  season = " from(2, 7) : "  hop = " from(1, 6)
            print "}\ninputs {"
            maybe("a | diff | window(" from(8, 20) ") | spectrum(" from(1, 4) ") | standardize")
            maybe("b | ema(0." from(1, 9) ") | lag([0, " from(1, 30) "]) | standardize")
            maybe("ratio = a / size | window(" from(2, 12) ") | stats([mean, sd, max, slope]) | standardize")
            maybe("size | log | standardize | window(" from(2, 5) ")")
            maybe("mode | lag([1, " from(2, 6) "]) | onehot")
            maybe("a, b, size | window(" from(9, 24) ") | kernels(" from(1, 4) ")")
            maybe("a, size | window(" from(3, 16) ") | stats([min, skewness, change, latest]) | standardize")
            maybe("b | lag([0, 2], fill = " from(1, 4) ") | relative(" from(1, 30) ")")
            maybe("a | quantile | ema(0.3) | diff(" from(1, 3) ")")
            maybe("size | standardize")
            if (number % 3 == 0) print "  site"
            if (clock == 3 || clock == 6) print "  t | time_of_day | cyclic(24)"
            if (clock == 3 || clock == 4) print "  t | weekday | cyclic(7)"
            if (forecasts && number % 4 == 1) print "  y | lag([0, 1, 7]) | relative(7)"
            print "}\noutputs {"
            print forecasts ? "  y | ahead(" (number % 4 == 1 ? "[1, 3]" : 2) ") | relative(" from(1, 7) ")" \
                : number % 4 ? "  y" : "  kind"
            print "}\nnetwork { dense(6) | tanh }\ntrain { epochs = 2 }"
        }'
}

# series_model SEED OPTION...: trains m.netm, and leaves rows to follow in rows.csv.
series_model() {
    series_program "$1" | tee m.net
    series_table "$1" 500 >table.csv
    head -n 301 table.csv >rows.csv
    shift
    netc run m.net table.csv --threads 1 -q "$@" >run.log 2>&1 || fail "$(cat run.log)"
}

# series_self_test FLAG...: build m.c, and run its self-test twice on one state.
series_self_test() {
    cat >self_test.c <<'END'
#include "m.h"
int main(void) { static m_state state; return m_self_test(&state) || m_self_test(&state); }
END
    $CC $STRICT self_test.c "$@" -lm -o self_test || return 99
    ./self_test
}
