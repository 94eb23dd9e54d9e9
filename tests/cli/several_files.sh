# Several files or a folder are one table.
whole=$EXAMPLES/data/penguins.csv
echo 'outputs { species } train { epochs = 3 }' >m.net

# rows FIRST LAST: the header and those lines.
rows() {
    sed -n "1p; $1,$2p" "$whole"
}

# A folder is read in natural order, with columns matched by name, and gives its file's model.
mkdir -p parts/rest parts/_temporary
rows 2 100 >parts/part-2.csv
rows 101 200 | awk -F, -v OFS=, '{ first = $1; $1 = $2; $2 = first; print }' | gzip >parts/part-10.csv.gz
rows 201 '$' >parts/rest/000000_0
head -n 1 "$whole" >parts/part-3.csv
: >parts/part-4.csv
for other in _SUCCESS .part-2.csv.crc README.md _temporary/part-0.csv; do
    echo 'no,table' >"parts/$other"
done
netc run m.net "$whole" -q -o whole.netm >/dev/null
netc run m.net parts/ -q -o folder.netm >/dev/null
netc run m.net parts/part-2.csv - parts/rest -q -o listed.netm <parts/part-10.csv.gz >/dev/null
assert_same whole.netm folder.netm
assert_same whole.netm listed.netm
netc predict whole.netm "$whole" --keep island -q >whole.out
netc predict whole.netm parts --keep island -q >folder.out
assert_same whole.out folder.out
assert_status 0 netc inspect parts
assert_contains stdout "parts: 344 rows"
assert_contains stdout "form: 4 files; the first is separated by"

# Only the known markers are passed over for their underscore.
mkdir -p marked/_old
rows 2 3 >marked/_2024.csv
rows 4 6 >marked/_old/0
assert_status 0 netc inspect marked
assert_contains stdout "marked: 5 rows"

# Results that give a row's line give its file too.
netc cv m.net parts --folds 2 --predictions folds.csv --keep island -q >/dev/null
assert_contains folds.csv "island,file,line,fold,species"
assert_equal "$(tail -n 1 folds.csv | cut -d, -f2,3)" "parts/rest/000000_0,146"
rows 2 2 >one.csv
rows 3 3 >two.csv
assert_status 0 netc explain whole.netm one.csv two.csv --rows --against parts/part-2.csv --against parts/rest
assert_equal "$(cut -d, -f1,2 stdout | xargs)" "file,line one.csv,2 two.csv,2"

# No output replaces a file of the folder, and no file is read twice.
assert_status 1 netc predict whole.netm parts -o parts/part-2.csv
assert_contains stderr "would replace the input parts/part-2.csv"
for joining in parts/new.csv ./parts/rest/../rest/new; do
    assert_status 1 netc predict whole.netm parts -o $joining
    assert_contains stderr "$joining would become part of the table"
    [ ! -e $joining ] || fail "it was written"
done
assert_status 0 netc predict whole.netm parts -o parts/_temporary/new.csv
assert_status 0 netc run m.net parts -o parts/m.netm
assert_status 1 netc inspect parts ./parts/part-2.csv
assert_contains stderr "parts/part-2.csv would be read twice"
ln -s .. parts/rest/loop
assert_status 1 netc inspect parts
assert_contains stderr "would be read twice"
rm parts/rest/loop

# Test files can't slip into the training table, as they would from `--test t*.csv`.
assert_status 2 netc run m.net parts --test one.csv two.csv
assert_contains stderr "two.csv may belong to the option before it"
assert_status 0 netc run m.net --test one.csv --test two.csv parts/rest

# Kinds and readings are settled over all the files.
printf 'code,day,size\n1,03/04/2021,\n2,05/04/2021,\n' >a.csv
printf 'size,code,day\n7,x,13/04/2021\n8,y,14/04/2021\n' >b.csv
assert_status 0 netc inspect a.csv b.csv
assert_contains stdout "4 levels"
assert_contains stdout "2021-04-03 to 2021-04-14"
assert_contains stdout "7 to 8"

