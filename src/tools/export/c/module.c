/* The files are the templates in templates/, filled in.  Most of their variables come from the
 * interface and from the code. */
#include "tools/export/c/module.h"

#include <string.h>

#include "core/series/integer_recall.h"
#include "data/table/tokenizer.h"
#include "pipeline/device/learning.h"
#include "runtime/counts.h"
#include "tools/export/c/free_text.h"
#include "tools/export/c/integer_series.h"
#include "tools/export/c/learning.h"
#include "tools/export/c/series.h"
#include "tools/export/c/shared.h"

static const char header[] = {
#include "src/tools/export/c/templates/header.inc"
    0};
static const char source[] = {
#include "src/tools/export/c/templates/source.inc"
    0};
static const char program[] = {
#include "src/tools/export/c/templates/main.inc"
    0};
static const char placement[] = {
#include "src/tools/export/c/templates/placement.inc"
    0};
static const char helpers[] = {
#include "src/tools/export/c/templates/helpers.inc"
    0};
static const char products[] = {
#include "src/tools/export/c/templates/products.inc"
    0};
static const char functions[] = {
#include "src/tools/export/c/templates/functions.inc"
    0};
static const char matching[] = {
#include "src/tools/export/c/templates/matching.inc"
    0};
static const char decimals[] = {
#include "src/tools/export/c/templates/decimals.inc"
    0};
static const char markers[] = {
#include "src/tools/export/c/templates/markers.inc"
    0};
static const char levels[] = {
#include "src/tools/export/c/templates/levels.inc"
    0};
static const char predicting[] = {
#include "src/tools/export/c/templates/predicting.inc"
    0};
static const char learn_header[] = {
#include "src/tools/export/c/templates/learn_header.inc"
    0};
static const char learn_source[] = {
#include "src/tools/export/c/templates/learn_source.inc"
    0};
static const char recalls[] = {
#include "src/tools/export/c/templates/recalls.inc"
    0};
static const char series_header[] = {
#include "src/tools/export/c/templates/series_header.inc"
    0};
static const char series_helpers[] = {
#include "src/tools/export/c/templates/series_helpers.inc"
    0};
static const char series_main[] = {
#include "src/tools/export/c/templates/series_main.inc"
    0};
static const char series_source[] = {
#include "src/tools/export/c/templates/series_source.inc"
    0};

static const char dates[] = {
#include "src/tools/export/c/templates/dates.inc"
    0};
static const char entry_points[] = {
#include "src/tools/export/c/templates/entry_points.inc"
    0};
static const char self_test[] = {
#include "src/tools/export/c/templates/self_test.inc"
    0};
static const char integer_helpers[] = {
#include "src/tools/export/c/templates/integer_helpers.inc"
    0};
static const char integer_kernels[] = {
#include "src/tools/export/c/templates/integer_kernels.inc"
    0};
static const char integer_source[] = {
#include "src/tools/export/c/templates/integer_source.inc"
    0};

/* The files' parts, and the variables that they become.  Each may name those before it. */
typedef struct {
    const char *variable, *pattern;
} CPart;

typedef LIST(CPart) CParts;

static const CPart common_parts[] = {
    {"placement", placement},       {"helpers", helpers},    {"multiplying", products},
    {"elementary", functions},      {"matching", matching},  {"decimals", decimals},
    {"markers", markers},           {"levels", levels},      {"dates", dates},
    {"entry_points", entry_points}, {"self_test", self_test}};

/* The headers of ISO C, of POSIX, and those that common C libraries and compilers include by
 * themselves.  With `-I`, a model's header of such a name would be found first. */
static const char system_headers[] =
    " assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal"
    " stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn"
    " string tgmath threads time uchar wchar wctype"
    " aio cpio devctl dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen"
    " libintl monetary mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore"
    " spawn strings stropts syslog tar termios trace ulimit unistd utime utmpx wordexp"
    " _ansi _newlib_version alloca arduino availability corecrt features features-time64 getopt"
    " malloc memory newlib reent sal stdc-predef syslimits vadefs vcruntime ";

/* Prefixes that would make a status one of the system's macros, such as X_OK or FE_INVALID. */
static const char status_clashes[] = " f r w x s ex fe ";

bool c_file_name_is_valid(const char *file)
{
    for (const char *at = file; *at; at++)
        if (!c_is_in_word(*at) && !strchr("-+. ", *at) && (unsigned char)*at < 128)
            return false;
    return *file != 0;
}

