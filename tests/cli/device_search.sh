# With a limit on flash or RAM and no network, `run` searches for the best model that fits.
awk 'BEGIN {
    srand(3)
    print "a,b,noise,kind,w,y,label"
    for (i = 0; i < 500; i++) {
        a = int(rand() * 1000) / 100; b = int(rand() * 1000) / 100; k = int(rand() * 3)
        y = 4 * sin(a) + b + 3 * k + rand() / 2
        print a "," b "," int(rand() * 1000) / 10 ",k" k "," 1 + i % 2 "," y "," (y > 9 ? "high" : "low")
    }
}' >all.csv
head -n 401 all.csv >data.csv
sed 2,401d all.csv >test.csv
program() {
    printf 'inputs { %s; y, label, w | drop }\n' "$1" | sed "s/$2, //" >m.net
    printf 'outputs { %s }\ndevice { flash = 4k; ram = 1k }\ntrain { effort = quick }\n' "$3" >>m.net
}

# The model fits, is close to the full one, and is the one that is saved and scored.
program 'rest()' y y
assert_status 0 netc run m.net data.csv --test test.csv --json --threads 1 --report page.html
cp stdout run.json
assert_between "$(json_value run.json device flash bytes)" 3000 4096
assert_between "$(json_value run.json device ram bytes)" 1 1024
assert_between "$(json_value run.json test r2)" 0.95 1
assert_between "$(json_value run.json search trials)" 2 3
assert_near "$(json_value run.json given_up y)" \
    "$(awk "BEGIN { print $(json_value run.json test rmse) / $(json_value run.json full_test rmse) - 1 }")" 1e-4
assert_contains page.html "than the full model"
assert_contains page.html ">Flash<"
assert_status 0 netc eval m.netm test.csv --json
assert_near "$(json_value stdout rmse)" "$(json_value run.json test rmse)" 1e-9

# Neither the threads nor the test rows have any part in it.
netc predict m.netm test.csv -q >first.csv
awk -F, -v OFS=, 'NR > 1 { $6 = -$6 } 1' test.csv >wrong.csv
assert_status 0 netc run m.net data.csv --test wrong.csv --threads 2 -o again.netm
assert_contains stdout 'model      full    linear'
assert_contains stdout 'Chose the best of'
netc predict again.netm test.csv -q >second.csv
assert_same first.csv second.csv

# A saved model goes on as it is, and must still fit.
assert_status 0 netc run m.net data.csv --test test.csv --from m.netm -o more.netm --json
assert_equal "$(json_value stdout parameters)" "$(json_value run.json parameters)"
assert_status 1 netc run m.net data.csv --from m.netm --set flash=2k -o more.netm
assert_contains stderr 'of flash, and may have 2,048'

# The program's own lines, its interval and its weights are kept, in float32 too.
program 'b | standardize(2); a | valid(0, 10, required = true); rest()' y 'y | standardize | interval(0.8)'
assert_status 0 netc run m.net data.csv --test test.csv --json --set cpu=cortex_m4 --set flash=6k \
    --set weight=w
assert_between "$(json_value stdout test coverage)" 0.6 0.97
assert_between "$(json_value stdout device flash bytes)" 3000 6144
netc inspect m.netm >model.txt
assert_contains model.txt 'standardize(2)'
assert_contains model.txt 'required = true'

# So are the meaning of a head, and the guarantee of `monotone`.
program 'b | monotone(up); rest()' y 'y | quantiles([0.1, 0.9])'
assert_status 0 netc run m.net data.csv --test test.csv --json --set flash=10k
assert_between "$(json_value stdout test r2)" 0.9 1
awk 'BEGIN { print "a,b,noise,kind"; for (i = -50; i < 150; i++) print "3," i / 10 ",1,k1" }' >sweep.csv
netc predict m.netm sweep.csv -q 2>/dev/null | LC_ALL=C awk -F, '
    NR > 1 { wrong += $2 > $1 || $1 > $3 || (NR > 2 && $1 < last); last = $1 }
    END { exit wrong || NR != 201 }' || fail "the quantiles cross, or the median falls"
awk -F, -v OFS=, 'NR > 1 { $6 = int(($6 + 5) * $5) } 1' all.csv >counts.csv
printf 'inputs { label | drop; rest() }\noutputs { y | poisson(exposure = w) }\n' >counts.net
assert_status 0 netc run counts.net counts.csv --json --set flash=4k --set effort=quick
assert_between "$(json_value stdout test r2)" 0.9 1

