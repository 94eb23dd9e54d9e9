# Writes a made-up table of motor policies: awk -f policies.awk >policies.csv
function uniform() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }

BEGIN {
    seed = 2024
    split("city town rural", regions, " ")
    print "age,bonus_malus,region,years,claims,amount,repair_cost,days_to_settle"
    for (row = 0; row < 8000; row++) {
        age = 18 + int(60 * uniform())
        level = int(20 * uniform() ^ 2)
        region = 1 + int(3 * uniform())
        years = uniform() < 0.6 ? 1 : 0.05 + 0.95 * uniform()
        rate = 0.2 * exp(0.07 * level + (age < 26) * 0.6 - 0.25 * (region - 1))
        usual_cost = 1200 * exp(0.3 * (region - 1))
        claims = amount = 0
        for (time = -log(uniform()); time < rate * years; time -= log(uniform())) {
            claims++
            amount += 50 - usual_cost * log(uniform())
        }
        printf "%d,%d,%s,%.2f,%d,%.2f,", age, level, regions[region], years, claims, amount
        if (claims > 0)
            printf "%.2f,%.1f\n", amount / claims, 5 - 20 * region * log(uniform())
        else
            print ","
    }
}
