# Made-up series, for the tests of what is said about them.

# shops_table FIRST_DAY LAST_DAY [SHOP...]: daily sales with a weekly season.  Each shop is three
# times the size of the one before, and `noise` tells nothing.
shops_table() {
    _first=$1 _last=$2
    shift 2
    awk -v first="$_first" -v last="$_last" -v names="${*:-north south west}" 'BEGIN {
        srand(first + 1); print "shop,day,noise,sales"
        split("31 28 31 30 31 30 31 31 30 31 30 31", days); count = split(names, shops)
        for (n = first; n <= last; n++) {
            day = n % 365
            for (month = 1; day >= days[month]; month++) day -= days[month]
            for (k = 1; k <= count; k++)
                printf "%s,%d-%02d-%02d,%.2f,%.2f\n", shops[k], 2021 + n / 365, month, day + 1, rand(),
                    3 ^ k * (20 + 6 * sin(n * 6.2832 / 7) + 2 * rand())
        } }'
}

# waves_table RECORDINGS: `a` is a slow or a fast wave, as `kind` says, and `b` is noise.
waves_table() {
    awk -v count="$1" 'BEGIN { srand(count); print "recording,t,a,b,kind"
        for (r = 0; r < count; r++)
            for (t = 0; t < 200; t++)
                printf "%d,%d,%.3f,%.3f,%s\n", r, t, sin(r + t * (r % 2 ? 0.7 : 0.3)) + rand() / 4,
                    rand(), r % 2 ? "fast" : "slow" }'
}

# train_shops: make shops.csv, shops.net and shops.netm.
train_shops() {
    shops_table 0 299 >shops.csv
    cat >shops.net <<'END'
data { series = shop; time = day }
outputs { sales | ahead(3) | interval(0.8) }
train { effort = quick }
END
    assert_status 0 netc run shops.net shops.csv "$@"
}

# train_waves: the same for waves.
train_waves() {
    waves_table 20 >waves.csv
    cat >waves.net <<'END'
data { series = recording; time = t; window = 32; hop = 8 }
outputs { kind }
train { effort = quick }
END
    assert_status 0 netc run waves.net waves.csv "$@"
}