# Dates in one file and a spreadsheet's serial numbers in another make no category, unless declared.
awk 'BEGIN { print "day,y"; for (i = 10; i < 20; i++) print "2021-04-" i "," i }' >dates.csv
awk 'BEGIN { print "day,y"; for (i = 10; i < 20; i++) print 44300 + i "," i }' >serials.csv
echo 'inputs { day } outputs { y } train { epochs = 1 }' >day.net
assert_status 1 netc run day.net dates.csv serials.csv
assert_contains stderr 'serials.csv has numbers in it, but dates.csv has dates'
echo 'data { category = [day] }' >>day.net
assert_status 0 netc run day.net dates.csv serials.csv

# Messages name the file and its own line.
printf 'code,day,size\n\n1,04/13/2021,1\n' >c.csv
assert_status 0 netc inspect a.csv b.csv c.csv
assert_contains stderr 'c.csv:3: column `day`: `04/13/2021` has another order of day and month than `13/04/2021` on line 2 of b.csv'
rows 2 3 | sed '3s/Torgersen/Atlantis/; 2s/3750/3750000/' >odd.csv
assert_status 0 netc predict whole.netm one.csv odd.csv
assert_contains stderr 'odd.csv:3: column `island`'
assert_contains stderr "on line 2 of odd.csv"

# A file that differs, or is damaged, is named.
differs() {
    printf '%b' "$1" >other.csv
    assert_status 1 netc inspect a.csv other.csv b.csv
    assert_contains stderr "$2"
}
differs 'code,day\n1,2021-01-01\n' 'other.csv differs from a.csv: it lacks the column `size`'
differs 'code,day,size,z\n1,2021-01-01,1,1\n' 'other.csv differs from a.csv: it has the further column `z`'
differs 'code;day;size\n1;2021-01-01;1\n' 'other.csv differs from a.csv: it has another separator'
differs 'code,day,size,size\n1,2021-01-01,1,1\n' 'other.csv:1: column `size`: duplicate name'
differs '3,2021-01-01,1\n' 'other.csv differs from a.csv'
differs 'code,day,size\n1,2021-01-01,1\n1,2021-01-01,1,5,6\n' 'other.csv:3: '
differs 'code,day,size\nu,2021-01-01,1\nv,2021-01-01,2\nTotal,,3\n' 'other.csv:4: this is a row of totals'
head -c 200 parts/part-10.csv.gz >cut.csv.gz
assert_status 1 netc predict whole.netm one.csv cut.csv.gz -o never.csv
assert_contains stderr "cut.csv.gz: the gzip data is cut short"
[ ! -e never.csv ] || fail "a failed prediction left its output"
mkdir -p none delta/_delta_log
assert_status 1 netc inspect none
assert_contains stderr "the folder none has no table in it"
assert_status 1 netc inspect delta
assert_contains stderr "Delta Lake"

# Folders such as year=2024 are columns, below the folder that all the paths share.
mkdir -p top=1/year=2023/town=New%20York top=1/year=2024/town=__HIVE_DEFAULT_PARTITION__
printf 'x,y\n1,2\n3,5\n' | tee top=1/year=2023/town=New%20York/0.csv >top=1/year=2024/town=__HIVE_DEFAULT_PARTITION__/0.csv
assert_status 0 netc inspect top=1
assert_contains stdout "4 rows, 4 columns"
assert_contains stdout "2023 to 2024"
assert_contains stdout "2  1 level: New York (2)"
assert_status 0 netc inspect top=1/year=*/*/0.csv
assert_contains stdout "4 rows, 4 columns"
assert_status 0 netc inspect top=1/year=2023/town=New%20York/0.csv
assert_contains stdout "2 rows, 2 columns"

# Files with no header, more of them than may be open at once, in partitions.
awk 'BEGIN { for (i = 0; i < 60; i++) print "many/k=" i % 3 }' | xargs mkdir -p
awk 'BEGIN { for (i = 0; i < 60; i++) { f = "many/k=" i % 3 "/" i; print i "," i * i % 7 >f; print i + 0.5 ",1" >f; close(f) } }'
echo 'inputs { c1; k } outputs { c2 } train { epochs = 1 }' >k.net
(
    # shellcheck disable=SC3045
    ulimit -n 20
    netc run k.net many -q >/dev/null
    assert_equal "$(netc predict k.netm many --keep k -q | cut -d, -f1 | uniq -c | xargs)" "1 k 40 0 40 1 40 2"
)
