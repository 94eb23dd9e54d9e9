# What the default recipe must get right with no tuning.  Two members keep this quick.
echo 'outputs { y }' >bare.net
run() {
    assert_status 0 netc run bare.net "$@" --set members=2 --json
}

# plane ROWS LEAST WIDTH: y = 3a - 2b + c/2, with noise of sd 0.029, and a in the range given.
plane() {
    awk -v rows="$1" -v least="$2" -v width="$3" 'BEGIN {
        srand(rows)
        print "a,b,c,y"
        for (i = 0; i < rows; i++) {
            a = least + width * rand(); b = rand() + rand(); c = 3 * rand()^3
            printf "%.4f,%.4f,%.4f,%.4f\n", a, b, c, 3 * a - 2 * b + c / 2 + (rand() - 0.5) / 10
        }
    }'
}
plane 1000 0 1 >plane.csv
run plane.csv
assert_between "$(json_value stdout y rmse)" 0.02 0.036

# Half a range further out, a flat prediction would be off by 1.5.
plane 100 1.4 0.2 >beyond.csv
assert_status 0 netc eval bare.netm beyond.csv --json
assert_between "$(json_value stdout y rmse)" 0 0.3

# With targets that are noise, a model is no better than the constant, and hardly worse.
noise() {
    awk -v format="$1" 'BEGIN {
        srand(2)
        print "a,b,g,y"
        for (i = 0; i < 1500; i++)
            printf "%.3f,%d,g%d," format "\n", rand(), 9 * rand(), 60 * rand(), 3 * rand()
    }' >noise.csv
    run noise.csv --set test=0.6
    own=$(json_value stdout y "$2")
    assert_between "$(awk "BEGIN { print $own / $(json_value stdout constant y "$2") }")" 0.99 1.03
}
noise %.3f rmse
noise k%d log_loss

# Weekends, summers and growth carry on into a year that training never saw.
awk 'BEGIN {
    split("31 28 31 30 31 30 31 31 30 31 30 31", lengths)
    print "day,y" >"past.csv"; print "day,y" >"future.csv"
    for (year = 2021; year <= 2023; year++)
        for (month = 1; month <= 12; month++)
            for (day = 1; day <= lengths[month]; day++) {
                y = count / 200 + 4 * (count % 7 == 1 || count % 7 == 2) - 3 * cos(count++ * 6.2832 / 365)
                printf "%d-%02d-%02d,%.3f\n", year, month, day, y >(year < 2023 ? "past.csv" : "future.csv")
            }
}'
run past.csv --test future.csv
assert_between "$(json_value stdout y r2)" 0.9 1

# Among known days, near hours are alike: here `y` wanders, with a memory of some ten hours.
awk 'BEGIN {
    srand(3)
    print "day,hour,y"
    for (i = 0; i < 2016; i++)
        printf "2024-%02d-%02d,%d,%.3f\n", 1 + i / 672, 1 + i % 672 / 24, i % 24,
            y = 0.9 * y + rand() - 0.5
}' >hours.csv
run hours.csv --set split=random
assert_between "$(json_value stdout y r2)" 0.7 1

# A spline is a straight line between its knots, and zero beyond them.
awk 'BEGIN { print "x,y"; for (i = 0; i <= 200; i++) print i / 100 "," 5 + (i < 100 ? i : 200 - i) }' >tent.csv
echo 'inputs { x | spline(1, 3) }; outputs { y | raw }; network { output(bias = false) }
    train { optimizer = lbfgs; test = 0; validation = 0 }' >tent.net
assert_status 0 netc run tent.net tent.csv
for pair in 0:5 0.25:30 1:105 1.5:55 9:0; do
    assert_near "$(printf 'x\n%s\n' "${pair%:*}" | netc predict tent.netm - | tail -n 1)" "${pair#*:}" 0.1
done

# Odd tables: twenty rows, one input, a class of one row, no input, and 10,000 levels.
head -n 21 plane.csv >twenty.csv
run twenty.csv
assert_between "$(json_value stdout y r2)" 0.5 1
awk 'BEGIN { print "x,y\n100,lone"; for (i = 0; i < 60; i++) print i "," (i < 30 ? "low" : "high") }' >lone.csv
run lone.csv
assert_between "$(json_value stdout y accuracy)" 0.8 1
cut -d, -f2 lone.csv >alone.csv
assert_status 1 netc run bare.net alone.csv
assert_contains stderr 'no column of alone.csv is left to be an input'
assert_contains stderr 'help: every column is dropped, empty or has another use'
awk 'BEGIN { print "code,y"; for (i = 0; i < 70000; i++) print "c" i % 10000 "," i % 10000 % 7 }' >levels.csv
run levels.csv --set epochs=2 --set width=16
assert_between "$(json_value stdout y r2)" 0.5 1

# Of hundreds of numbers, only the most telling get sines.
awk 'BEGIN { for (i = 0; i < 30; i++) for (k = 0; k <= 300; k++)
    printf "%s%s", i ? int(9 * rand()) : k < 300 ? "px" k : "y", k < 300 ? "," : "\n" }' >wide.csv
assert_status 0 netc init wide.csv --target y
assert_contains stdout 'px0..px299'
assert_equal "$(grep -c '| waves' stdout) $(grep -c '| select([0-9]*) *| waves' stdout)" '1 1'

# Row numbers that start again, where two tables were joined, are no input.
awk 'BEGIN { print ",x,y"; for (i = 0; i < 300; i++) print i % 200 "," i % 7 "," (i < 200) }' >joined.csv
echo 'outputs { y }' >joined.net
assert_status 0 netc check joined.net joined.csv
assert_contains stderr 'left out `c1`, which is unnamed, like row numbers'
awk -F, -v OFS=, '{ print $2, $1, $3 }' joined.csv >inner.csv
assert_status 0 netc check joined.net inner.csv
assert_lacks stderr 'row numbers'
