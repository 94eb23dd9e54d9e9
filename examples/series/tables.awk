# Makes up the tables of the programs beside it:  awk -f tables.awk -v table=NAME
# NAME is gestures, wear or load.  `-v seed=2` gives other rows of the same kind.

# The same numbers in every awk.
function uniform() {
    state = (state * 16807) % 2147483647
    return state / 2147483647
}

function normal() {
    return sqrt(-2 * log(uniform())) * cos(2 * pi * uniform())
}

# Forty recordings of an accelerometer, at 50 Hz.  A push and a pull differ only in shape.
function gestures(    names, recording, kind, period, size, t, phase, stroke, x, y) {
    split("rest shake push pull", names)
    print "recording,ms,ax,ay,az,gesture"
    for (recording = 1; recording <= 40; recording++) {
        kind = recording % 4 + 1
        period = kind == 2 ? 8 + 4 * uniform() : 22 + 10 * uniform()
        size = kind == 1 ? 0 : 0.5 + 0.5 * uniform()
        for (t = 0; t < 300; t++) {
            phase = t / period - int(t / period)
            stroke = kind == 3 ? 2 * phase - 1 : kind == 4 ? 1 - 2 * phase : sin(2 * pi * phase)
            x = size * stroke + 0.15 * normal()
            y = 0.4 * size * stroke + 0.15 * normal()
            printf "%d,%d,%.3f,%.3f,%.3f,%s\n", recording, 20 * t, x, y, 1 + 0.15 * normal(), names[kind]
        }
    }
}

# Thirty pumps, each run until it fails.  Wear shows as heat and as a rougher vibration.
function wear(    pump, life, day, worn, heat) {
    print "pump,day,temperature,vibration,days_left"
    for (pump = 1; pump <= 30; pump++) {
        life = 120 + int(120 * uniform())
        for (day = 1; day <= life; day++) {
            worn = exp((day - life) / 50)
            heat = 60 + 8 * worn + 1.5 * normal()
            printf "P%d,%d,%.1f,%.2f,%d\n", pump, day, heat, 2 + (0.2 + 0.6 * worn) * normal(),
                (life - day < 100 ? life - day : 100)
        }
    }
}

# The hourly demand of three towns over twelve weeks, from Monday 1 January 2024.
function load(    names, days, town, weather, hour, day, month, shape) {
    split("Aston Burley Colne", names)
    split("31 29 31", days)
    print "town,time,demand"
    for (town = 1; town <= 3; town++) {
        weather = 0
        for (hour = 0; hour < 12 * 7 * 24; hour++) {
            day = int(hour / 24)
            weather = 0.98 * weather + 0.008 * normal()
            shape = 1 - 0.25 * cos(2 * pi * (hour - 3) / 24) - 0.1 * cos(4 * pi * (hour - 2) / 24)
            shape *= (day % 7 < 5 ? 1 : 0.8) * (1 + weather + 0.02 * normal())
            for (month = 1; day >= days[month]; month++)
                day -= days[month]
            printf "%s,2024-%02d-%02d %02d:00,%.1f\n", names[town], month, day + 1, hour % 24,
                40 * town * town * shape
        }
    }
}

BEGIN {
    pi = 3.141592653589793
    state = 12345 + 7919 * seed
    if (table == "gestures")
        gestures()
    else if (table == "wear")
        wear()
    else
        load()
}
