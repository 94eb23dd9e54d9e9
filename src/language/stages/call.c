#include "language/stages/call.h"

#include <assert.h>
#include <string.h>

const Signature *choices_at(const Choices *choices, size_t index)
{
    return (const void *)((const char *)choices->rows + index * choices->row_size);
}

const Signature *choices_find(const Choices *choices, const char *name)
{
    for (size_t i = 0; i < choices->count; i++)
        if (strcmp(choices_at(choices, i)->name, name) == 0)
            return choices_at(choices, i);
    return NULL;
}

int signature_param_count(const Signature *signature)
{
    int count = 0;
    while (count < MAX_PARAMS && signature->params[count].name)
        count++;
    return count;
}

bool call_is(const Call *call, const char *name)
{
    return strcmp(call->signature->name, name) == 0;
}

const Value *call_argument(const Call *call, const char *name)
{
    int i = 0;
    while (strcmp(call->signature->params[i].name, name) != 0) {
        i++;
        assert(i < signature_param_count(call->signature));
    }
    return &call->arguments[i];
}

double call_number(const Call *call, const char *name)
{
    return call_argument(call, name)->number;
}

bool is_switched_on(const Call *call)
{
    return call->arguments[0].number > 0;
}

const Call *call_with(Arena *arena, const Call *call, const char *name, double number)
{
    Value *arguments =
        ARENA_COPY(arena, Value, call->arguments, signature_param_count(call->signature));
    arguments[call_argument(call, name) - call->arguments].number = number;
    return ARENA_COPY(arena, Call, (&(Call){call->signature, call->span, arguments}), 1);
}
