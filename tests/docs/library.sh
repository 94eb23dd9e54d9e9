# The library is used where it was built.  tests/cli/library.sh tries it as installed.
libraries=$(dirname "$NETC")/.libs
export LD_LIBRARY_PATH="$libraries"
mkdir ../pkgconfig
cat >../pkgconfig/netc.pc <<END
Name: netc
Description: as built
Version: 0
Cflags: -I$TESTS_DIR/../src/library
Libs: -L$libraries -lnetc
END
export PKG_CONFIG_PATH="$PWD/../pkgconfig"

afterwards() {
    cat >main.c <<'END'
#include <math.h>
#include <netc.h>
#include <stdio.h>

int main(void)
{
#include "train.c"
#include "cv.c"
    /* The row on the page is for this model. */
    netc_model_free(model);
    netc_predictor *predictor = NULL;
    if (netc_load("example.netm", &model, log) || netc_predictor_new(model, NULL, &predictor, log))
        return 1;
#include "predict.c"
    netc_predictor_free(predictor);
    netc_model_free(model);
    netc_program_free(program);
    netc_log_free(log);
    return 0;
}
END
    mv penguins.netm example.netm
    # shellcheck disable=SC2046
    cc main.c $(pkg-config --cflags --libs netc) -o main
    assert_status 0 ./main
    assert_contains stdout "class 2, with probability 0.9"
    assert_equal "$(json_value stdout folds)" 3
    netc inspect penguins.netm >/dev/null

    awk 'BEGIN { print "a,b"; for (i = 0; i < 60; i++) print i % 7 "," i % 5 }' >series.csv
    printf 'inputs { a, b | window(4) }\noutputs { b | ahead(1) }\nnetwork { dense(2) }\n' >example.net
    netc run example.net series.csv -q --set epochs=2 >/dev/null 2>&1
    sed '/train.c/c netc_log *log = NULL; netc_model *model = NULL; netc_program *program = NULL;
        /cv.c/d; s/predict.c/push.c/' main.c >pushes.c
    # shellcheck disable=SC2046
    cc pushes.c $(pkg-config --cflags --libs netc) -o pushes
    assert_equal "$(sed 1d series.csv | ./pushes | wc -l)" 57
}
