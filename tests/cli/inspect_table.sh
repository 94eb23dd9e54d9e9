# netc inspect shows how a table was read, from a file, a pipe or gzip.

cat > air.csv <<'END'
Station report
day;ozone;sky;note
13.01.2024;31,5;clear;
14.01.2024;-200;Clear;
15.01.2024;40;fog;
16.01.2024;-200;NA;
17.01.2024;28,25;clear;
END
cat > expected <<'END'
air.csv: 5 rows, 4 columns
form: separated by `;`, decimal comma, header on line 2

column  type        missing  values
day     date              0  2024-01-13 to 2024-01-17
ozone   number            0  -200 to 40; -200 in 2 rows may mean missing: `missing = [-200]`
sky     category          1  2 levels: clear (3), fog (1)
note    empty             5  none
END
assert_status 0 netc inspect air.csv
assert_same stdout expected
assert_contains stderr 'taken as missing: 5 empty cells, 1 `NA`'

assert_status 0 netc inspect air.csv --json
assert_equal "$(json_value stdout rows)" 5
assert_near "$(json_value stdout columns sentinel value)" -200 0
assert_equal "$(json_value stdout columns levels clear)" 3
assert_status 0 netc inspect air.csv --missing -200
assert_contains stdout '28.25 to 40'

# A column that can't be read is a warning, and control codes are spelt out.
printf 'x,k\n1,\033[2Jp\n2,q\nlow,q\n4,q\n' > odd.csv
assert_status 0 netc inspect odd.csv
assert_contains stderr 'odd.csv:4: column `x`: `low` is not a number'
assert_contains stdout '\x1b[2Jp'

printf 'x,y\n1,2,3\n4,5\n' > ragged.csv
assert_status 1 netc inspect ragged.csv
assert_contains stderr 'ragged.csv:2:'

printf 'k\000,\000n\000\n\000\351\000,\0007\000\n\000' > wide.csv
assert_status 1 netc inspect wide.csv
assert_contains stderr '--encoding utf-16le'
assert_status 0 netc inspect wide.csv --encoding utf-16le
assert_contains stdout 'é (1)'

# Only the last row shows that the points are thousands marks, so a pipe is read twice.
awk 'BEGIN { print "x;y"; for (i = 0; i < 600000; i++) print "1.250;" i; print "1.250,5;0" }' > late.csv
netc inspect - < late.csv > from_file
assert_contains from_file '1250 to 1250.5'
cat late.csv | netc inspect - --threads 1 > from_pipe
assert_same from_file from_pipe
{ head -n 10 late.csv | gzip; tail -n +11 late.csv | gzip -1; } > late.gz
cat late.gz | netc inspect - | sed 's/gzip, //' > from_gzip
assert_same from_file from_gzip

head -c 100000 late.gz > cut.gz
assert_status 1 netc inspect cut.gz
assert_contains stderr 'cut short'

# The limits on gzip growth and on levels.
yes 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,1' | head -n 2000000 | gzip > bomb.gz
assert_status 1 netc inspect bomb.gz
assert_contains stderr 'more than 200 times its size'
awk 'BEGIN { print "id,x"; for (i = 0; i <= 1000000; i++) print "r" i ",1" }' > ids.csv
assert_status 0 netc inspect ids.csv
assert_contains stderr 'more than 1000000 levels'

# JSON gives each number as it was read, however many digits that takes, and no more digits.
printf 'ms,us,s,small\n1700000000123,1700000000123456,1700000000.123456,0.1\n1700000000124,1700000000123457,1700000000.123457,0.3\n' >stamps.csv
assert_status 0 netc inspect stamps.csv --json
for number in 1700000000123.0 1700000000123456.0 1700000000.123456 0.1; do
    assert_contains stdout ": $number,"
done
