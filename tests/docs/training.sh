random_table patient,dose,relapse,cost \
    '"p" row % 50, rand(), (rand() < 0.3 ? "yes" : "no"), 900 * rand()' >visits.csv
