# Predictions on rows that differ from the training rows.
awk 'BEGIN {
    print "x,colour,grade,y"
    for (i = 0; i < 257; i++)
        printf "%d,%s,%d,%d\n", i % 16, i % 3 ? "red" : "blue", i % 5, 1e9 + i % 16 + (i % 3 ? 8 : 0)
}' >data.csv
cat >model.net <<'NET'
inputs { x; colour, grade | onehot }
outputs { y }
network { }
train { optimizer = adam(cosine(0.05)); epochs = 400; batch = 256; validation = 0; test = 0 }
NET
netc run model.net data.csv >/dev/null

# Columns match by name, and a large offset costs no digits.
printf 'extra,grade,colour,x\n=1+1,2,red,3\nb,2,blue,3\n' >new.csv
assert_status 0 netc predict model.netm new.csv --strict --keep extra
assert_near "$(sed -n '2s/.*,//p' stdout)" 1000000011 0.05
assert_near "$(sed -n '3s/.*,//p' stdout)" 1000000003 0.05
assert_contains stdout "'=1+1,"
assert_status 0 netc predict model.netm - --keep extra --verbatim <new.csv
assert_lacks stdout "'"

printf 'x,colour,grade\n' >none.csv
assert_status 0 netc predict model.netm none.csv
assert_equal "$(cat stdout)" y

# cautioned ROW TEXT: the row is predicted with a warning, and refused under --strict.
cautioned() {
    printf 'x,colour,grade\n3,red,2\n%s\n' "$1" >odd.csv
    assert_status 1 netc predict model.netm odd.csv --strict -o strict.csv
    [ ! -e strict.csv ] || fail '--strict left a file'
    assert_status 0 netc predict model.netm odd.csv
    assert_contains stderr "$2"
    assert_equal "$(grep -c warning stderr)" 1
}
cautioned 3,green,2 green
assert_between "$(tail -n 1 stdout)" 1000000003.5 1000000010.5
cautioned 3,red,2.5 '`grade` has a level that training never saw in 1 row of odd.csv, on line 3'
cautioned 1000,red,2 '`x` is far outside its training range'
cautioned ,red,2 '`x` had no missing values in training'
assert_near "$(tail -n 1 stdout)" 1000000015 0.05

# Many blocks and pieces, in order, on any number of threads.
awk 'BEGIN { print "id,x,colour,grade"; for (i = 0; i < 70001; i++) print i "," i % 16 ",blue,1" }' >many.csv
netc predict model.netm many.csv --keep id --threads 1 --engine interp -o one.csv
netc predict model.netm many.csv --keep id --threads 3 --engine interp -o three.csv
cmp one.csv three.csv
awk -F, 'NR > 1 && ($1 != NR - 2 || ($2 - 1e9 - $1 % 16)^2 > 0.01) { wrong = 1 }
         END { exit wrong || NR != 70002 }' one.csv

# A date comes back as a date.
awk 'BEGIN { print "x,due"; for (i = 1; i <= 28; i++) printf "%d,2024-02-%02d\n", i, i }' >dates.csv
printf 'outputs { due }\nnetwork { }\ntrain { optimizer = sgd(0.2); test = 0 }\n' >dates.net
netc run dates.net dates.csv >/dev/null
printf 'x\n30\n' | netc predict dates.netm - >due.csv
assert_equal "$(tail -n 1 due.csv)" 2024-03-01

# JSON has the same answers, with numbers bare and text quoted.
printf '%s\n' 'x,day,kind,note' '1,2024-03-01,"a""b",=1' '2,2024-03-05,c,' '3,2024-03-09,c,z' >mixed.csv
echo 'inputs { x }; outputs { day; kind }; network { }; train { test = 0; validation = 0 }' >mixed.net
netc run mixed.net mixed.csv -q >/dev/null
netc predict mixed.netm mixed.csv | sed -n 2p >row.csv
assert_status 0 netc predict mixed.netm mixed.csv --keep note --json
assert_contains stdout "{\"note\": \"=1\", \"day\": \"$(cut -d, -f1 row.csv)\", \"kind\": \""
assert_contains stdout '"kind:a\"b": 0.'
assert_contains stdout "\"kind:c\": $(sed 's/.*,//' row.csv)},"
assert_equal "$(sed 's/^{"note.*}/R/' stdout | tr -d '\n')" '{"rows": [R,R,R]}'
assert_equal "$(head -n 1 mixed.csv | netc predict mixed.netm - --json | tr -d '\n')" '{"rows": []}'

assert_status 1 netc run mixed.netm mixed.csv
assert_contains stderr 'a saved model, not a program'
