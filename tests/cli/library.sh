# The library as a user meets it: installed, found by pkg-config, and called from C and C++.
build=$(dirname "$NETC")
unset NETC_JIT_MODULE MAKEFLAGS
$MAKE -s -C "$build" install-exec-am install-data-am DESTDIR="$PWD/root" >install.log 2>&1 ||
    fail "$(cat install.log)"
export PKG_CONFIG_SYSROOT_DIR="$PWD/root"
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/root" -name netc.pc)")
LD_LIBRARY_PATH=$(dirname "$PKG_CONFIG_PATH")
export PKG_CONFIG_PATH LD_LIBRARY_PATH
flags="$CFLAGS -pedantic -Wall -Wextra -Werror $(pkg-config --cflags --libs netc)"
assert_equal "netc $(pkg-config --modversion netc)" "$(netc --version)"

# It exports what its header declares, and nothing else.
grep -o 'netc_[a-z_]*(' "$(find root -name netc.h)" | tr -d '(' | sort -u >declared
nm -D --defined-only "$LD_LIBRARY_PATH/libnetc.so" | awk '{ print $3 }' | sort >exported
assert_same declared exported

# It makes the model that the command makes.
# shellcheck disable=SC2086
$CC -std=c99 "$EXAMPLES/library.c" $flags -o library
assert_status 0 ./library "$EXAMPLES/penguins.net" "$EXAMPLES/data/penguins.csv"
assert_contains stdout "species: Gentoo"
netc run "$EXAMPLES/penguins.net" "$EXAMPLES/data/penguins.csv" -o command.netm >/dev/null
assert_same penguins.netm command.netm

# It finds the JIT where it is installed, and in the build folder.
cat >jit.c <<'END'
#include <netc.h>
#include <stdio.h>

int main(void)
{
    netc_log *log = netc_log_new();
    netc_model *model = NULL;
    netc_options options = {.engine = NETC_ENGINE_JIT};
    netc_status status = netc_load("penguins.netm", &model, log);
    if (status == NETC_OK)
        status = netc_predict_file(model, "rows.csv", "-", &options, log);
    fputs(netc_log_text(log), stderr);
    netc_model_free(model);
    netc_log_free(log);
    return status != NETC_OK;
}
END
# shellcheck disable=SC2086
$CC -std=c99 jit.c $flags -o jit
cp "$EXAMPLES/data/penguins.csv" rows.csv
if [ "$ENGINES" = interp ]; then
    assert_status 1 ./jit
    assert_contains stderr "built without LLVM"
else
    NETC_JIT_MODULE="$build/.libs/netc-jit.so" \
        netc predict penguins.netm rows.csv --engine jit -o expected.csv
    for folder in "$LD_LIBRARY_PATH" "$build/.libs"; do
        assert_status 0 env LD_LIBRARY_PATH="$folder" ./jit
        assert_equal "$(cat stdout)" ""
        assert_same ./- expected.csv
        rm ./-
    done
    # So does the program, under any name.
    assert_status 0 bash -c 'exec -a /nowhere/netc "$@"' - \
        "$build/netc" predict penguins.netm rows.csv --engine jit
fi

command -v "${CXX:=c++}" >/dev/null || skip "there is no C++ compiler"
# shellcheck disable=SC2086
$CXX -std=c++11 "$EXAMPLES/library.cpp" $flags -o line
assert_status 0 ./line
assert_contains stdout "37 C is 98.6 F"
