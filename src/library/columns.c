/* Checks a caller's description of its columns. */
#include "library/handles.h"

const ColumnArray *columns_taken(ApiCall *call, const netc_column *columns, size_t count)
{
    static const Kind types[] = {
        [NETC_NUMBER] = KIND_NUMBER, [NETC_DATE] = KIND_DATE, [NETC_CATEGORY] = KIND_CATEGORY};
    if (!require_argument(call, columns, "columns"))
        return NULL;
    ColumnArray *arrays = ARENA_ARRAY(call->arena, ColumnArray, count);
    for (size_t i = 0; i < count; i++) {
        const netc_column *it = &columns[i];
        bool is_text = it->type == NETC_CATEGORY;
        const char *problem = !it->name || !*it->name               ? "has no name"
                              : !is_utf8(it->name)                  ? "has a name that is not UTF-8"
                              : (size_t)it->type >= COUNT_OF(types) ? "has no known type"
                              : is_text && !it->texts    ? "is a category with no `texts`"
                              : !is_text && !it->numbers ? "has no `numbers`, and is no category"
                                                         : NULL;
        if (problem) {
            diag_error(call->diags, NO_SPAN, "`columns[%zu]` %s", i, problem);
            return NULL;
        }
        arrays[i] = (ColumnArray){it->name, types[it->type], is_text ? NULL : it->numbers,
                                  is_text ? it->texts : NULL, it->stride ? it->stride : 1};
    }
    return arrays;
}
