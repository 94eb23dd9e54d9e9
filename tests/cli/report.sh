# Each command's page has its figures, stands alone, and keeps the table's text as text.
awk 'BEGIN {
    print "size,<b>kind</b>,\"<script>alert(1)</script>\",\"y\"\"&\033[1m\""
    for (i = 0; i < 150; i++)
        printf "%d,%s,%s,%d\n", i % 17, (i % 3 ? "<i>" : "</svg>"), (i % 17 > 7 ? "<img src=x>" : "b"), i % 17 * 3 + i % 3
}' >table.csv
cat >model.net <<'NET'
let width = 4 in [4, 8]
outputs { like("<script*"); like("y*") }
network { dense(width) | tanh }
train { epochs = 5 }
NET

# check_page TEXT...: page.html has these, and no element that netc does not write.
check_page() {
    for text; do
        assert_contains page.html "$text"
    done
    for text in "<script" "<img" "<i>" "<b>kind" "http" "nan" "$(printf '\033')"; do
        assert_lacks page.html "$text"
    done
    assert_equal "$(grep -o '<svg' page.html | wc -l)" "$(grep -o '</svg>' page.html | wc -l)"
    assert_equal "$(tail -n 1 page.html)" "</html>"
    rm page.html
}

assert_status 0 netc run model.net table.csv --report page.html
check_page "&#60;script&#62;alert" Pipeline Network Loss "Confusion matrix" ROC Calibration \
    "Precision and recall" Residuals linear
assert_status 0 netc eval model.netm table.csv --report page.html
check_page "on 150 rows" "Predicted against actual"
assert_status 0 netc cv model.net table.csv --report page.html
check_page "Each fold"
assert_status 0 netc curve model.net table.csv --sizes 20,40 --repeats 2 --report page.html
check_page "Learning curve"
assert_status 0 netc tune model.net table.csv --trials 2 --report page.html
check_page "Best first" width
assert_status 0 netc explain model.netm table.csv --report page.html
check_page Importance "&#60;b&#62;kind" "mean prediction"
assert_status 0 netc explain model.netm table.csv --rows --keep '<b>kind</b>' --report page.html
check_page "The first 20 of 300 predictions" "Line 2, &#60;b&#62;kind&#60;/b&#62; &#60;/svg&#62;" "size = 0"

assert_status 0 netc cv model.net table.csv --report page.html
check_page 'rotate(-90)">log loss'

# Each kind of number gets the figures that can judge it.
while IFS=: read -r stages figures; do
    echo "inputs { like(\"<b>*\") }; outputs { size | $stages }; network { }; train { epochs = 2 }" >kind.net
    assert_status 0 netc run kind.net table.csv --test table.csv --report page.html
    assert_equal "$(grep -Eo '<h3>(Predicted|From|Residuals|Coverage)' page.html | cut -c5- | xargs)" "$figures"
    check_page
done <<'END'
standardize | interval(0.8):Predicted From Residuals Coverage
poisson:Predicted From
quantiles([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]):Predicted Coverage
END

# Warnings, scores and importance come first, and the pipeline is folded away.
parts() {
    grep -o -e 'Warning' -e '<h3>Scores' -e '<h3>Importance' -e '<details>' -e Pipeline -e '<h3>Loss' page.html |
        uniq | sed 's/<h3>//' | tr '\n' ' '
}
printf 'outputs { size }\nnetwork { }\ntrain { epochs = 1; optimizer = sgd(1e-9) }\n' >poor.net
assert_status 0 netc run poor.net table.csv --test table.csv --report page.html
assert_equal "$(parts)" 'Warning Scores Importance <details> Pipeline Loss '
for command in eval explain; do
    assert_status 0 netc $command poor.netm table.csv --report page.html
    assert_equal "$(parts | sed 's/^Warning //')" 'Scores Importance <details> Pipeline '
done

# Nothing to draw is no failure.
assert_status 0 netc run model.net table.csv --set test=0 --set epochs=0 --report page.html
check_page "No rows were held back"

# A report replaces neither an input nor the model.
cp table.csv before.csv
assert_status 1 netc run model.net table.csv --report table.csv
assert_same table.csv before.csv
assert_status 1 netc run model.net table.csv --report model.netm
assert_status 1 netc run model.net table.csv -o new --report ./new
assert_status 0 netc eval new table.csv
