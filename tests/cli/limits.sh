# Past each limit of docs/limits.md there is a quick refusal, under caps on memory and time.
printf 'x,y\n1,2\n2,4\n3,7\n4,8\n5,9\n' >data.csv
printf 'outputs { y }\nnetwork { }\n' >plain.net
netc run plain.net data.csv >/dev/null

# AddressSanitizer reserves terabytes of addresses, so such a build gets the cap on time alone.
memory=1000000
(ulimit -v $memory && netc --version) >/dev/null 2>&1 || memory=unlimited

capped() (
    ulimit -v $memory
    ulimit -t 10
    exec "$NETC" "$@" --threads 1
)

# repeated COUNT TEXT: in the text, %d counts up from 0, and a second %d from 1.
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i, i + 1 }'
}

# program MESSAGE: the rest of the program is on standard input.
program() {
    { echo 'outputs { y }' && cat; } >big.net
    assert_status 1 capped run big.net data.csv
    assert_contains stderr "$1"
}

repeated 900000 '# comment\n' | program 'larger than the limit'
{ echo 'let a = [' && repeated 600000 '1,' && echo ']'; } | program '1000000'
{ printf 'let a = ' && repeated 100000 '(' && echo 1; } | program '1000 levels'
{ printf 'let a = ' && repeated 5000 '1 + ' && echo 1; } | program '1000 levels'
repeated 2001 'let a%d = 1\n' | program '2000'
{ repeated 300 'let a%d = a%d\n' && echo 'let a300 = tanh; network { a0 }'; } | program '200'
echo 'let a = b; let b = a; network { a }' | program 'in terms of itself'

doubling() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i + 1, i, i }'
}
{ doubling 60 'let a%d = a%d | a%d\n' && echo 'let a0 = tanh; network { a60 }'; } |
    program '500000 terms'
{ doubling 12  'let a%d = a%d | a%d\n' && echo 'let a0 = center; inputs { x | a12 }'; } |
    program '100 stages'
doubling 13 'fn a%d(x) = a%d(x) * a%d(x + 1)\n' >functions
echo 'fn a0(x) = sin(x)' >>functions
{ cat functions && echo 'fn b(x) = a13(a13(a13(x))); network { b }'; } | program '100000 terms'
{ cat functions && echo 'network { repeat(4000, dense(2) | a13) }'; } | program '1000000 terms'
{ cat functions && echo 'inputs {' && repeated 4000 'x | a13\n' && echo '}; network { }'; } |
    program '1000000 terms'
echo 'network { repeat(2000000000, repeat(2000000000, tanh)) }' | program '10000 layers'
echo 'network { dense(1000001) }' | program 'a million units'
echo 'network { dense(1000000) | dense(1000000) }' | program 'limit is 500000000'
echo 'train { ensemble = 2000000000 }' | program '100 members'
echo 'inputs { x | embed(2000000000) }' | program '1024'
{ printf 'inputs { x' && repeated 40 ' | cyclic(3)' && echo ' }'; } | program '16777216 inputs'

# A formula just within the limit on depth fits in any thread's stack.
{
    echo 'fn a0(x) = x'
    for i in 1 2 3 4 5 6; do echo "fn a$i(x) = a$((i - 1))(x) $(repeated 300 '+ 0.001 ')"; done
    echo 'outputs { y }; network { dense(2) | a6 }; train { epochs = 1; ensemble = 8 }'
} >deep.net
assert_status 0 netc run deep.net data.csv --threads 2

# table MESSAGE: for training and for predicting.  The table is on standard input.
table() {
    cat >big.csv
    assert_status 1 capped run plain.net big.csv
    assert_contains stderr "$1"
    assert_status 1 capped predict plain.netm big.csv -o out.csv
    assert_contains stderr "$1"
}

bytes() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

{ repeated 100000 'a%d,' && echo x,y && repeated 100001 '1,' && echo 1; } | table '100000 columns'
{ printf 'x,y\n1,' && bytes 1100000 a && echo; } | table '1 MB'
bytes 40000000 , | table '32 MB'
{ echo x,y,z && yes "1,2,$(bytes 1000 a)" | head -c 100000000; } | gzip | table '200 times'

{ echo x,y && repeated 1000001 'k%d,%d\n'; } >levels.csv
printf 'inputs { x }\noutputs { y }\n' >named.net
assert_status 1 capped run named.net levels.csv
assert_contains stderr '1000000 levels'
{ echo x,y && repeated 3000 '%d,c%d\n'; } >classes.csv
assert_status 1 capped run plain.net classes.csv
assert_contains stderr '2000'

if [ $memory != unlimited ]; then
    echo 'network { dense(20000) | dense(20000) }' | program 'out of memory'
    # A batch takes just over 4 GB here, which a 32-bit size would take for a few megabytes.
    { echo x,y && repeated 4000 '%d,%d\n'; } >long.csv
    echo 'outputs { y }; network { dense(524288) | tanh }; train { batch = 2048 }' >big.net
    assert_status 1 capped run big.net long.csv
    assert_contains stderr 'out of memory'
else
    skip_part "this build can't run under a cap on memory"
fi
[ ! -e big.netm ] && [ ! -e out.csv ] || fail 'a refusal left a file'
