/* The language server, from the messages that it reads to those that it writes. */
#include "unit.h"

#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/random.h"
#include "lsp/server.h"

/* In a program of these tests, this stands for the cursor. */
#define CURSOR "@"
#define TABLE "age,weekday,Mass (g),y\n1,Mon,5,0.5\n2,Tue,,1.5\n3,Mon,7,2\n"

static char folder[] = "/tmp/netc lsp XXXXXX";
static const char *uri_start = "file://";

static void add_raw(Text *input, const char *content)
{
    text_addf(input, "Content-Length: %zu\r\n\r\n%s", strlen(content), content);
}

/* An `id` of 0 makes a notification.  `params` gains the document. */
static void add(Text *input, int id, const char *method, const char *text, json_t *params)
{
    const char *uri = string_format(input->arena, "%s/tmp/netc%%20lsp%%20%s/m.net", uri_start,
                                    strrchr(folder, ' ') + 1);
    params = params ? params : json_object();
    json_put(params, "textDocument", json_pack("{ss ss*}", "uri", uri, "text", text));
    json_t *message = json_pack("{ss so so*}", "method", method, "params", params, "id",
                                id ? json_integer(id) : NULL);
    add_raw(input, json_text(input->arena, json_owned(input->arena, message), 0));
}

static Text opening(Arena *arena, const char *text)
{
    Text input = {.arena = arena};
    add(&input, 1, "initialize", NULL, NULL);
    add(&input, 0, "textDocument/didOpen", text, NULL);
    return input;
}

/* All that the server says, as an array. */
static json_t *serve(const Text *input, bool ends_well)
{
    Arena *arena = input->arena;
    char *output = NULL;
    size_t length = 0;
    FILE *in = fmemopen(input->bytes, input->length, "r");
    FILE *out = open_memstream(&output, &length);
    assert_int_equal(lsp_serve(arena, in, out, &(Diagnostics){.arena = arena}), ends_well);
    fclose(in);
    fclose(out);
    arena_defer(arena, free, output);

    json_t *messages = json_owned(arena, json_array());
    for (char *at = output; at < output + length;) {
        size_t size = strtoul(at + strlen("Content-Length: "), &at, 10);
        assert_memory_equal(at, "\r\n\r\n", 4);
        json_t *message = json_loadb(at + 4, size, 0, NULL);
        assert_non_null(message);
        json_push(messages, message);
        at += 4 + size;
    }
    return messages;
}

/* The value at a path such as "2.result.range", as compact JSON, or "absent". */
static const char *at_path(Arena *arena, const json_t *json, const char *path)
{
    for (; json && *path; path += *path == '.') {
        const char *key = string_copy(arena, path, strcspn(path, "."));
        json = json_is_array(json) ? json_array_get(json, strtoul(key, NULL, 10))
                                   : json_object_get(json, key);
        path += strlen(key);
    }
    return json ? json_text(arena, json, JSON_COMPACT | JSON_ENCODE_ANY) : "absent";
}

static json_t *position(int line, int character)
{
    return json_pack("{s{si si}}", "position", "line", line, "character", character);
}

/* The result of a request at the cursor of an ASCII program. */
static json_t *ask(Arena *arena, const char *method, const char *marked)
{
    int before = (int)strcspn(marked, CURSOR);
    int line = 0;
    int character = 0;
    for (int i = 0; i < before; i++) {
        line += marked[i] == '\n';
        character = marked[i] == '\n' ? 0 : character + 1;
    }
    Text input =
        opening(arena, string_format(arena, "%.*s%s", before, marked, marked + before + 1));
    add(&input, 2, string_format(arena, "textDocument/%s", method), NULL,
        position(line, character));
    return json_object_get(json_array_get(serve(&input, false), 2), "result");
}

static const char *range(Arena *arena, int line, int character, int end_line, int end_character)
{
    return string_format(
        arena, "{\"start\":{\"line\":%d,\"character\":%d},\"end\":{\"line\":%d,\"character\":%d}}",
        line, character, end_line, end_character);
}

