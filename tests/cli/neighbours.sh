# A row's prediction never depends on the other rows in its file.  Random files are made of cells
# that could be read in several ways.  Each is refused, or gives each row what that row gets alone.

# table SEPARATOR NUMBERS DATES LABELS: 60 rows of those `|`-parted spellings.
table() {
    awk -v separator="$1" -v numbers="$2" -v dates="$3" -v labels="$4" 'function any(list, parts) {
            return parts[1 + int(rand() * split(list, parts, "|"))] }
        BEGIN { srand(1); OFS = separator; print "amount", "day", "kind", "y"
            for (i = 0; i < 60; i++) print any(numbers), any(dates), any(labels), int(100 * rand()) }'
}
table , '1.5|2.25|1.250|900|4000' '03/04/2021|25/12/2021|01/02/2022' '007|7|1.1|1.10|CO|Co' >points.csv
table ';' '1,5|2,25|1.250|900|4.000,5' '03/04/21|12/25/21|01/02/22' '"NA"|"EU"|"1"|"Male"' >commas.csv
table "$(printf '\t')" '1|2|900|4000' '2021-03-04 10:00|2021-12-25 23:30' 'no|yes|1' >plain.csv

numbers='900|2|1.250|5.000|1.5|"1,250"|"2,25"|"1.234,5"|12%|25:47|-999|NA|'
dates='2021-03-04|03/04/2021|25/12/2021|12/25/2021|03/04/21|23/05/10|01/02/55|2021-03-04T10:00+02:00|'
labels='007|7|7.0|07|1.1|1.10|1.0|CO|co|NA|"NA"|male|No|new|'
echo 'inputs { amount, day; kind | onehot }; outputs { y }; network { dense(4) | tanh }; train { epochs = 2 }' >m.net

for name in points commas plain; do
    netc run m.net $name.csv -q >/dev/null
    separator=$(head -n 1 $name.csv | cut -c7)
    head -n 1 $name.csv | cut -d "$separator" -f1-3 >header
    # Each row has one doubtful cell, in a row that training had.
    sed -n 2p $name.csv | awk -F "$separator" -v OFS="$separator" -v lists="$numbers@$dates@$labels" '{
        for (column = split(lists, list, "@"); column > 0; column--)
            for (i = split(list[column], cells, "|"); i > 0; i--)
                print column == 1 ? cells[i] : $1, column == 2 ? cells[i] : $2, column == 3 ? cells[i] : $3
    }' >rows
    while IFS= read -r row; do
        printf '%s\n' "$row" | cat header - >one.csv
        if netc predict m.netm one.csv >out 2>/dev/null; then tail -n +2 out; else echo refused; fi
    done <rows >alone
    assert_equal "$(wc -l <alone)" "$(wc -l <rows)"

    compared=0
    for seed in $(seq 40); do
        paste -d @ rows alone | awk -v seed="$seed" 'BEGIN { srand(seed) }
            rand() < (/@refused$/ ? 0.04 : 0.3) { print rand() "@" $0 }' | sort >chosen
        cut -d @ -f2 chosen | cat header - >some.csv
        netc predict m.netm some.csv >out 2>/dev/null || continue
        assert_equal "$name $seed: $(tail -n +2 out)" "$name $seed: $(cut -d @ -f3 chosen)"
        compared=$((compared + 1))
    done
    assert_between $compared 10 40
done