# After a split in time, the chosen student is taught again, from all the rows.
program 'rest()' label 'label | classes(threshold = best(f1))'
assert_status 0 netc run m.net data.csv --set split=ordered --json
assert_equal "$(json_value stdout refit rows)" 400
assert_between "$(json_value stdout test accuracy)" 0.85 1
assert_between "$(json_value stdout device flash bytes)" 2000 4096
assert_status 0 netc eval m.netm test.csv --json
assert_between "$(json_value stdout accuracy)" 0.85 1

assert_status 0 netc cv m.net data.csv --folds 2 --json
assert_between "$(json_value stdout accuracy mean)" 0.8 1
assert_status 1 netc tune m.net data.csv
assert_contains stderr 'nothing to tune'
assert_status 0 netc run m.net data.csv --set flash=1M --set ram=64k
assert_contains stdout 'The full model fits'
assert_status 1 netc run m.net data.csv --set validation=0 --set calibrate=false
assert_contains stderr 'validation rows'
for command in check run cv; do
    assert_status 1 netc $command m.net data.csv --set flash=300
    assert_contains stderr 'the room goes to: code'
    assert_contains stderr 'the smallest model'
done

# An interval that adapts is most of a tiny model, and the advice for that makes it fit.
program 'rest()' y 'y | interval(0.8)'
assert_status 1 netc check m.net all.csv --set flash=1k
assert_contains stderr 'allow it more room, or leave out `interval` or give it `units = 0`'
program 'rest()' y 'y | interval(0.8, units = 0)'
assert_status 0 netc check m.net all.csv --set flash=1k

# If only the newest rows' levels make the full model too large, the one that was scored is kept.
awk -F, -v OFS=, 'NR > 401 { $4 = "new" NR % 5 } 1' all.csv >later.csv
printf 'inputs { a; kind }\noutputs { y }\ntrain { effort = quick; split = ordered; epochs = 2 }\n' >later.net
echo 'device { cpu = avr }' >>later.net
assert_status 0 netc run later.net later.csv --set flash=1M --json
limit=$(($(json_value stdout device flash bytes) - 1))
assert_status 0 netc run later.net later.csv --set flash=$limit
assert_contains stdout 'The full model fits'
assert_contains stderr 'outgrows the device'
assert_lacks stdout 'Trained again'
assert_status 0 netc emit later.netm
assert_lacks later.h NEW1

# An interrupt keeps the full model, and the search can start again from that.
"$NETC" run m.net all.csv --set effort=thorough --set members=2 --set passes=3 --engine interp \
    --checkpoint 0.001 -o cut.netm >stdout 2>stderr &
while [ ! -e cut.unfinished.netm ]; do
    kill -0 $! || fail "the run ended early: $(cat stderr)"
    sleep 0.05
done
sleep 0.3
kill -INT $!
status=0
wait $! || status=$?
assert_equal $status 130
assert_status 0 netc run m.net all.csv --from cut.unfinished.netm --set passes=3 --json
assert_between "$(json_value stdout device flash bytes)" 2000 4096

# Of a window, it keeps only some features.
awk 'BEGIN {
    srand(5)
    print "run,x,z,motion"
    for (r = 0; r < 30; r++)
        for (t = 0; t < 160; t++)
            print r "," sin(t * (0.3 + r % 3 * 0.5)) + rand() "," rand() ",m" r % 3
}' >windows.csv
printf 'data { series = run; window = 32; hop = 8 }\noutputs { motion }\n' >w.net
printf 'device { flash = 10k; ram = 1500 }\ntrain { effort = quick }\n' >>w.net
assert_status 0 netc run w.net windows.csv --json
assert_between "$(json_value stdout test accuracy)" 0.9 1
assert_between "$(json_value stdout device flash bytes)" 1000 10240
assert_status 0 netc eval w.netm windows.csv --json
assert_between "$(json_value stdout accuracy)" 0.9 1

# A forecast keeps only some lags, and can be trained on.
awk 'BEGIN { srand(1); print "t,v"; for (i = 0; i < 900; i++) print i "," 3 * sin(i * 6.283 / 24) + rand() }' >load.csv
printf 'data { time = t; season = 24 }\noutputs { v | ahead(3) }\ntrain { effort = quick }\n' >f.net
assert_status 0 netc run f.net load.csv --set cpu=cortex_m4 --set flash=6k --json
assert_between "$(json_value stdout test r2)" 0.9 1
assert_status 0 netc run f.net load.csv --set cpu=cortex_m4 --set flash=6k --from f.netm -o on.netm

# Short of RAM alone, it gives up units before columns.
printf 'inputs { label | drop; rest() }\noutputs { y }\ndevice { cpu = avr; ram = 300 }\n' >r.net
assert_status 0 netc run r.net all.csv --set effort=quick --json
assert_between "$(json_value stdout device ram bytes)" 100 300
assert_between "$(json_value stdout test r2)" 0.95 1