static void assert_holds(const char *text, const char *part, bool holds, const char *context)
{
    if ((strstr(text, part) != NULL) != holds)
        fail_msg("%s\n%s %s: %s", context, holds ? "lacks" : "has", part, text);
}

static void completion_fits_the_place_in_a_half_typed_program(void **state)
{
    static const char *const cases[][3] = {
        /* the program, a text that is offered, and one that is not */
        {"@", "outputs", "dense"},
        {"outputs { y }\nne@", "network", "age"},
        {"inputs {\n  @", "`Mass (g)`", "standardize"},
        {"inputs {\n  age, `Mass @\n}", "`Mass (g)`", "standardize"},
        {"inputs {\n  age | @\n}", "standardize", "dense"},
        {"inputs {\n  age | or@\n  y | log\n}", "onehot", "classes"},
        {"outputs { y | @ }", "classes", "onehot"},
        {"inputs { r = log(@ }", "age", "standardize"},
        {"inputs { rest(@) }", "category", "age"},
        {"inputs { age | cyclic(@) }", "period = ", "age"},
        {"inputs { age | clip(@) }", "lo = ", "x = "},
        {"outputs { y | loss(@) }", "huber", "tanh"},
        {"outputs { y | loss(huber(@)) }", "delta = ", "actual = "},
        {"fn mine(x) = $\nnetwork {\n  dense(8\n  @\n}", "mine", "onehot"},
        {"network { dense(8, @", "init = ", "relu = "},
        {"network { dense(8, bi@ = false) }", "bias", "bias = "},
        {"network { dense(8, init = @) }", "glorot", "bias = "},
        {"network { dense(8, bias = @) }", "false", "glorot"},
        {"network { repeat(2,\n dense(8) | @\n) }", "dropout", "onehot"},
        {"train { @ }", "epochs = ", "separator = "},
        {"train { optimizer = @ }", "adamw", "epochs = "},
        {"let r = 1\ntrain { optimizer = adam(rate = cosine(@", "r", "adam"},
        {"data { @ }", "separator = ", "epochs = "},
        {"fn f(x, slope) = @", "slope", "dense"},
        {"let block(n) = @", "dense", "age"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *items = at_path(*state, ask(*state, "completion", cases[i][0]), "");
        for (int k = 1; k <= 2; k++)
            assert_holds(items, string_format(*state, "\"newText\":\"%s\"", cases[i][k]), k == 1,
                         cases[i][0]);
    }
    static const char *const silent[] = {"# d@", "network { dense(1@) }", "data { dates = \"@\" }",
                                         "let @"};
    for (size_t i = 0; i < COUNT_OF(silent); i++)
        assert_string_equal(at_path(*state, ask(*state, "completion", silent[i]), ""), "[]");
    assert_string_equal(
        at_path(*state, ask(*state, "completion", "inputs { `Mass (@ }"), "0.textEdit.range"),
        range(*state, 0, 9, 0, 16));
}

static void hover_tells_words_of_one_name_apart(void **state)
{
    static const char *const cases[][2] = {
        {"inputs { week@day | weekday }", "\\\"Mon\\\", \\\"Tue\\\""},
        {"inputs { weekday | week@day }", "Takes a date"},
        {"inputs { `Mass@ (g)` }", "1 of 3 rows are missing. From 5 to 7."},
        {"network { @dropout }", "dropout(p = 0.5)"},
        {"network { relu@ }", "fn relu(x) = "},
        {"# Mine.\nfn relu(x) = x\nnetwork { relu@ }", "Mine."},
        {"network { dense(8, @bias = 1) }", "`true` or `false`"},
        {"train { epo@chs = }", "epochs = 100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_holds(at_path(*state, ask(*state, "hover", cases[i][0]), "contents.value"),
                     cases[i][1], true, cases[i][0]);
    assert_true(json_is_null(ask(*state, "hover", "network { unkn@own }")));

    json_t *help = ask(*state, "signatureHelp", "inputs { age | clip(min(1, 2), @");
    assert_string_equal(at_path(*state, help, "signatures.0.label"), "\"clip(x, lo, hi)\"");
    assert_string_equal(at_path(*state, help, "signatures.0.parameters.2.label"), "[12,14]");
    assert_string_equal(at_path(*state, help, "activeParameter"), "2");
}

static void a_name_leads_to_its_definition(void **state)
{
    assert_string_equal(
        at_path(*state, ask(*state, "definition", "network { dense(@n) | }\nlet n = 8"), "range"),
        range(*state, 1, 4, 1, 5));
    assert_string_equal(
        at_path(*state, ask(*state, "definition", "let n = 8\nfn f(x = n, n) = x * n@"), "range"),
        range(*state, 1, 12, 1, 13));
    assert_true(json_is_null(ask(*state, "definition", "network { re@lu }")));
}

static void diagnostics_follow_the_text_and_count_utf16(void **state)
{
    Text input = opening(*state, "#\r\n\r`\U0001F600\u00e9` { }\noutputs { `\U0001F600` | rellu }");
    add(&input, 2, "textDocument/completion", NULL, position(3, 19));
    static const char *const versions[] = {
        "outputs { yy }",
        "outputs { y }",
        "# table: none.csv \noutputs { yy }",
        "data { header = false }\noutputs { y }",
    };
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        add(&input, 0, "textDocument/didChange", NULL,
            json_pack("{s[{ss}]}", "contentChanges", "text", versions[i]));
    add(&input, 0, "textDocument/didClose", NULL, NULL);
    json_t *said = serve(&input, false);

    assert_string_equal(at_path(*state, said, "1.params.diagnostics.0.range"),
                        range(*state, 2, 0, 2, 5));
    assert_string_equal(at_path(*state, said, "1.params.diagnostics.1.range"),
                        range(*state, 3, 17, 3, 22));
    assert_holds(at_path(*state, said, "1.params.diagnostics.1.message"),
                 "help: did you mean `relu`?", true, "");
    assert_string_equal(at_path(*state, said, "2.result.0.textEdit.range"),
                        range(*state, 3, 17, 3, 22));
    assert_holds(at_path(*state, said, "3.params.diagnostics.0.message"), "`yy`", true, "");
    assert_holds(at_path(*state, said, "4.params.diagnostics"), "\"severity\":1", false, "");
    assert_string_equal(at_path(*state, said, "5.params.diagnostics.0.range"),
                        range(*state, 0, 9, 0, 17));
    assert_string_equal(at_path(*state, said, "5.params.diagnostics.1"), "absent");
    assert_holds(at_path(*state, said, "6.params.diagnostics"), "`c1`", true, "");
    assert_string_equal(at_path(*state, said, "7.params.diagnostics"), "[]");
}

static void advice_is_shown_with_or_without_a_table(void **state)
{
    Text input = opening(*state, "let spare = 1\noutputs { y }\nnetwork { dense(5000) }");
    add(&input, 0, "textDocument/didChange", NULL,
        json_pack("{s[{ss}]}", "contentChanges", "text",
                  "# table: none.csv\nlet spare = 1\noutputs { y }"));
    json_t *said = serve(&input, false);
    assert_holds(at_path(*state, said, "1.params.diagnostics"), "`spare` is never used", true, "");
    assert_holds(at_path(*state, said, "1.params.diagnostics"), "far too few", true, "");
    assert_holds(at_path(*state, said, "2.params.diagnostics"), "`spare` is never used", true, "");
}

static void every_form_of_a_local_uri_finds_the_table(void **state)
{
    static const struct {
        const char *start;
        bool is_local;
    } forms[] = {{"file:", true},   {"file://localhost", true}, {"FILE://", true},
                 {"file:/", false}, {"untitled:", false},       {"file://", true}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        uri_start = forms[i].start;
        Text input = opening(*state, "outputs { yy }");
        assert_holds(at_path(*state, serve(&input, false), "1.params.diagnostics"), "`yy`",
                     forms[i].is_local, uri_start);
    }
}

static void formatting_replaces_only_the_lines_that_change(void **state)
{
    json_t *edits = ask(*state, "formatting", "@let a = 1\nlet b=2\nlet c = 3\n");
    assert_string_equal(at_path(*state, edits, "0.range"), range(*state, 1, 0, 2, 0));
    assert_string_equal(at_path(*state, edits, "0.newText"), "\"let b = 2\\n\"");
    assert_string_equal(at_path(*state, ask(*state, "formatting", "@let a = 1\n"), ""), "[]");
    assert_string_equal(at_path(*state, ask(*state, "formatting", "@let a="), ""), "[]");
}

static void wrong_messages_get_the_protocols_errors(void **state)
{
    Text input = {.arena = *state};
    add(&input, 1, "textDocument/hover", NULL, position(0, 0));
    add(&input, 2, "initialize", NULL, NULL);
    add_raw(&input, "{");
    add_raw(&input, "[]");
    add(&input, 3, "textDocument/rename", NULL, NULL);
    add(&input, 4, "textDocument/hover", NULL, position(0, 0));
    add(&input, 0, "$/unknown", NULL, NULL);
    add(&input, 5, "shutdown", NULL, NULL);
    add(&input, 6, "textDocument/hover", NULL, position(0, 0));
    add(&input, 0, "exit", NULL, NULL);
    add(&input, 7, "shutdown", NULL, NULL);
    json_t *said = serve(&input, true);
    static const char *const codes[] = {"-32002", "absent", "-32700", "-32600",
                                        "-32601", "-32602", "absent", "-32600"};
    assert_int_equal(json_array_size(said), COUNT_OF(codes));
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_string_equal(at_path(*state, json_array_get(said, i), "error.code"), codes[i]);
}

static void any_text_gets_an_answer_at_any_place(void **state)
{
    static const char *const pieces[] = {
        "let ", "fn ", " in ", "inputs {", "train {", "network {", "age", "f", "f(", "dense(",
        "1",    " ",   "\n",   "\r\n",     ";",       "(",         ")",   "[", "]",  "{",
        "}",    " = ", "|",    ",",        "\"",      "`",         "#",   "$", ".",  "\U0001F600",
    };
    static const char *const methods[] = {"textDocument/completion", "textDocument/hover",
                                          "textDocument/signatureHelp", "textDocument/definition",
                                          "textDocument/formatting"};
    Random random = random_stream(1, "typing");
    for (int trial = 0; trial < 400; trial++) {
        Arena *arena = arena_new(*state);
        Text text = {.arena = arena};
        for (uint32_t n = random_below(&random, 14); n > 0; n--)
            text_add(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        Text input = opening(arena, text_string(&text));
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            add(&input, 2, methods[i], NULL,
                position((int)random_below(&random, 4) / 2, (int)random_below(&random, 24)));
        json_t *said = serve(&input, false);
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            assert_non_null(json_object_get(json_array_get(said, 2 + i), "result"));
        arena_free(arena);
    }
}

static int write_table(void **state)
{
    (void)state;
    FILE *table = mkdtemp(folder) && chdir(folder) == 0 ? fopen("m.csv", "w") : NULL;
    if (!table)
        return 1;
    fputs(TABLE, table);
    return fclose(table);
}

static int remove_table(void **state)
{
    (void)state;
    return unlink("m.csv") != 0 || rmdir(folder) != 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(completion_fits_the_place_in_a_half_typed_program),
        ARENA_TEST(hover_tells_words_of_one_name_apart),
        ARENA_TEST(a_name_leads_to_its_definition),
        ARENA_TEST(diagnostics_follow_the_text_and_count_utf16),
        ARENA_TEST(advice_is_shown_with_or_without_a_table),
        ARENA_TEST(every_form_of_a_local_uri_finds_the_table),
        ARENA_TEST(formatting_replaces_only_the_lines_that_change),
        ARENA_TEST(wrong_messages_get_the_protocols_errors),
        ARENA_TEST(any_text_gets_an_answer_at_any_place),
    };
    return cmocka_run_group_tests(tests, write_table, remove_table);
}
