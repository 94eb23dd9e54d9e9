# Prints a table of made-up support tickets: awk -f tickets.awk >tickets.csv
# No real customer wrote these.  A ticket is urgent mostly by its tone, and partly by its plan.

function chance() {
    state = state * 16807 % 2147483647
    return state / 2147483647
}

function any(choices,    items, count) {
    count = split(choices, items, "|")
    return items[1 + int(chance() * count)]
}

BEGIN {
    state = 2024
    trouble["billing"] = "I was charged twice|the invoice is wrong|my refund has not come|" \
        "the price went up|my card was declined"
    trouble["delivery"] = "my parcel has not come|the box was damaged|the courier never rang|" \
        "tracking shows nothing|the wrong item arrived"
    trouble["software"] = "the app crashes|I cannot log in|the screen stays blank|" \
        "the update went wrong|my password is refused"
    vague = "nothing works|I have a problem with my order|something is wrong again"
    pressing = "Please fix this today!|This is costing us money.|We need help immediately."
    calm = "No hurry.|Thanks in advance.|Could you take a look?|Have a nice day."

    print "ticket,plan,months,message,team,urgent"
    for (row = 1; row <= 1000; row++) {
        team = any("billing|delivery|software")
        plan = any("free|free|home|business")
        is_pressing = chance() < 0.3
        message = any("Hello,|Hi,|Good morning,|Sorry, but|Once more,") " " \
            any(chance() < 0.1 ? vague : trouble[team]) \
            any("| since Monday| this week| for order " int(1000 + 9000 * chance())) ". " \
            any(is_pressing ? pressing : calm)
        urgent = chance() < 0.03 + 0.7 * is_pressing + 0.25 * (plan == "business")
        printf "T%04d,%s,%d,\"%s\",%s,%s\n", row, plan, 1 + 60 * chance(), message, team,
            urgent ? "yes" : "no"
    }
}
