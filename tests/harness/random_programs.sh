# Random programs, and tables for them.
. "$TESTS_DIR/harness/generated_c.sh"

# table SEED ROWS NEW: with NEW, it has gaps and levels that the other lacks.
table() {
    LC_ALL=C awk -v seed="$1" -v rows="$2" -v new="$3" "$UNIFORM"'
        function whole(count) { return int(uniform() * count) }
        function or_gap(cell, share) { return uniform() < share + 0.05 * new ? "" : cell }
        BEGIN {
            printf "a,b,size,count,colour,grade,code,day,stamp,clock"
            for (i = 0; i < 16; i++) printf ",px%d", i
            print ",y,z,kind,flag"
            split("red,green,blue,grey,pink", colours, ",")
            split("low,mid,high", grades, ",")
            while (rows--) {
                a = 4 * uniform() - 2; b = 1000 * uniform(); size = 0.1 + 9 * uniform()
                printf "%s,%s,%s,%s,", or_gap(sprintf("%.4f", a), 0.1), or_gap(sprintf("%.1f", b), 0),
                    or_gap(sprintf("%.3f", size), 0.1), or_gap(whole(5 + new), 0.05)
                printf "%s,%s,%s,", or_gap(colours[1 + whole(4 + new)], 0.1),
                    or_gap(grades[1 + whole(3)], 0), or_gap("k" whole(40 + 5 * new), 0)
                printf "%s,%s,%s", or_gap(sprintf("20%02d-%02d-%02d", 19 + whole(6), 1 + whole(12), 1 + whole(28)), 0.05),
                    or_gap(sprintf("2024-%02d-%02d %02d:%02d:%02d", 1 + whole(3), 1 + whole(29), whole(24), whole(60), whole(60)), 0),
                    or_gap(sprintf("%02d:%02d", whole(24), whole(60)), 0)
                for (i = 0; i < 16; i++) printf ",%d", whole(2) * whole(17)
                printf ",%.4f,%.3f,%s,%d\n", a * size + uniform(), 5 + size + b / 100,
                    (a > 1 ? "up" : a < -1 ? "down" : "level"), (size + a > 5)
            }
        }'
}

program() {
    LC_ALL=C awk -v seed="$1" -v turn="$1" "$UNIFORM"'
        function any(choices, parts) { return parts[1 + int(uniform() * split(choices, parts, ";"))] }
        # A run of seeds goes through all of the choices, each list from another start.
        function next_of(choices, parts) { return parts[1 + (turn + start++) % split(choices, parts, ";")] }
        function line(columns, choices) { print "  " columns " | " next_of(choices) }
        function layer() {
            return "dense(" any("1;3;7;16;21;32;48;53;70") any(";;, bias = false") ") | " \
                any("relu;tanh;sigmoid;atan;softsign;leaky_relu;prelu;elu;selu;gelu;silu;mish;softplus;bump")
        }
        BEGIN {
            for (i = 0; i < 5; i++) uniform()
            print "fn bump(x, p = 2) = if(x > 1 or not x >= -1, cos(x) / p, max(min(x^3, 0.5), -abs(x)))"
            print "inputs {"
            line("a, b", "standardize;rescale(-1, 1);robust;quantile;quantile | periodic(3);impute(mean, flag = true) | standardize;standardize | bump;standardize | impute(autoassoc(3))")
            line("size", "log | center;sqrt;impute(random) | log1p;impute(2) | raw;cyclic(3);standardize | periodic(2);auto")
            line("ratio = if(colour == \"red\" and size > 2, a / size, size^0.3 - floor(a))", "raw;clip(-1, 1);erf | standardize")
            line("count", "onehot;impute(mode) | onehot(max = 3);embed(2);center")
            line("colour, grade", "onehot;embed(3);impute(mode) | onehot;onehot | standardize;auto")
            line("grade", "ordinal([\"low\", \"mid\", \"high\"]);onehot")
            line("code", "onehot;embed(4);onehot(max = 10)")
            line("day", "auto;days | standardize;weekday | onehot;day_of_year | cyclic(365.25)")
            if (turn % 2) line("stamp", "auto;time_of_day | cyclic(24);days | rescale")
            line("clock", "time_of_day | standardize;auto")
            if (turn % 3) line("px0..px15", "pca(3) | standardize;pca(5, whiten = true);svd(2) | standardize;glyph(4, 4, size = 3);rescale")
            print "}\noutputs {"
            outputs = next_of("y;kind;y, z | standardize\n  flag;z | log | standardize\n  kind | classes | loss(sse);y | robust | loss(huber(1))\n  kind\n  flag;z | sqrt | rescale | interval(0.8)\n  y | standardize | interval(0.5);flag | classes(threshold = 0.3)")
            print "  " outputs "\n}"
            if (turn % 4) {
                print "network {\n  " next_of("scale | ;;;dropout(0.1) | ;") layer()
                print "  " next_of("layernorm;residual(dense(5) | relu | dense(WIDTH));repeat(2, " layer() ");noise(0.1);" layer())
                print "}"
            }
            calibrate = any("true;false")
            if (outputs !~ /flag|^kind/) calibrate = "false"
            print "train { epochs = 3; ensemble = " next_of("1;2;1") "; calibrate = " calibrate " }"
        }' | sed 's/^  residual/  dense(6) | residual/; s/WIDTH/6/'
}
