train_penguins
afterwards() {
    cat >main.c <<'END'
#include "learn.c"
int main(void)
{
    const penguins_input in = {PENGUINS_ISLAND_BISCOE, 47.5, 15, 215, 5000, PENGUINS_SEX_FEMALE};
    int steps = 0;
    while (steps < 10000 && !classify_and_learn(&in, PENGUINS_SPECIES_ADELIE))
        steps++;
    return steps == 0 || steps == 10000;
}
END
    cc main.c penguins.c -lm -o learn
    ./learn
}
