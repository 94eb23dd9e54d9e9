awk -f "$EXAMPLES/text/tickets.awk" >tickets.csv
