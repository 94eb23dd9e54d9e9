# Free text: which columns are taken for it, honest scores, and each command.
. "$TESTS_DIR/harness/generated_c.sh"

awk -f "$EXAMPLES/text/tickets.awk" >tickets.csv
echo 'outputs { team; urgent }' >plain.net

# The recipe reads prose, and still leaves an identifier out.
assert_status 0 netc run plain.net tickets.csv --json
assert_between "$(json_value stdout team accuracy)" 0.88 0.98
assert_between "$(json_value stdout urgent accuracy)" 0.78 0.95
assert_contains stderr 'left out `ticket`'
netc init tickets.csv --target team -q >written.net
assert_contains written.net '| text(words = 2, characters = 3..5, buckets = 262144)'
netc inspect plain.netm >shown
grep -q '^message  *text ' shown || fail 'the model does not show its text'

# Engines and threads agree, and so do files that are cut, or that pad and capitalise their texts.
netc predict plain.netm tickets.csv --engine interp --threads 1 -q >one.csv
netc run plain.net tickets.csv --engine interp --threads 1 -o one.netm -q >/dev/null
netc run plain.net tickets.csv --engine interp --threads 2 -o two.netm -q >/dev/null
assert_same one.netm two.netm
for engine in $ENGINES; do
    netc predict plain.netm tickets.csv --engine "$engine" -q | cut -d, -f1 >teams
    cut -d, -f1 one.csv | assert_same - teams
done
sed '2,$s/Hello,/  HELLO ,/' tickets.csv >shouted.csv
netc predict plain.netm shouted.csv --engine interp --threads 1 -q >shouted.out
assert_same one.csv shouted.out

# Names, paths and recurring phrases are no prose; Chinese sentences are.
awk 'BEGIN { print "name,path,reason,chinese,phrase,y"
    split("Ann Bo Cy Di Ed Flo Gus Hal", first); split("很 不 太 真 还 都 也 挺", zh)
    for (i = 0; i < 200; i++) {
        a = i % 8 + 1; b = int(i / 8) % 8 + 1; c = int(i / 64) + 1
        printf "\"%s, Mr. %s %s\",/usr/%s/lib/of/%s/x%d,it came back for reason %c,", first[a],
            first[b], first[c], tolower(first[a]), tolower(first[b]), i, 97 + i % 25
        printf "这家店的菜%s%s%s%s,we saw %s and %s with %s,%s\n", zh[a], zh[b], zh[c],
            i % 3 ? "好吃" : "难吃", first[a], first[b], first[c], i % 3 ? "good" : "bad"
    } }' >kinds.csv
assert_equal "$(netc inspect kinds.csv | awk '$2 == "text" { printf "%s ", $1 }')" 'chinese phrase '
echo 'inputs { chinese }; outputs { y }' >chinese.net
assert_status 0 netc run chinese.net kinds.csv --json
assert_equal "$(json_value stdout y accuracy)" 1.0
netc explain chinese.netm kinds.csv --rows -q >words.csv
assert_equal "$(head -n 1 words.csv)" 'line,output,prediction,baseline,chinese,chinese:words'
sed -n 2p words.csv | grep -q ',"*难吃 (+' || fail 'the telling word is not named first'

# Characters that touch and pull the same way are named as one word.  Emoji alone are prose too.
LC_ALL=C awk -v seed=2 "$UNIFORM"' BEGIN { print "review,faces,cost"
    split("今天 我们 商品 快递 包装 价格 客服 收到", plain); split("🚗 🏠 🍕 📦 📱 🐶 ⚽ 🎵", signs)
    for (i = 0; i < 400; i++) {
        review = faces = ""
        for (k = 0; k < 6; k++) {
            review = review (k == 3 ? (i % 2 ? "推荐" : "失望") : plain[1 + int(8 * uniform())])
            faces = faces signs[1 + int(8 * uniform())]
        }
        print review "," faces "," (i % 2 ? 1000 : 9000) + int(100 * uniform())
    } }' >reviews.csv
assert_equal "$(netc inspect reviews.csv | awk '$2 == "text" { printf "%s ", $1 }')" 'review faces '
echo 'inputs { review }; outputs { cost }' >reviews.net
assert_status 0 netc run reviews.net reviews.csv
assert_status 0 netc explain reviews.netm reviews.csv --rows --report words.html
sed -n 2p stdout | grep -Eq ',"?失望 \(\+[0-9]{4}\)' || fail "$(sed -n 2p stdout)"
assert_contains words.html "review = $(sed -n '2s/,.*//p' reviews.csv)<small>失望 (+"

# Words are named even where the probability rounds to 1.
awk -F, 'NR == 1 { print "review,mood" } NR > 1 { print $1 "," ($3 < 5000 ? "glad" : "sad") }' reviews.csv >moods.csv
echo 'fn sharp(x) = 4 * x; inputs { review | text }; outputs { mood }; network { output(init = zeros) | sharp }; train { epochs = 0 }' >sure.net
assert_status 0 netc run sure.net moods.csv
assert_status 0 netc explain sure.netm moods.csv --rows
assert_between "$(grep -c '^[0-9]*,mood:[a-z]*,1,' stdout)" 100 200
assert_equal "$(grep -c ',$' stdout)" 0

