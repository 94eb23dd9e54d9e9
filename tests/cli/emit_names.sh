# Column names and labels are hostile text in generated C.
. "$TESTS_DIR/harness/generated_c.sh"

long=$(printf '%05000d' 0 | tr 0 x)
LC_ALL=C awk -v seed=3 -v long="$long" "$UNIFORM"'
    function any(choices, parts) { return parts[1 + int(uniform() * split(choices, parts, "|"))] }
    BEGIN {
        printf "int,class,errno,linux,NAN,PT08.S1(CO),a.b,a-b,a_b,*/ oops /*,\"say \"\"hi\"\"\",why??/,back\\,"
        print "2nd,Gr\303\266\303\237e,\346\270\251\345\272\246,%s%n,size_t,input,out,m_out,predict,the */ label"
        for (row = 0; row < 200; row++) {
            for (i = 0; i < 18; i++) printf "%.3f,", uniform()
            printf "%s,%s,", any("missing|unseen|a b|a-b|<|>|" long), any("of range|*/|??/|\"q\"\"\"|\\")
            printf "%.3f,%s,", uniform(), any("rows|with|\342\200\256x|\033[31m")
            print any("=1+1|%s|??)|/*|NULL x|\\|a;b|\303\251|" long)
        }
    }' >table.csv
echo 'outputs { `the */ label` }
inputs { rest() }
network { dense(4) }
train { epochs = 2 }' >m.net
netc run m.net table.csv -q >/dev/null
netc emit m.netm --main --check table.csv -q >/dev/null

assert_agreement m table.csv 1e-5
assert_no_warnings m.c
assert_no_warnings m_main.c
assert_contains m.h 'double int_;'
assert_contains m.h 'double pt08_s1_co;'
assert_contains m.h 'double grosse;'
grep -q 'double a_b; *.. `a_b`' m.h || fail "a_b should keep its name"
grep -q 'double a_b_2; *.. `a.b`' m.h || fail "a.b should be a_b_2"
assert_lacks m.h "$(printf '\033')"
assert_lacks m.h "$(printf '\342\200\256')"

# Two models share a program, with the usual headers around them, in C and in C++.
netc emit m.netm -o "2nd model" --float --int8 -q >/dev/null
cat >both.c <<'END'
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "2nd model.h"
#include "m.h"

int main(void)
{
    static m_input first;
    static model_2nd_model_input second;
    m_output one;
    model_2nd_model_output other;
    return m_predict(&first, &one) < 0 || model_2nd_model_predict(&second, &other) < 0;
}
END
$CC -c m.c "2nd model.c"
$CC -Wall -Werror both.c m.o "2nd model.o" -lm -o both
./both
if has "${CXX:=c++}"; then
    $CXX -x c++ -pedantic -Wall -Werror both.c -x none m.o "2nd model.o" -o both
    ./both
fi

assert_status 1 netc emit m.netm -o 'a"b'
assert_contains stderr "can't be the name of a C file"

# With `-I`, these would be found in place of the system's headers.
cp m.netm math.netm
assert_status 1 netc emit math.netm
assert_contains stderr 'name the files with `-o math_model`'
[ ! -e math.h ] || fail 'math.h was written'
included=$($CC -M m.c m_main.c | tr ' ' '\n' | sed -n 's|.*/include/\([^/]*\)\.h$|\1|p' | sort -u)
for name in $included time Signal src/string; do
    assert_status 1 netc emit m.netm -o "$name"
    assert_contains stderr "would hide the system's header"
done
assert_status 0 netc emit m.netm -o math_model
$CC -I. -c math_model.c

# Nor do the statuses meet the system's macros, whichever header comes first.
for name in f r w x ex fe; do
    netc emit m.netm -o $name --main -q >/dev/null
    $CC -fsyntax-only -include unistd.h -include sysexits.h -include fenv.h $name.c ${name}_main.c
done
printf '#include "x.h"\n#include <unistd.h>\nint main(void) { return X_STATUS_OK; }\n' >status.c
$CC status.c -o status
./status

# No model's name, as a prefix, can make a public name equal to one of the fixed code.
templates=$TESTS_DIR/../src/tools/export/c/templates
assert_status 1 grep -E '(^|[^$a-z_])[a-z][a-z_]*_(input|output|scratch|predict|date|time)\(' "$templates"/*.in
for name in read print; do
    netc emit m.netm -o $name --main -q >/dev/null
    $CC -fsyntax-only $name.c ${name}_main.c
done

# Each file has just the helpers that it calls, whichever of the labels and markers are numbers.
for levels in 'a b' '1 x'; do
    for missing in '' '"none"' -200; do
        { echo x,level,y && for x in 1 2 3 4 5 6; do printf "$x,%s,$x\n" $levels; done; } >helpers.csv
        echo "${missing:+data { missing = [$missing] \}}
              inputs { x; level }; outputs { y }; network { dense(2) }; train { epochs = 1 }" >helpers.net
        netc run helpers.net helpers.csv -q >/dev/null 2>&1
        netc emit helpers.netm --main -q >/dev/null
        $CC $STRICT -c helpers.c helpers_main.c
    done
done