bool c_file_name_is_taken(Arena *arena, const char *file)
{
    /* Some file systems ignore case. */
    return !strchr(file, ' ') && strcasestr(system_headers, string_format(arena, " %s ", file));
}

/* Returns the prefix of public identifiers. */
static const char *describe_names(const CModule *module, TemplateValues *values)
{
    const char *prefix = c_words(values->arena, module->file, "model");
    if (ascii_is_digit(*prefix))
        prefix = string_format(values->arena, "model_%s", prefix);
    template_set(values, "file", module->file);
    template_set(values, "name", prefix);
    template_set(values, "NAME", c_upper(values->arena, prefix));
    bool clashes = strstr(status_clashes, string_format(values->arena, " %s ", prefix));
    template_setf(values, "STATUS", "%s%s", c_upper(values->arena, prefix),
                  clashes ? "_STATUS" : "");
    template_set(values, "real", c_types[c_real_type(module)].name);
    template_set(values, "number_type",
                 module->integer ? "int32_t" : c_types[c_real_type(module)].name);
    template_set(values, "integer", module->integer ? "" : NULL);
    template_set(values, "f", module->precision.single ? "f" : "");
    return prefix;
}

static CParts parts_of(Arena *arena, const CModule *module)
{
    CParts parts = {(CPart *)common_parts, .count = COUNT_OF(common_parts)};
    if (!module->series)
        return parts;
    const CPart more[] = {{"shared_types", c_shared_types(arena)},
                          {"shared_stepping", c_shared_stepping(arena, module->integer)},
                          {"shared_recalling", c_shared_recalling(arena, module->integer)},
                          {"recalls", recalls},
                          {"series_header", series_header},
                          {"series_helpers", series_helpers},
                          {"series_source", series_source},
                          {"series_main", series_main}};
    for (size_t i = 0; i < COUNT_OF(more); i++)
        LIST_PUSH(arena, parts, more[i]);
    return parts;
}

/* The words of the fixed code, which no column may take. */
static Dictionary *template_words(const CModule *module, CParts parts, const TemplateValues *names)
{
    const char *const files[] = {header, source, program, predicting, learn_header, learn_source};
    TemplateValues values = {names->arena, .outer = names};
    template_set(&values, "kind", "int8"); /* the helpers' other suffixes are keywords */
    Dictionary *words = dictionary_new(names->arena);
    for (size_t i = 0; i < parts.count; i++)
        c_reserve_words(words, template_fill_all(parts.items[i].pattern, &values));
    /* A column called `weights` keeps its type's name unless the code learns. */
    for (size_t i = 0; i < COUNT_OF(files) - (module->learning ? 0 : 2); i++)
        c_reserve_words(words, template_fill_all(files[i], &values));
    return words;
}

static void describe_comments(const CModule *module, TemplateValues *values)
{
    Precision precision = module->precision;
    const char *learns = !module->learning            ? ""
                         : module->learning->is_whole ? " --learn all"
                                                      : " --learn";
    const char *options = string_format(values->arena, "%s%s%s", precision.single ? " --float" : "",
                                        precision.int8 ? " --int8" : "", learns);
    template_setf(values, "banner",
                  C_BANNER " " PACKAGE_VERSION "%s%s.  Edits are lost at the next `netc emit`.",
                  *options ? " with" : "", options);
    for (size_t i = 0; i < module->remarks.count; i++) {
        const char *remark = c_comment(values->arena, module->remarks.items[i]);
        template_setf(template_add_item(values, "remarks"), "remark", "%s%s", *remark ? " " : "",
                      remark);
    }
}

typedef LIST(CInput) CRow;

/* The units of the graphs' first input.  A text's scores have no expression. */
static CRow row_of(Arena *arena, const CModule *module, const CInput *inputs)
{
    CRow row = {(CInput *)inputs, .count = (size_t)c_column_count(module)};
    for (size_t i = 0; i < module->texts.count; i++)
        for (int k = 0; k < module->texts.items[i].model->width; k++)
            LIST_PUSH(arena, row, (CInput){.name = inputs[module->texts.items[i].field].name});
    for (int part = 0; part < 2 && module->precision.splits_date; part++) {
        const char *name = inputs[module->precision.date].name;
        const char *function = part == 0 ? "whole_units" : "part_of_unit";
        LIST_PUSH(arena, row, (CInput){name, string_format(arena, "%s(in->%s)", function, name)});
    }
    return row;
}

