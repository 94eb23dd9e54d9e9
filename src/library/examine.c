/* Scores, explains, describes and emits a trained model. */
#include "data/open.h"
#include "library/entry.h"
#include "pipeline/driver/evaluate.h"
#include "pipeline/model/weight_column.h"
#include "tools/report/emit_files.h"
#include "tools/report/rows.h"

typedef struct {
    const netc_model *handle;
    const netc_table *table;
    const char *path;
    const netc_request *given;

    const Model *model;
    netc_request request;
    Engine engine;
    const TableOptions *table_options;
} ModelCall;

static bool take_model(ApiCall *call, ModelCall *it)
{
    if (!require_argument(call, it->handle, "model") ||
        !request_taken(call, it->given, &it->request, &it->engine))
        return false;
    it->model = it->handle->model;
    it->table_options = options_for_tables(call, it->engine, it->table,
                                           it->table ? it->request.against : it->request.check);
    return true;
}

static bool take_model_and_table(ApiCall *call, ModelCall *it)
{
    return take_model(call, it) && require_argument(call, it->table, "table");
}

static bool evaluate(ApiCall *call, void *arguments)
{
    ModelCall *it = arguments;
    if (!take_model_and_table(call, it))
        return false;
    ScoreOptions how = {it->engine, .keeps_rows = it->request.html ? ROWS_TO_EXPLAIN : 0};
    Scores scores;
    if (!evaluate_table(call->arena, it->model, it->table->paths, it->table_options, it->request.by,
                        how, &scores, call->diags))
        return false;
    Report report = result_begin(call, &it->request, "eval", it->table->name);
    report_scores(&report, it->model, &scores,
                  importance_on_sample(call->arena, it->model, &scores, it->engine));
    return result_end(call, &report);
}

netc_status netc_eval(const netc_model *model, const netc_table *table, const netc_request *request,
                      netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, evaluate, &(ModelCall){model, table, .given = request},
                         log);
}

static bool explain_columns(ApiCall *call, void *arguments)
{
    ModelCall *it = arguments;
    if (!take_model_and_table(call, it))
        return false;
    RowSource *rows =
        open_scored_rows(call->arena, it->model, it->table->paths, it->table_options, call->diags);
    Scores scores;
    Explanation explanation;
    if (!rows || !explain_source(call->arena, it->model, rows, it->engine, &scores, &explanation,
                                 call->diags))
        return false;
    Report report = result_begin(call, &it->request, "explain", it->table->name);
    report_explanation(&report, it->model, &scores, &explanation);
    return result_end(call, &report);
}

netc_status netc_explain(const netc_model *model, const netc_table *table,
                         const netc_request *request, netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, explain_columns,
                         &(ModelCall){model, table, .given = request}, log);
}

static bool explain_rows(ApiCall *call, void *arguments)
{
    ModelCall *it = arguments;
    if (!take_model_and_table(call, it))
        return false;
    const netc_table *against = it->request.against;
    RowsRequest request = {it->table->paths, it->table_options, .engine = it->engine, .json = true};
    RowExplainer *explainer = row_explainer_open(call->arena, it->model, &request,
                                                 against ? against->paths : NULL, call->diags);
    MemoryFile *file = memory_file_new(call);
    if (!explainer || !write_attributions(explainer, file->stream))
        return false;
    memory_file_end(file);
    Report report = result_begin(call, &it->request, "explain", it->table->name);
    text_add_bytes(report.json, file->bytes, file->size);
    if (report.page)
        draw_attributions(&report, explainer);
    return result_end(call, &report);
}

netc_status netc_explain_rows(const netc_model *model, const netc_table *table,
                              const netc_request *request, netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, explain_rows,
                         &(ModelCall){model, table, .given = request}, log);
}

static bool inspect(ApiCall *call, void *arguments)
{
    ModelCall *it = arguments;
    if (!take_model(call, it))
        return false;
    Report report = result_begin(call, &it->request, "inspect", NULL);
    report_saved_model(&report, it->model);
    return result_end(call, &report);
}

netc_status netc_inspect(const netc_model *model, const netc_request *request, netc_result **result,
                         netc_log *log)
{
    return enter_to_make("result", result, inspect, &(ModelCall){model, .given = request}, log);
}

static bool emit(ApiCall *call, void *arguments)
{
    static const char *const scopes[] = {
        [NETC_LEARN_NOTHING] = NULL, [NETC_LEARN_OUTPUT] = "", [NETC_LEARN_ALL] = "all"};
    ModelCall *it = arguments;
    const netc_request *given = &it->request;
    if (!take_model(call, it) || !require_argument(call, it->path, "path"))
        return false;
    if ((size_t)given->learn >= COUNT_OF(scopes)) {
        diag_error(call->diags, NO_SPAN, "the request's `learn` is no `netc_learn`");
        return false;
    }
    EmitRequest request = {given->format ? given->format : emit_usual_format(it->path),
                           it->path,
                           "model",
                           .with_main = given->with_main,
                           .precision = {.single = given->float32, .int8 = given->int8},
                           .learn = scopes[given->learn],
                           .package = given->package,
                           .check = given->check ? *given->check->paths : (Strings){0},
                           .table_options = it->table_options,
                           .engine = it->engine};
    for (size_t i = 0; i < request.check.count; i++)
        add_table_files(call->arena, request.check.items[i], &request.inputs);
    const char *problem = emit_request_problem(&request, call->diags);
    if (problem)
        diag_error(call->diags, NO_SPAN, "%s", problem);
    Emitted emitted;
    if (problem || !emit_files(call->arena, it->model, &request, &emitted, call->diags))
        return false;
    Report report = result_begin(call, given, "emit", NULL);
    report_emitted(&report, &emitted);
    return result_end(call, &report);
}

netc_status netc_emit(const netc_model *model, const char *path, const netc_request *request,
                      netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, emit,
                         &(ModelCall){model, .path = path, .given = request}, log);
}
