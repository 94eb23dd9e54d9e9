# Prints the totals of Automake's test-suite.log on one line.
/^# PASS:/  { passed = $3 }
/^# SKIP:/  { skipped = $3 }
/^# (FAIL|XPASS):/ { failed += $3 }
/^# ERROR:/ { failed += $3; exit } # the last of the totals
END { printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : "" }