static CPort port_of(Arena *arena, CRow row)
{
    const char **names = ARENA_ARRAY(arena, const char *, row.count);
    for (size_t i = 0; i < row.count; i++)
        names[i] = row.items[i].name;
    return (CPort){"inputs", .unit_names = names};
}

/* A function that copies the members of a struct to an array, as a graph takes them. */
static const char *add_reader(CCode *code, const CModule *module, CRow row)
{
    Arena *arena = code->arena;
    CProcedure reader = {"read_inputs", .purpose = "Copies a raw row to where the steps read it."};
    LIST_PUSH(arena, reader.parameters,
              (CParameter){string_format(arena, "const %s_input *", code->prefix), "in"});
    LIST_PUSH(
        arena, reader.parameters,
        (CParameter){string_format(arena, "%s *", c_types[c_real_type(module)].name), "inputs"});
    for (size_t i = 0; i < row.count; i++)
        if (row.items[i].expression)
            LIST_PUSH(arena, reader.statements,
                      (CStatement){string_format(arena, "    inputs[%zu] = %s;\n", i,
                                                 row.items[i].expression),
                                   .uses = 3});
    return c_add_procedure(code, &reader);
}

/* The scratch space keeps the place of a column that is out of range.  Returns its type. */
static CType describe_range_place(const CModule *module, TemplateValues *values)
{
    CType type = module->range_names.count <= C_LARGEST_INTEGER ? C_INT16 : c_real_type(module);
    template_set(values, type == C_INT16 ? "integer_column" : "real_column", "");
    template_set(values, "no_column", c_number(values->arena, 0, type));
    return type;
}

/* Adds the graph, without the statuses that can never apply, and describes its call.  Returns the
 * bytes that its ports take in the scratch space. */
static size_t add_prediction(CCode *code, const CModule *module, CRow row, CState state,
                             TemplateValues *values)
{
    static const char *const names[] = {[C_PORT_ANSWERS] = "answers",
                                        [C_PORT_INVALID] = "invalid",
                                        [C_PORT_IMPUTED] = "imputed",
                                        [C_PORT_OUT_OF_RANGE] = "out_of_range",
                                        [C_PORT_UNSEEN_LEVEL] = "unseen_level"};
    Arena *arena = code->arena;
    Graph *graph = state.type ? specialize_with_state(module->learning->prediction,
                                                      module->precision, state.tensors)
                              : specialize_for_one_step(module->graph, module->precision);
    size_t bytes = (row.count + (size_t)module->answers->count) * c_types[c_real_type(module)].size;
    CPort outputs[C_PORT_COUNT] = {{.name = names[C_PORT_ANSWERS]}};
    Strings arguments = {0};
    LIST_PUSH(arena, arguments, "scratch->answers");
    size_t count = 1;
    for (int port = C_PORT_INVALID; port < C_PORT_COUNT; port++) {
        if (port != C_PORT_INVALID && c_is_always_zero(graph->outputs.items[port].node))
            continue;
        CType type = C_INT16;
        if (port == C_PORT_OUT_OF_RANGE) {
            type = describe_range_place(module, values);
            bytes += c_types[type].size;
            LIST_PUSH(arena, arguments, "&scratch->out_of_range_column");
        } else {
            template_set(template_add_item(values, "flags"), "flag", names[port]);
            LIST_PUSH(arena, arguments, string_format(arena, "&%s", names[port]));
        }
        template_set(values, string_format(arena, "has_%s", names[port]), "");
        outputs[count] = (CPort){names[port], type == C_INT16, .is_check = true};
        graph->outputs.items[count++] = graph->outputs.items[port];
    }
    graph->outputs.count = count;
    if (state.type)
        LIST_PUSH(arena, arguments, state.name);
    CGraph prediction = {state.type ? "compute_learnt_answers" : "compute_answers",
                         "The model, from a raw row to its answers and what is amiss with it.",
                         graph, .outputs = outputs, .state = state};
    template_set(values, "compute", c_call_graph(code, prediction, port_of(arena, row), arguments));
    template_set(values, "predicting", template_fill(predicting, values));
    return bytes;
}

static void add_learning(CCode *code, const CModule *module, CRow row, TemplateValues *values)
{
    CState state = c_add_learning(code, module, values);
    TemplateValues *prediction = template_add_item(values, "learnt_prediction");
    template_setf(prediction, "with_weights", "%s_WEIGHTS_ID", c_upper(code->arena, code->prefix));
    add_prediction(code, module, row, state, prediction);
    template_set(values, "learn_header", template_fill(learn_header, values));
    template_set(values, "learn_source", template_fill(learn_source, values));
}

