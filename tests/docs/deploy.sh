train_penguins
afterwards() {
    {
        echo '#include <stdio.h>'
        sed '1a int main(void) {' call.c
        echo '}'
    } >main.c
    cc -Isrc main.c src/penguins.c -lm -o call
    assert_equal "$(./call)" Gentoo

    awk 'BEGIN {
        print "t,ax,ay,exercise"
        for (i = 0; i < 400; i++) print 20 * i "," i % 3 "," int(i / 20) % 2 "," (int(i / 20) % 2 ? "row" : "rest")
    }' >har.csv
    printf 'data { time = t; window = 10; hop = 5 }\noutputs { exercise }\n' >har.net
    netc run har.net har.csv -q --set epochs=2 >/dev/null 2>&1
    netc emit har.netm --float -q >/dev/null
    echo 'int main(void) { for (int i = 0; i < 20; i++) on_sample(1, 1); }' |
        cat sample.c - | cc -include stdio.h -include har.h -x c - har.c -lm -o sample
    assert_equal "$(./sample | grep -c '^r')" 3
}
