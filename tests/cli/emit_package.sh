# `emit --package`: the real tools build each library, and its example prints what netc predicts.
. "$TESTS_DIR/harness/devices.sh"
varied_model m

# assert_example EXAMPLE PRINTED: the model gives those answers for the example's row.
assert_example() {
    value() { sed -n "s/^ *in\.$1 = \([-0-9.]*\).*/\1/p" "$_example"; }
    _example=$1
    assert_contains "$1" 'in.site = GAS_SITE_GRUN;'
    assert_equal "$(value day) $(value stamp)" "19900.0 0.5"
    printf 'a,size,site,grade,code,day,stamp\n%s,%s,Gr\303\274n,high,1,2024-06-26,2024-03-01 12:00\n' \
        "$(value a)" "$(value size)" >row.csv
    netc predict m.netm row.csv -q | tail -n 1 >expected
    assert_near "$(sed -n 's/^y: //p' "$2")" "$(cut -d, -f1 expected)" 1e-3
    assert_contains "$2" "kind: $(cut -d, -f2 expected)"
    assert_contains "$2" "status: 0"
}

# build_sketch NAME: the example of libraries/NAME, for an Uno.
build_sketch() {
    rm -rf sketch && mkdir sketch
    # Debian 12's core uses a macro that its avr-gcc defines only for C.
    assert_status 0 arduino-builder -compile -hardware /usr/share/arduino-builder \
        -hardware /usr/share/arduino/hardware -tools /usr/bin -libraries libraries \
        -fqbn arduino:avr:uno -build-path "$PWD/sketch" -build-cache "$PWD/cache" \
        -prefs compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ \
        "libraries/$1/examples/Predict/Predict.ino"
    assert_lacks stdout WARNING
}

assert_status 0 netc emit m.netm --float --package arduino --main -o libraries/gas
assert_contains stdout libraries/gas/extras/gas_main.c
if has arduino-builder && has_avr; then
    mkdir cache
    build_sketch gas
    assert_status 0 ./uno sketch/Predict.ino.elf 3
    cp stderr printed
    assert_example libraries/gas/examples/Predict/Predict.ino printed
fi

assert_status 0 netc emit m.netm --float --package cmake -o cmake/gas
if has cmake; then
    export CC MAKEFLAGS=
    assert_status 0 cmake -S cmake/gas -B alone -DCMAKE_C_FLAGS="$STRICT"
    assert_status 0 cmake --build alone
    alone/predict >printed
    assert_example cmake/gas/examples/predict.c printed

    # As a part of a firmware project.
    cat >cmake/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(firmware C)
add_subdirectory(gas)
add_executable(predict gas/examples/predict.c)
target_link_libraries(predict PRIVATE netc::gas)
END
    if has_arm_compiler; then
        assert_status 0 cmake -S cmake -B cross -DCMAKE_SYSTEM_NAME=Generic \
            -DCMAKE_C_COMPILER=arm-none-eabi-gcc -DCMAKE_C_FLAGS="$CORTEX_M4 --specs=nosys.specs"
        assert_status 0 cmake --build cross
    fi
fi

assert_status 0 netc emit m.netm --float --package zephyr -o zephyr/gas
assert_contains zephyr/gas/Kconfig 'config NETC_GAS'
assert_contains zephyr/gas/samples/predict/CMakeLists.txt 'HINTS $ENV{ZEPHYR_BASE}'
$CC $STRICT -Izephyr/gas/src zephyr/gas/src/gas.c zephyr/gas/samples/predict/src/main.c -lm -o sample
./sample >printed
assert_example zephyr/gas/samples/predict/src/main.c printed

# run_example MODEL: builds the model's example on the host, and runs it.
run_example() {
    rm -rf other
    assert_status 0 netc emit "$1" --package cmake -o other
    $CC $STRICT -Iother/src other/src/other.c other/examples/predict.c -lm -o example
    assert_status 0 ./example
    assert_contains stdout 'status: 0'
}
run_example "$TESTS_DIR/formats/remarks.netm"

# The example of a series pushes rows until an answer is due.
awk 'BEGIN { print "x,y"; for (i = 0; i < 200; i++) print i % 7 "," (i + 5) % 7 }' >steps.csv
printf 'inputs { x | lag([1, 2]) | standardize }\noutputs { y }\nnetwork { dense(4) | relu }\n' >steps.net
netc run steps.net steps.csv --set epochs=5 -q >/dev/null 2>&1
run_example steps.netm
cp stdout on_host
if [ -d cache ]; then
    assert_status 0 netc emit steps.netm --float --package arduino -o libraries/steps
    build_sketch steps
    assert_status 0 ./uno sketch/Predict.ino.elf 2
    assert_contains stderr 'status: 0'
    assert_near "$(sed -n 's/^y: //p' stderr)" "$(sed -n 's/^y: //p' on_host)" 1e-3
fi

# If the model reads the calendar, the example gives it real times, a step apart.
awk 'BEGIN {
    print "t,v"
    for (i = 0; i < 200; i++) printf "2024-03-%02d %02d:00,%d\n", 1 + i / 24, i % 24, i % 24
}' >hours.csv
cat >hours.net <<'END'
data { time = t }
inputs { v | lag([1, 2]) | standardize; t | time_of_day | cyclic(24) }
outputs { v | ahead(1) }
network { dense(4) | relu }
END
for cpu in none avr; do
    netc run hours.net hours.csv --set epochs=2 --set cpu=$cpu -q >/dev/null 2>&1
    run_example hours.netm
    assert_lacks other/examples/predict.c NO_TIME
    assert_contains other/src/other.h 'pass the real one'
done
assert_contains other/examples/predict.c 'now += 3600000LL;'
assert_status 0 netc emit hours.netm --package arduino -o libraries/hours
assert_contains libraries/hours/examples/Predict/Predict.ino 'delay(3600000UL);'
[ ! -d cache ] || build_sketch hours

# Integer code prints the same on an Uno as on the host.
printf 'inputs { a, size | standardize }\noutputs { y; kind }\nnetwork { dense(4) | relu }\n' >whole.net
echo 'device { cpu = avr; arithmetic = integer }' >>whole.net
netc run whole.net table.csv --set epochs=5 -q >/dev/null 2>&1
run_example whole.netm
cp stdout on_host
assert_lacks other/CMakeLists.txt 'PUBLIC m)'
if [ -d cache ]; then
    assert_status 0 netc emit whole.netm --package arduino -o libraries/whole
    build_sketch whole
    assert_status 0 ./uno sketch/Predict.ino.elf 3
    assert_same stderr on_host
fi

# It writes over its own files, and no others.
assert_status 0 netc emit m.netm --float --package cmake -o cmake/gas
mkdir mine
echo 'project(mine)' >mine/CMakeLists.txt
assert_status 1 netc emit m.netm --float --package cmake -o mine
assert_contains stderr 'mine/CMakeLists.txt exists, and netc did not write it'
assert_equal "$(find mine -type f)" mine/CMakeLists.txt
assert_status 1 netc emit m.netm --package cmake -o 'my model'
assert_status 2 netc emit m.netm --package meson
assert_status 2 netc emit m.netm --package cmake --format onnx
