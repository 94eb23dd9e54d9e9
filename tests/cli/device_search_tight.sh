# With little room, the search still finds what a person would.

# A forecast keeps its lags, though the parts of the date are cheaper inputs.
awk 'BEGIN {
    srand(2)
    print "date,load"
    for (i = 0; i < 900; i++) {
        day = int(i / 24)
        load = 20 + 4 * sin(i * 6.2832 / 24) + 2 * (day % 7 < 5) + 2 * rand()
        printf "2020-%02d-%02d %02d:00:00,%.2f\n", 1 + day / 31, 1 + day % 31, i % 24, load
    }
}' >load.csv
printf 'data { time = date }\noutputs { load | ahead(3) | interval(0.9) }\ntrain { effort = quick }\n' >f.net
assert_status 0 netc run f.net load.csv --set cpu=avr --set flash=24k --set ram=1600 --json
assert_between "$(json_value stdout test r2)" 0.8 1
netc inspect f.netm >saved.txt
assert_contains saved.txt 'lag('

# The saved network is the one that was scored, or the summary names it.
for flash in 14k 16k; do
    assert_status 0 netc run f.net load.csv --set cpu=cortex_m0 --set flash=$flash --set ram=2k
    saved=$(netc inspect f.netm | sed -n 's/^Network: \(.* units\).*/\1/p')
    grep -qE "^Network: $saved|the one that was scored: $saved" stdout ||
        fail "the summary does not name the saved network, of $saved"
done

# Filters alone tell these gestures apart, and statistics don't.
awk -f "$EXAMPLES/series/tables.awk" -v table=gestures >gestures.csv
printf 'data { series = recording; time = ms; window = 50; hop = 10 }\noutputs { gesture }\n' >g.net
assert_status 0 netc run g.net gestures.csv --set cpu=avr --set flash=20k --set ram=1400
assert_between "$(awk '$1 == "accuracy" { print $2 + 0 }' stdout)" 90 100
assert_contains stdout "times the full model's"
assert_lacks stderr 'no better than'
assert_status 1 netc emit g.netm --learn
assert_contains stderr 'netc run --from'

# Warnings are of the model that is saved, however good the full one is.
assert_status 0 netc run g.net gestures.csv --set cpu=avr --set flash=8150 --set effort=quick
assert_contains stderr 'no better than a constant'
assert_contains stderr 'allow more `flash` or `ram`'

# RAM has rings for three of six channels.  The first three tell all the classes apart, and the others
# are noisy copies of them.
awk 'BEGIN {
    srand(1)
    print "take,a,b,c,d,e,f,move"
    for (take = 0; take < 80; take++)
        for (i = 0; i < 300; i++) {
            move = take % 8
            a = move % 2 + rand()
            b = (1 + int(move / 2) % 2) * (rand() - 0.5)
            c = sin(i * (move < 4 ? 0.3 : 0.9)) + rand() / 5
            printf "%d,%.2f,%.2f,%.2f,%.2f,%.2f,%.2f,m%d\n", take, a, b, c, a + rand(), b + rand(), c + rand(), move
        }
}' >moves.csv
printf 'data { series = take; window = 100; hop = 25 }\noutputs { move }\n' >m.net
for seed in 2 3; do
    assert_status 0 netc run m.net moves.csv --set cpu=avr --set ram=1600 --set effort=quick --set seed=$seed --json
    assert_between "$(json_value stdout test accuracy)" 0.85 1
done
# An interval's tables grow in training, which must not cost the columns or the hidden layer.
awk 'BEGIN {
    srand(4)
    print "adc,temp,rh,gas"
    for (i = 0; i < 900; i++) {
        adc = int(4096 * rand()); temp = 40 * rand(); rh = 20 + 70 * rand()
        printf "%d,%.2f,%.1f,%.3f\n", adc, temp, rh, (adc / 800) ^ 2 + temp / 5 + rh / 25 + rand() / 2
    }
}' >gas.csv
printf 'outputs { gas | interval(0.9) }\ndevice { cpu = cortex_m0; ram = 1k }\n' >r.net
assert_status 0 netc run r.net gas.csv --set flash=5k --json
assert_between "$(json_value stdout test r2)" 0.995 1
