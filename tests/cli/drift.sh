# A column that has moved as a whole draws a warning; the rows of one day or one site draw none.
. "$TESTS_DIR/harness/generated_c.sh"

# weather SEED ROWS [SITE [DAY]]: readings in Celsius and in Fahrenheit, from 20 sites on 30 days.
weather() {
    LC_ALL=C awk -v seed="$1" -v rows="$2" -v site="${3-}" -v day="${4-}" "$UNIFORM"'
        function bell() { return uniform() + uniform() + uniform() - 1.5 }
        BEGIN {
            print "site,altitude,date,serial,celsius,fahrenheit,humidity,rain,snow,y"
            for (i = 0; i < rows; i++) {
                s = site == "" ? int(20 * uniform()) : site; d = day == "" ? int(30 * uniform()) : day
                printf "s%d,%.1f,2024-03-%02d,%.1f,%.1f,%.1f,%s,%.1f,%s,%.3f\n", s, 10.5 * s * s, d + 1,
                    i / 2, d + 8 * bell(), 32 + 1.8 * (d - 4 + 24 * bell()),
                    i % 10 ? int(60 + 25 * bell()) : "", d % 5 ? 0 : 9 * uniform(),
                    s ? sprintf("%.2f", uniform()) : "", uniform()
            }
        }'
}
weather 1 2000 >data.csv
weather 2 300 >new.csv
echo 'outputs { y }; network { }; train { epochs = 1 }' >model.net
assert_status 0 netc run model.net data.csv

# changed COLUMN EXPRESSION: new.csv with another value for each `v` of that column.
changed() {
    LC_ALL=C awk -F, -v OFS=, -v i="$1" 'NR > 1 { v = $i; $i = '"$2"' } { print }' new.csv >changed.csv
}
moved() {
    for command in predict eval; do
        assert_status 0 netc $command model.netm changed.csv
        assert_equal "$(grep -c 'has moved' stderr)" 1
        assert_contains stderr "warning: \`$1\` has moved far from training in changed.csv"
        assert_contains stderr "$2"
    done
    assert_status 1 netc predict model.netm changed.csv --strict
}
steady() {
    assert_status 0 netc predict model.netm "$1"
    assert_lacks stderr 'has moved'
}

changed 5 'v * 1.8 + 32' && moved celsius 'as if it were in Fahrenheit'
changed 6 '(v - 32) / 1.8' && moved fahrenheit 'as if it were in Celsius'
changed 5 'v + 35' && moved celsius 'it is mostly'
changed 7 'v == "" ? v : v / 100' && moved humidity '100 times as small'
changed 5 21.5 && moved celsius 'stuck at 21.5'
changed 7 55 && moved humidity 'stuck at 55'
changed 7 '""' && moved humidity 'all of its values are missing'
head -n 100 changed.csv >short.csv
steady short.csv

assert_status 0 netc predict model.netm new.csv --strict
changed 4 'v + 1200' && steady changed.csv
changed 3 '"2024-04-20"' && steady changed.csv
for site in 0 7 19; do
    weather 3 200 $site >site.csv && steady site.csv
done
for day in 0 1 14 29; do
    weather 4 200 '' $day >day.csv && steady day.csv
done

# Generated C flags a field that was left at 0, where 0 is no likely value, and says which.
LC_ALL=C awk -v seed=6 "$UNIFORM"' BEGIN {
    print "age,bmi,dose,y"
    for (i = 0; i < 300; i++) printf "%d,%.2f,%.3f,%d\n", 18 + 60 * uniform(), 18 + 22 * uniform(), uniform(), i
    }' >people.csv
assert_status 0 netc run model.net people.csv
cat >call.c <<'END'
#include <stdio.h>
#include "model.h"
int main(void)
{
    static model_scratch scratch;
    const model_input rows[] = {{.age = 50, .bmi = 25}, {.age = 50, .dose = 1}, {500, 25, 1}};
    for (int i = 0; i < 3; i++) {
        model_output out;
        const char *name = model_out_of_range(&rows[i], &scratch);
        printf("%d %s;", model_predict(&rows[i], &out), name ? name : "none");
    }
    return 0;
}
END
for precision in '' --float; do
    netc emit model.netm $precision >/dev/null
    $CC $STRICT call.c model.c -lm -o call
    assert_equal "$(./call)" '0 none;2 bmi;2 age;'
done
