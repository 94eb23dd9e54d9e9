# Each piece of advice comes with its fault, and goes once its fix is made.

awk 'BEGIN {
    srand(1)
    print "x,z,big,skewed,spiked,windDir,c7,hours_worked,rare,y,stars,label,echo,code,closed_on"
    for (i = 0; i < 600; i++) {
        x = rand(); z = rand(); y = x + z + 0.3 * rand()
        printf "%.5f,%.5f,%.1f,%.2f,%.3f,%d,%d,%d,%d,%.5f,%d,%s,%.4f,k%d,%s\n", x, z,
            5000 + 900 * rand(), exp(3 + 2 * sqrt(-2 * log(1 - rand())) * cos(6.283 * rand())),
            i % 100 ? rand() : -60 - i / 1000, 360 * rand(), i % 24, 23.9 * rand() ^ 4, i % 150 == 0, y,
            1 + 2 * y, (y > 1.1 ? "yes" : "no"), exp(-y), 2 * (y > 1.1) + i % 2,
            (y > 1.1 ? "2024-03-" 10 + i % 19 : "")
    }
}' >data.csv

# advised TEXT PROGRAM [TABLE]
advised() {
    echo "$2" >model.net
    assert_status 0 netc check model.net "${3-data.csv}" -q
    assert_contains stderr "$1"
    assert_equal "$(grep -c '^model.net:1:[0-9]*: warning: ' stderr) $(grep -c '^help: ' stderr)" "1 1"
}
silent() {
    echo "$1" >model.net
    assert_status 0 netc check model.net "${2-data.csv}" -q
    assert_equal "$(cat stderr)" ""
}
net='network { dense(8) | relu }'

silent "inputs { x, z, big, rare, hours_worked }; outputs { y }; $net"
silent 'inputs { x, z, big, skewed, spiked, windDir, c7, rare }; outputs { y; label }'
cut -d, -f1-10 data.csv >honest.csv
silent "$(netc init honest.csv --target y -q)" honest.csv
silent "$(cat "$EXAMPLES/penguins.net")" "$EXAMPLES/data/penguins.csv"

advised '`big` reaches the network unscaled' "inputs { x, big | raw }; outputs { y }; $net"
silent "inputs { x | raw; small = big / 5000 | raw }; outputs { y }; $net"
advised 'must predict `big` unscaled' "inputs { x }; outputs { big | raw }; $net"
advised 'the same goes for `twice`' "inputs { big | raw; twice = 2 * big | raw }; outputs { y }; $net"

# Logarithms, ranks and robust losses do as much harm as good to heavy tails, so none is advised.
silent "inputs { x, skewed, spiked }; outputs { y }; $net"
silent 'inputs { x }; outputs { skewed; spiked }'

advised '`windDir | cyclic(360)`' "inputs { x, windDir }; outputs { y }; $net"
advised '`c7 | cyclic(24)`' "inputs { x, c7 }; outputs { y }; $net"
silent "inputs { x, c7; c7 | cyclic(24); windDir | cyclic(360) }; outputs { y }; $net"

silent 'inputs { x, z }; outputs { stars }'
assert_status 0 netc check model.net data.csv
assert_contains stderr 'note: `stars` is predicted by regression'
sed 1s/stars/star_class/ data.csv >numbered.csv
advised '`star_class | classes`' 'inputs { x, z }; outputs { star_class }' numbered.csv
silent 'inputs { x, z }; outputs { stars | classes }'
silent 'inputs { x, z }; outputs { stars | standardize }'

advised 'far too few for 66,' 'inputs { x, z }; outputs { y }; network { repeat(2, dense(256) | relu) }'
silent 'inputs { x, z }; outputs { y }; network { repeat(2, dense(256) | relu | dropout(0.2)) }'

advised '`echo` gives `y` away' 'inputs { x, z, echo }; outputs { y }'
advised '`code` gives `label` away' 'inputs { x, z, code }; outputs { label }'
advised '`closed_on` gives `label` away' 'inputs { x, z, closed_on }; outputs { label }'
cut -d, -f1,2,10,13 data.csv >leaky.csv
advised '`inputs { echo | drop; rest() }`' 'outputs { y }' leaky.csv
silent 'inputs { echo | drop; rest() }; outputs { y }' leaky.csv
silent 'inputs { echo }; outputs { y }'