# A program's use of a column overrules the guess, either way; a declaration does not give way.
echo 'inputs { phrase | onehot; name | text(1, none) }; outputs { y }' >uses.net
netc run uses.net kinds.csv -q >/dev/null 2>&1
assert_equal "$(netc inspect uses.netm | awk '$1 ~ /^(name|phrase)$/ && $3 == 0 { printf "%s ", $2 }')" \
    'text category '
echo 'data { text = [phrase] }' | cat - uses.net >declared.net
assert_status 1 netc check declared.net kinds.csv
assert_contains stderr 'but `phrase` is a text here'
echo 'data { text = [y] }; outputs { y }' >target.net
assert_status 1 netc check target.net kinds.csv
assert_contains stderr "free text can't be predicted"
for wrong in '0, none' '2, 5..3' '9' 'buckets = 8'; do
    echo "inputs { name | text($wrong) }; outputs { y }" >wrong.net
    assert_status 1 netc check wrong.net
done

# Texts that tell nothing can be learnt by heart.  Neither validation nor test rows may show that,
# though each row comes thrice, or each group of rows has a word of its own.
noise() {
    awk -v copies="$1" 'function word(n) { return sprintf("%c%c%c", 97 + n % 26, 97 + int(n / 26) % 26, 97 + int(n / 676)) }
        function draw() { return state = state * 16807 % 2147483647 }
        BEGIN { state = 7; print "site,remark,y"
        for (i = 0; i < 400; i++) {
            y = draw() % 1000 < 500 ? "a" : "b"
            for (k = 0; k < 3; k++) {
                if (k == 0 || !copies)
                    for (text = word(i); length(text) < 40;) text = text " " word(draw() % 3000)
                print "s" i "," text "," y
            }
        } }'
}
noise 1 | cut -d, -f2,3 >copied.csv
noise 0 >grouped.csv
echo 'inputs { remark }; outputs { y }' >noise.net
for entry in copied:auto 'grouped:by(site)'; do
    assert_status 0 netc run noise.net "${entry%:*}.csv" --set "split=${entry#*:}" --json
    assert_between "$(json_value stdout y log_loss)" 0.66 0.73
    assert_between "$(json_value stdout history validation)" 0.6 0.76
done

# A text that recurs beside other values is a key, and the rows with new ones give the score.
awk '{ print $0 "," (NR == 1 ? "x" : NR % 7) }' copied.csv >keyed.csv
echo 'outputs { y }' >keyed.net
assert_status 0 netc run keyed.net keyed.csv --set effort=quick --json
assert_between "$(json_value stdout y log_loss)" 0.66 2

# Only the first 5,000 words count.
awk 'BEGIN { print "message,plan,months"
    for (n = 4999; n <= 5000; n++)
        for (k = 0; k < 2; k++) {
            for (i = 0; i < n; i++) printf "so "
            print (k ? "invoice" : "courier") ",free,3"
        } }' >long.csv
netc predict plain.netm long.csv -q >long.out
assert_equal "$(sed -n 2,3p long.out | uniq | wc -l) $(sed -n 4,5p long.out | uniq | wc -l)" '2 1'

# The other commands.
assert_status 0 netc cv plain.net tickets.csv --folds 2 --set effort=quick --json
assert_between "$(json_value stdout team accuracy mean)" 0.88 0.98
assert_status 0 netc tune chinese.net kinds.csv --trials 2 -o tuned.net
assert_status 0 netc eval plain.netm tickets.csv
assert_status 0 netc explain plain.netm tickets.csv
grep -A 1 '^team: the rise' stdout | grep -q '^ *message ' || fail 'the text does not rank first'
head -n 41 tickets.csv >few.csv
assert_status 0 netc explain plain.netm few.csv --rows --json --report rows.html
assert_contains stdout '"words": {"message": "'
head -n 701 tickets.csv >early.csv
sed 2,701d tickets.csv >late.csv
assert_status 0 netc run plain.net early.csv --test late.csv --refit --set effort=quick -o both.netm

# Training goes on only with the same rows, for which it finds the held-out scores again.
assert_status 0 netc run noise.net grouped.csv --set 'split=by(site)' --from noise.netm -o more.netm --json
assert_between "$(json_value stdout history validation)" 0.6 0.76
assert_status 1 netc run plain.net early.csv --from plain.netm -o more.netm
assert_contains stderr 'has learnt the free text in `message` from other rows'

assert_status 1 netc emit plain.netm --format onnx
assert_contains stderr 'the stage `text`, which reads `message`'

echo 'device { cpu = cortex_m0 }' | cat plain.net - >device.net
assert_status 0 netc check device.net tickets.csv
assert_contains stderr 'left out `message`, which is free text'
echo 'inputs { message }' >>device.net
assert_status 1 netc check device.net tickets.csv
assert_contains stderr "can't take the stage \`text\`"
