/* push MODEL: prints the processor's nanoseconds for a row of noise, through libnetc with each
 * engine and through the generated model.c.  The model's inputs are CHANNELS numbers, and it has no
 * time. */
#include <netc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "model.h"

enum { KEPT = 1024, PUSHES = 200000 };

static double rows[KEPT][CHANNELS];

static void print_time(clock_t start)
{
    printf("%.0f\n", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / PUSHES);
}

static void time_library(const netc_model *model, netc_engine engine)
{
    netc_predictor *predictor;
    netc_state *state;
    double answers[16];
    if (netc_predictor_new(model, &(netc_options){.engine = engine}, &predictor, NULL) ||
        netc_state_new(predictor, &state, NULL))
        exit(EXIT_FAILURE);
    clock_t start = clock();
    for (int i = 0; i < PUSHES; i++)
        if (netc_push(state, rows[i % KEPT], answers, NULL, NULL) > NETC_OK)
            exit(EXIT_FAILURE);
    print_time(start);
    netc_state_free(state);
    netc_predictor_free(predictor);
}

int main(int argc, char **argv)
{
    static model_state state;
    netc_model *model;
    if (argc != 2 || netc_load(argv[1], &model, NULL))
        return EXIT_FAILURE;
    for (int i = 0; i < KEPT * CHANNELS; i++)
        rows[i / CHANNELS][i % CHANNELS] = drand48();
    time_library(model, NETC_ENGINE_INTERP);
    time_library(model, NETC_ENGINE_AUTO);
    netc_model_free(model);

    clock_t start = clock();
    for (int i = 0; i < PUSHES; i++) {
        model_input in;
        model_output out;
        memcpy(&in, rows[i % KEPT], sizeof in);
        if (model_push(&state, &in, &out) == MODEL_INVALID)
            return EXIT_FAILURE;
    }
    print_time(start);
    return EXIT_SUCCESS;
}