# Copies are no leak, however many; and coarse columns that coincide are no copies.
cut -d, -f1,2,10 data.csv | awk '{ for (i = 0; i < (NR > 1 ? 20 : 1) && NR < 200; i++) print }' >copies.csv
advised '100% of the test rows repeat a training row' 'outputs { y }; train { split = random }' copies.csv
assert_contains stderr 'split = auto'
silent 'outputs { y }' copies.csv
awk '{ print (NR > 1 ? NR : "row") "," $0 }' copies.csv >counted.csv
advised '100% of the test rows repeat a training row' 'outputs { y }; train { split = random }' counted.csv
silent 'inputs { x, z }; outputs { y }; train { split = by(x, z) }' copies.csv
awk 'BEGIN { print "a,b,c,odd"
    for (i = 0; i < 400; i++) print i % 2 "," i % 3 "," i % 5 "," (i % 2 + i % 3 + i % 5) % 2 }' >coarse.csv
silent 'outputs { odd }' coarse.csv
silent 'outputs { odd }; train { split = random }' coarse.csv

# `run` gives the same advice, and more once it has trained.
# after TEXT PROGRAM [OPTION ...]
after() {
    text=$1
    echo "$2" >model.net
    shift 2
    assert_status 0 netc run model.net curved.csv -q "$@"
    if [ -n "$text" ]; then assert_contains stderr "$text"; else assert_equal "$(cat stderr)" ""; fi
}
awk 'BEGIN { srand(2); print "a,b,c,d,wave,line,luck"
    for (i = 0; i < 400; i++) {
        a = rand(); b = rand()
        print a "," b "," rand() "," rand() "," sin(6 * a) + b "," a + b "," rand()
    } }' >curved.csv
wave='inputs { a, b }; outputs { wave }; network { dense(32) | tanh }
train { optimizer = adam(cosine(0.05)); epochs = 200 }'
after '' "$wave"
after '`spare` is never used' "let spare = 1; $wave"
after 'still improving' "$wave" --set 'optimizer=sgd(0.01)' --set epochs=4
assert_contains stderr '--set epochs:1:1: warning'
head -n 100 curved.csv >seen.csv
after 'line 2 of seen.csv has the inputs and outputs of line 2 of curved.csv' "$wave" --test seen.csv
after 'does not beat a linear model on `line`' \
    'inputs { a, b }; outputs { line }; network { dense(2) | tanh | dropout(0.5) }' --refit
assert_equal "$(grep -c 'does not beat' stderr)" 1

luck='inputs { a, b, c, d }; outputs { luck }; network { repeat(2, dense(64) | relu) }
train { optimizer = adam(0.01); epochs = 200 }'
after 'no better than a constant on `luck`' "$luck"
assert_lacks stderr overfits
after 'on training rows, and' "$luck" --set validation=0

# An amount dwindles, and later its noise grows.
LC_ALL=C awk 'BEGIN { print "t,amount,level"
    for (t = 0; t < 600; t++) print t "," 1000 * exp(-t / 100) "," t / 50 + (t * 37 % 11 - 5) * (t < 480 ? 1 : 5) }' >later.csv
later() {
    echo "inputs { t }; outputs { $1 }; network { }; train { split = $2; epochs = 50; optimizer = adam(cosine(0.05)) }" >later.net
    assert_status 0 netc run later.net later.csv
}
later 'amount | keep_sign | standardize' ordered
assert_contains stderr '`amount` is predicted to be 0 in 100% of the rows scored'
later 'amount | gamma' ordered
assert_lacks stderr 'predicted to be 0'
for bounds in 'interval(0.8, units = 0)' 'quantiles([0.1, 0.9])'; do
    later "level | $bounds" ordered
    assert_contains stderr 'of the rows scored, not 80%'
    later "level | $bounds" random
    assert_lacks stderr 'the bounds of'
done

# A missing-value code that the program's own stages take for a value is named by every command
# that learns from it.
awk -F, -v OFS=, 'NR % 9 == 2 { $1 = $2 = -200 } { print }' curved.csv >marked.csv
advised '`a` is -200 in 45 rows' 'inputs { a, b | standardize }; outputs { wave }' marked.csv
assert_contains stderr 'the same goes for `b`'
silent 'inputs { a, b | standardize }; outputs { wave }; data { missing = [-200] }' marked.csv
silent 'inputs { b; known = if(a < 0, 0, a) }; outputs { luck }' marked.csv
echo 'inputs { b }; outputs { wave }; network { }; train { epochs = 1 }' >model.net
for call in 'cv model.net' 'run model.net'; do
    # shellcheck disable=SC2086
    assert_status 0 netc $call marked.csv -q
    assert_equal "$(grep -c 'missing = \[-200\]' stderr)" 1
done

# A saved model's network can't change, so going on from it draws no advice on its size.
echo 'inputs { x, z }; outputs { y }; network { repeat(2, dense(256) | relu) }; train { epochs = 1 }' >large.net
assert_status 0 netc run large.net data.csv
assert_contains stderr 'far too few'
assert_status 0 netc run large.net data.csv --from large.netm -o further.netm
assert_lacks stderr 'far too few'
