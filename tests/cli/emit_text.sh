# Generated C reads free text as `netc predict` does.
. "$TESTS_DIR/harness/generated_c.sh"

# Every script, blank texts, quotes and line ends within a cell, and more words than are read.
cp "$TESTS_DIR/formats/remarks.netm" .
{
    cat "$TESTS_DIR/formats/remarks.csv"
    printf '"say ""GOOD""\r\nthanks\\ */ ??/",3,glad\n"\302\240 ",2,sad\n'
    awk 'BEGIN { for (i = 0; i < 4999; i++) printf "so "; print "good awful,3,sad" }'
} >remarks.csv
netc emit remarks.netm --main -q >/dev/null
assert_no_warnings remarks.c
assert_agreement remarks remarks.csv 1e-5 -O1

# The self-test holds a text that is too long for a literal, and notices other weights.
{ head -n 1 remarks.csv && tail -n 5 remarks.csv; } >few.csv
netc emit remarks.netm --check few.csv -q >/dev/null 2>&1
assert_status 0 self_test remarks
sed 's/\* 16777619U/* 16777613U/' remarks.c >changed.c
mv changed.c remarks.c
! self_test remarks || fail 'the self-test passes with another hash'

# Two texts beside other columns, for several outputs, in each precision.
awk -f "$EXAMPLES/text/tickets.awk" >tickets.csv
echo 'inputs { message | text; ticket | text(0, 2, 64); plan }; outputs { team; urgent; months }' >text.net
netc run text.net tickets.csv --set effort=quick -q >/dev/null 2>&1
netc emit text.netm --check tickets.csv --main -q >/dev/null
assert_contains text.h 'const char *message;'
assert_agreement text tickets.csv 1e-4 -O1
assert_status 0 self_test text
for option in --int8 --learn; do
    assert_status 0 netc emit text.netm --check tickets.csv --float $option
    assert_status 0 self_test text
done
assert_no_warnings text.c

# Bytes that are no UTF-8 are read within bounds, NULL is missing, and learning reads the text.
cat >calls.c <<'END'
#include "text.h"
int main(void)
{
    text_input in = {"T\360\237", TEXT_PLAN_FREE, "\377 caf\351 \344\270"};
    text_output out, learnt;
    static text_weights weights;
    if (text_predict(&in, &out) != TEXT_OK || sizeof(text_scratch) != TEXT_SCRATCH_BYTES)
        return 1;
    in.message = NULL;
    if (text_predict(&in, &out) != TEXT_IMPUTED)
        return 2;

    in.message = "the invoice is wrong";
    text_init_weights(&weights);
    text_predict(&in, &out);
    text_predict_learnt(&weights, &in, &learnt);
    float billing = out.team_probability[TEXT_TEAM_BILLING];
    if (billing < 0.8F || fabsf(learnt.team_probability[TEXT_TEAM_BILLING] - billing) > 1e-4F)
        return 3;
    out.team = TEXT_TEAM_DELIVERY;
    for (int i = 0; i < 20; i++)
        text_learn(&weights, &in, &out);
    text_predict_learnt(&weights, &in, &learnt);
    return learnt.team_probability[TEXT_TEAM_BILLING] < billing ? 0 : 4;
}
END
sanitize=-fsanitize=address,undefined
can_run $sanitize || sanitize=
$CC $STRICT $sanitize calls.c text.c -lm -o calls
assert_status 0 ./calls
