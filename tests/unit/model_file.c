/* Model files whose checksums are right, but whose contents are unusual or unsound. */
#include "modelling.h"

#include "core/graph/layout.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/safetensors.h"

static Model *kept_model(Arena *arena, const char *name)
{
    Diagnostics diags = {.arena = arena};
    const char *path = string_format(arena, "%s/formats/%s.netm", getenv("TESTS_DIR"), name);
    Model *model = model_load(arena, path, &diags);
    require(model, &diags);
    return model;
}

static Source *encoded(Arena *arena, const Model *model)
{
    char *bytes;
    size_t length;
    FILE *stream = open_memstream(&bytes, &length);
    model_encode(model, stream);
    assert_int_equal(fclose(stream), 0);
    arena_defer(arena, free, bytes);
    return ARENA_COPY(arena, Source, (&(Source){"test.netm", bytes, length}), 1);
}

static Model *saved_and_loaded(Arena *arena, const Model *model, Diagnostics *diags)
{
    return model_decode(arena, encoded(arena, model), diags);
}

typedef enum { ABSENT, LONGER, WIDER, OTHER_TYPE, DAMAGE_COUNT } Damage;

static TensorStore damaged(Arena *arena, const TensorStore *sound, size_t victim, Damage damage)
{
    TensorStore store = {.arena = arena};
    for (size_t i = 0; i < sound->tensors.count; i++) {
        const Tensor *it = sound->tensors.items[i];
        ElementType other = it->type == TYPE_F32 ? TYPE_F64 : TYPE_F32;
        if (i != victim)
            tensor_copy(store_add(&store, it->name, it->type, it->extent[0], it->extent[1]), it);
        else if (damage != ABSENT)
            store_add(&store, it->name, damage == OTHER_TYPE ? other : it->type,
                      it->extent[0] + (damage == LONGER), it->extent[1] + (damage == WIDER));
    }
    return store;
}

/* A few tensors have no set length, and only training reads an imputer's pool.  Those may load, but
 * nothing may crash. */
static void a_tensor_that_does_not_suit_is_refused(void **state)
{
    static const char *const names[] = {"numbers", "ensemble"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        const Model *sound = kept_model(*state, names[n]);
        for (size_t i = 0; i < sound->tensors.tensors.count; i++) {
            for (Damage damage = 0; damage < DAMAGE_COUNT; damage++) {
                Arena *arena = arena_new(*state);
                Diagnostics diags = {.arena = arena};
                Model model = *sound;
                model.tensors = damaged(arena, &sound->tensors, i, damage);
                const char *name = sound->tensors.tensors.items[i]->name;
                if (saved_and_loaded(arena, &model, &diags) && damage != LONGER &&
                    !strstr(name, ".pool"))
                    fail_msg("damage %d to %s passed", damage, name);
                arena_free(arena);
            }
        }
    }
}

static void a_tiny_weight_survives(void **state)
{
    Diagnostics diags = {.arena = *state};
    Model *model = kept_model(*state, "numbers");
    tensor_set(store_find(&model->tensors, "dense1.weight"), 1, 2, 3e-8);
    model = saved_and_loaded(*state, model, &diags);
    require(model, &diags);
    assert_true(tensor_get(store_find(&model->tensors, "dense1.weight"), 1, 2) == (double)3e-8F);
}

/* The tensors in `scope` must be in the stage's row of the table, which docs/model-format.md shows.
 */
static int count_listed(Arena *arena, const Model *model, const char *scope, const Call *call)
{
    int count = 0;
    for (size_t i = 0; i < model->tensors.tensors.count; i++) {
        const char *name =
            strstr(model->tensors.tensors.items[i]->name, string_format(arena, "%s.", scope));
        if (!name || call_has(call, TRAIT_FUNCTION) ||
            (call_has(call, TRAIT_OUTPUT) &&
             strstr(model->tensors.tensors.items[i]->name, "stage")))
            continue;
        name += strlen(scope) + 1;
        const char *listed = stage_of(call)->tensors;
        if (!listed ||
            !strstr(listed, string_format(arena, "`%.*s", (int)strcspn(name, "0123456789"), name)))
            fail_msg("`%s` does not list its tensor `%s`", call->signature->name, name);
        count++;
    }
    return count;
}

static void stages_list_their_tensors(void **state)
{
    static const char *const names[] = {"numbers", "ensemble"};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Model *model = kept_model(*state, names[i]);
        const Lines *blocks[] = {&model->bound->program.inputs, &model->bound->program.outputs};
        for (size_t block = 0; block < COUNT_OF(blocks); block++)
            for (const Line *line = blocks[block]->items;
                 line < blocks[block]->items + blocks[block]->count; line++)
                for (size_t k = 0; k < line->stages.count; k++)
                    count += count_listed(*state, model, stage_scope(*state, line, k),
                                          line->stages.items[k]);
        for (size_t k = 0; k < model->inventory.layers.count; k++)
            count += count_listed(*state, model, model->inventory.layers.items[k].scope,
                                  model->inventory.layers.items[k].call);
    }
    assert_true(count > 50);
}

/* JSON takes six bytes for each control code, so this text alone would make a header of 102 MB. */
static void a_header_stays_within_the_limit_of_safetensors(void **state)
{
    enum { LENGTH = 17000000 };
    Model *model = kept_model(*state, "numbers");
    model->test_scores = memset(ARENA_ARRAY(*state, char, LENGTH + 1), 1, LENGTH);
    Source *file = encoded(*state, model);
    uint64_t header_length;
    memcpy(&header_length, file->text, sizeof header_length);
    assert_in_range(header_length, 1, 100000000);
    json_t *entry = json_object_get(safetensors_header(*state, file), "__metadata__.scores");
    size_t end = file->length - sizeof header_length - header_length;
    assert_string_equal(
        json_text(*state, entry, JSON_COMPACT),
        string_format(*state, "{\"dtype\":\"U8\",\"shape\":[%d],\"data_offsets\":[%zu,%zu]}",
                      LENGTH, end - LENGTH, end));

    Diagnostics diags = {.arena = *state};
    const Model *loaded = model_decode(*state, file, &diags);
    require(loaded, &diags);
    assert_true(strcmp(loaded->test_scores, model->test_scores) == 0);
    file->length--;
    assert_null(model_decode(*state, file, &diags));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(stages_list_their_tensors),
        ARENA_TEST(a_tensor_that_does_not_suit_is_refused),
        ARENA_TEST(a_tiny_weight_survives),
        ARENA_TEST(a_header_stays_within_the_limit_of_safetensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
