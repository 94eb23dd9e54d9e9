/* The pages of `run` and `eval`. */
#include <math.h>

#include "base/render.h"
#include "tools/report/chart.h"
#include "tools/report/report.h"
#include "tools/report/score_words.h"
#include "tools/report/sections.h"

size_t targets_reported(Text *page, size_t count)
{
    if (count <= TARGETS_REPORTED)
        return count;
    page_element(page, "p", "These are the first %d of %zu outputs; --json has them all.",
                 TARGETS_REPORTED, count);
    return TARGETS_REPORTED;
}

void add_score_name(Text *page, const char *name, const char *positive)
{
    text_addf(page, "<tr><th>%s", score_label(name));
    page_element(page, "small", "%s", score_meaning(page->arena, name, positive));
    text_add(page, "</th>");
}

static void add_score_table(Text *page, const Target *target, const Scores *scores, size_t position)
{
    Metrics own = scores->model[position];
    const Metrics *columns[] = {scores->model, scores->linear, scores->constant};
    static const char *const headings[] = {"model", "linear", "constant"};
    figure_open(page, has_classes(target) ? FIGURE_HALF : FIGURE_WHOLE, "Scores",
                "The constant baseline ignores the inputs.");
    text_add(page, "<table>");
    table_row(page, "");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i])
            table_cell(page, "%s", headings[i]);
    for (size_t k = 0; k < own.metrics.count; k++) {
        const char *name = own.metrics.items[k].name;
        add_score_name(page, name, positive_class(target));
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if (columns[i])
                table_cell(page, "%s",
                           score_text(page->arena, metrics_find(&columns[i][position], name),
                                      score_is_share(name)));
    }
    text_add(page, "</table>");
    figure_close(page);
}

static void add_number_figures(Text *page, const Model *model, const Scores *scores,
                               size_t position)
{
    const Target *target = &model->targets.items[position];
    const char *predicted =
        target->kind == KIND_DATE ? "predicted, in days since 1970" : "predicted";
    Chart against = {page, "Predicted against actual", "A perfect model keeps to the dashed line.",
                     .x.title = predicted, .y.title = "actual"};
    Chart residuals = {page, "Residuals",
                       "A bend or a funnel here is a pattern that the model misses.",
                       .x.title = predicted, .y.title = "actual less predicted"};
    Series *pairs = chart_series(&against, SERIES_DOTS, 0, NULL);
    Series *errors = chart_series(&residuals, SERIES_DOTS, 0, NULL);
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < scores->sample.count; row++) {
        double answer = scores->sample.answers[row * model->answers.count + target->answer];
        double actual = scores->sample.actuals[row * model->targets.count + position];
        chart_dot(&against, pairs, answer, actual);
        chart_dot(&residuals, errors, answer, actual - answer);
        low = fmin(low, answer);
        high = fmax(high, answer);
    }
    chart_guide(&against, (Dot){.x = low, .y = low}, (Dot){.x = high, .y = high});
    chart_guide(&residuals, (Dot){.x = low}, (Dot){.x = high});
    chart_draw(&against);
    chart_draw(&residuals);
}

/* A section for each target: its scores, and pictures of its errors.  `rows` is their noun. */
static void add_scores(Text *page, const Model *model, const Scores *scores, const char *rows)
{
    if (scores->sample.count < scores->row_count)
        page_element(page, "p", "Tables count every row; charts draw on a sample of them.");
    size_t count = scores->row_count > 0 ? targets_reported(page, model->targets.count) : 0;
    for (size_t i = 0; i < count; i++) {
        const Target *target = &model->targets.items[i];
        page_section(page, "%s, on %s", target->name,
                     count_of(page->arena, scores->row_count, rows));
        add_score_table(page, target, scores, i);
        (has_classes(target) ? add_class_figures : add_number_figures)(page, model, scores, i);
    }
}

static void add_losses(Text *page, const Model *model, const TrainResult *training)
{
    bool alone = model->member_count == 1;
    Chart chart = {page, "Loss",
                   alone ? "The dashed line marks the epoch whose weights were kept."
                         : "The mean of the members'.",
                   .x = {"epoch", .is_whole = true}, .y = {"loss", .may_be_logarithmic = true}};
    Series *train = chart_series(&chart, SERIES_LINE, 0, "training");
    Series *validation = chart_series(&chart, SERIES_LINE, 1, "validation");
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < training->history.count; i++) {
        EpochLoss loss = training->history.items[i];
        chart_dot(&chart, train, (double)i + 1, loss.train);
        chart_dot(&chart, validation, (double)i + 1, loss.validation);
        low = fmin(low, fmin(loss.train, loss.validation));
        high = fmax(high, fmax(loss.train, loss.validation));
    }
    if (alone)
        chart_guide(&chart, (Dot){.x = training->kept_epoch, .y = low},
                    (Dot){.x = training->kept_epoch, .y = high});
    chart_draw(&chart);
}

const char *report_run(Arena *arena, const char *title, const Model *model,
                       const TrainResult *training, const Scores *scores)
{
    Text page = page_open(arena, "run", title);
    page_element(&page, "p", "Trained %s for %s in %.2f s.%s",
                 count_of(arena, model_parameter_count(model), "parameter"),
                 count_of(arena, training->history.count, "epoch"),
                 training->compile_seconds + training->train_seconds,
                 scores->row_count > 0 ? "" : " No rows were held back for testing.");
    add_scores(&page, model, scores, "test row");
    add_model(&page, model);
    if (training->history.count > 0)
        add_losses(&page, model, training);
    return page_close(&page);
}

const char *report_eval(Arena *arena, const char *title, const Model *model, const Scores *scores)
{
    Text page = page_open(arena, "eval", title);
    add_scores(&page, model, scores, "row");
    add_model(&page, model);
    return page_close(&page);
}