static size_t sample_values(const CModule *module)
{
    size_t count = module->samples.count * (size_t)module->inputs->count;
    for (size_t i = 0; i < module->samples.count; i++)
        count += module->samples.items[i].answers ? (size_t)module->answers->count : 0;
    return count;
}

/* Fill in the files, once the code has been described. */
static CFiles finish_files(const CModule *module, CParts parts, CFiles files, const char *pattern,
                           TemplateValues *values)
{
    template_setf(values, "constant_bytes", "%zu", files.constant_bytes);
    template_setf(values, "scratch_bytes", "%zu", files.scratch_bytes);
    template_set(values, "id", module->id);
    describe_comments(module, values);
    for (size_t i = 0; i < parts.count; i++)
        template_set(values, parts.items[i].variable,
                     template_fill(parts.items[i].pattern, values));
    files.header = template_fill(header, values);
    files.source = template_fill(pattern, values);
    files.main = template_fill(program, values);
    if (module->package)
        files.package = c_package_files(module->package, values);
    return files;
}

static CFiles print_integer(const CModule *module, CParts parts, const char *prefix,
                            Dictionary *identifiers, TemplateValues *values)
{
    const char *const patterns[] = {integer_helpers, integer_kernels, integer_source};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        c_reserve_words(identifiers, template_fill_all(patterns[i], values));
    const CInput *inputs = c_describe_interface(module, prefix, identifiers, values);
    const IntegerProgram *steps = module->integer->program;
    CSignal *signals = ARENA_ARRAY(values->arena, CSignal, steps->signals.count);
    CFiles files = {.constant_bytes = c_describe_integer_steps(module, prefix, inputs, identifiers,
                                                               signals, values) +
                                      sizeof(int32_t) * sample_values(module),
                    .scratch_bytes = layout_scratch_bytes(module->integer)};
    if (module->series) {
        template_setf(values, "series", "%s_state", prefix);
        template_setf(values, "row_parameter", "\n    const %s_input *in, ", prefix);
        template_set(values, "row_argument", "in, ");
        files.series_bytes = c_describe_series(module, inputs, ring_value_size(steps), values);
        files.constant_bytes += c_add_integer_rings(module, prefix, signals, identifiers, values);
    }
    template_set(values, "integer_helpers", template_fill(integer_helpers, values));
    template_set(values, "kernels", template_fill(integer_kernels, values));
    return finish_files(module, parts, files, integer_source, values);
}

CFiles c_module_print(const CModule *module)
{
    TemplateValues values = {.arena = module->graph->arena};
    const char *prefix = describe_names(module, &values);
    CParts parts = parts_of(values.arena, module);
    Dictionary *identifiers = template_words(module, parts, &values);
    if (module->integer)
        return print_integer(module, parts, prefix, identifiers, &values);
    c_reserve_text_words(module, identifiers);
    const CInput *inputs = c_describe_interface(module, prefix, identifiers, &values);
    CCode *code = c_code_new(prefix, identifiers, &values);
    CRow row = row_of(values.arena, module, inputs);
    template_set(&values, "read_inputs", add_reader(code, module, row));
    size_t real_size = c_types[c_real_type(module)].size, series_bytes = 0;
    size_t port_bytes = c_add_texts(code, module, inputs, &values);
    if (module->series) {
        template_setf(&values, "series", "%s_state", prefix);
        template_set(&values, "row_parameter", "");
        template_set(&values, "row_argument", "");
        series_bytes = c_describe_series(module, inputs, real_size, &values);
        port_bytes += real_size * c_add_rings(code, module, port_of(values.arena, row), &values);
    }
    port_bytes += add_prediction(code, module, row, (CState){0}, &values);
    if (module->learning)
        add_learning(code, module, row, &values);
    c_describe_code(code, &values);

    CFiles files = {.constant_bytes = code->tables.bytes + real_size * sample_values(module),
                    .series_bytes = series_bytes,
                    .scratch_bytes =
                        DIVIDE_UP(port_bytes + c_scratch_bytes(code), real_size) * real_size};
    files.learnt_bytes = module->learning ? learnt_bytes(module->learning) : 0;
    template_setf(&values, "input_count", "%zu", row.count);
    template_setf(&values, "answer_count", "%d", module->answers->count);
    if (module->needs_double)
        template_set(&values, "needs_double", c_comment(values.arena, module->needs_double));
    return finish_files(module, parts, files, source, &values);
}
