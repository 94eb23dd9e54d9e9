awk 'BEGIN { srand(1); print "id,amount,hour,country,fraud"
    for (i = 0; i < 4000; i++) {
        size = rand(); hour = int(24 * rand())
        printf "%d,%.2f,%d,%s,%s\n", i, exp(7 * size), hour, (i % 3 ? "DE" : "FR"),
            (rand() < size ^ (hour < 6 ? 10 : 60) ? "yes" : "no")
    } }' >payments.csv
