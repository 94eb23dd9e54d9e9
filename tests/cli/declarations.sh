# `category` and `number` in the `data` block override the reader's guess, and are saved.

awk 'BEGIN {
    split("250.1 250.10 NA male Male", labels)
    print "code,amount,y"
    for (i = 0; i < 200; i++) print labels[i % 5 + 1] "," i % 7 "," 10 * (i % 5)
}' > train.csv
cat > model.net <<'END'
data { category = [code]; number = amount }
outputs { y }
END
netc run model.net train.csv --threads 1 --quiet > /dev/null
assert_status 0 netc inspect model.netm
assert_contains stdout 'category = ["code"]'

printf 'code,amount\n250.1,1\n250.10,1\nNA,1\nmale,1\nMale,1\n' > new.csv
assert_status 0 netc predict model.netm new.csv --strict
for row in 0 1 2 3 4; do
    assert_near "$(sed -n "$((row + 2))p" stdout)" $((10 * row)) 1
done
printf 'code,amount\n250.100,1\nMALE,1\nnull,1\n,1\n' > new.csv
assert_status 0 netc predict model.netm new.csv
assert_contains stderr '3 rows with a level unseen in training: `250.100`, `MALE`, `null`'

assert_status 0 netc inspect train.csv --category amount
assert_contains stdout '7 levels'
assert_status 1 netc inspect train.csv --number amuont
assert_contains stderr 'train.csv has no column `amuont` to declare a number'
assert_contains stderr 'did you mean `amount`?'

# refused DATA MESSAGE
refused() {
    printf 'data { %s }\ninputs { code | onehot }\noutputs { y }\n' "$1" > wrong.net
    assert_status 1 netc check wrong.net train.csv
    assert_contains stderr "$2"
}
refused 'number = [code]' 'train.csv:5: column `code`: `male` is not a number (80 such cells)'
refused 'category = [code, zip]' 'has no column `zip` to declare a category'
refused 'category = [code]; number = [Code]' '`code` is declared both a category and a number'
refused 'category = [3]' '`category` takes the names of columns'
