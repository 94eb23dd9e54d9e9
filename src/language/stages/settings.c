#include "language/stages/settings.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "data/table/step.h"
#include "language/stages/learn_scope.h"

static const Signature schedule_rows[] = {
    {"cosine",
     "A learning rate schedule that rises to `peak` over a share `warmup` of the steps, then falls "
     "to 0.",
     .params = {{"peak", .accepts = ACCEPTS_POSITIVE},
                {"warmup", ACCEPTS_SHARE, .fallback = "0.05"}}},
    {"step",
     "A learning rate schedule that starts at `rate`, and is multiplied by `by` after each `every` "
     "epochs.",
     .params = {{"rate", .accepts = ACCEPTS_POSITIVE},
                {"every", .accepts = ACCEPTS_COUNT},
                {"by", ACCEPTS_POSITIVE, .fallback = "0.1"}}},
};
static const Choices schedules = CHOICES(schedule_rows);

static Schedule schedule_from(const Value *rate)
{
    if (rate->kind == VALUE_NUMBER)
        return (Schedule){SCHEDULE_CONSTANT, .rate = rate->number};
    const Call *call = rate->choice;
    if (call_is(call, "cosine"))
        return (Schedule){SCHEDULE_COSINE, call_number(call, "peak"),
                          .warmup = call_number(call, "warmup")};
    return (Schedule){SCHEDULE_STEP, call_number(call, "rate"),
                      .every = (int)call_number(call, "every"), .by = call_number(call, "by")};
}

typedef struct {
    Signature signature;
    Optimizer (*build)(const Call *call);
} OptimizerRow;

static Optimizer sgd(const Call *call)
{
    return (Optimizer){OPTIMIZER_SGD, schedule_from(call_argument(call, "rate")),
                       .momentum = call_number(call, "momentum"),
                       .nesterov = call_number(call, "nesterov") != 0};
}

static const char *sgd_objection(const Call *call)
{
    bool idle = call_number(call, "nesterov") != 0 && call_number(call, "momentum") == 0;
    return idle ? "`nesterov` needs a `momentum` above 0" : NULL;
}

static Optimizer adam(const Call *call)
{
    const Value *betas = call_argument(call, "betas")->list.items;
    return (Optimizer){OPTIMIZER_ADAM, schedule_from(call_argument(call, "rate")),
                       .betas = {betas[0].number, betas[1].number}};
}

static const char *adam_objection(const Call *call)
{
    return call_argument(call, "betas")->list.count == 2 ? NULL : "`betas` is a list of two";
}

static Optimizer adamw(const Call *call)
{
    Optimizer optimizer = adam(call);
    optimizer.decay = call_number(call, "decay");
    return optimizer;
}

static Optimizer lbfgs(const Call *call)
{
    return (Optimizer){OPTIMIZER_LBFGS, .history = (int)call_number(call, "history")};
}

static const char *lbfgs_objection(const Call *call)
{
    return call_number(call, "history") > 1000 ? "`history` is at most 1000" : NULL;
}

#define RATE                                          \
    {                                                 \
        "rate", ACCEPTS_POSITIVE, "0.001", &schedules \
    }
#define BETAS                                                             \
    {                                                                     \
        "betas", ACCEPTS_LIST | ACCEPTS_SHARE, .fallback = "[0.9, 0.999]" \
    }

static const OptimizerRow optimizer_rows[] = {
    {{"sgd", "Stochastic gradient descent.  `rate` is the learning rate.",
      .params = {RATE,
                 {"momentum", ACCEPTS_SHARE, .fallback = "0"},
                 {"nesterov", ACCEPTS_TRUTH, .fallback = "false"}},
      sgd_objection},
     sgd},
    {{"adam", "Steps scaled by each weight's recent gradients.  `rate` is the learning rate.",
      .params = {RATE, BETAS}, adam_objection},
     adam},
    {{"adamw", "Adam with weight decay: dense weights shrink by `rate * decay` at each step.",
      .params = {RATE, {"decay", ACCEPTS_NON_NEGATIVE, .fallback = "0.01"}, BETAS}, adam_objection},
     adamw},
    {{"lbfgs", "Quasi-Newton steps on all rows, one in each epoch.  For small, smooth problems.",
      .params = {{"history", ACCEPTS_COUNT, .fallback = "10"}}, lbfgs_objection},
     lbfgs},
};
static const Choices optimizers = CHOICES(optimizer_rows);

static const Signature batch_rows[] = {{.name = "all", .doc = "Every training row at once."}};
static const Choices batches = CHOICES(batch_rows);

static const char *by_objection(const Call *call)
{
    return call_argument(call, "columns")->list.count > 0
               ? NULL
               : "`by` needs a column, as in `by(patient)`";
}

static const Signature split_rows[] = {
    [SPLIT_AUTO] = {.name = "auto",
                    .doc = "As in real use: by series, by time or by key if the table has any, and "
                           "otherwise at random.  Duplicate rows stay together."},
    [SPLIT_RANDOM] = {.name = "random", .doc = "At random, stratified by class."},
    [SPLIT_ORDERED] = {.name = "ordered",
                       .doc = "Training, validation and then test rows, in the table's order."},
    [SPLIT_GROUPS] =
        {"by", "A group split: at random, with rows that agree in these columns kept together.",
         .params = {{"columns", .accepts = ACCEPTS_LIST | ACCEPTS_LOOSE | ACCEPTS_COLUMN}},
         by_objection},
    [SPLIT_TIME] = {"time",
                    "Training, validation and then test rows, in the order of a date or a number.",
                    .params = {{"column", .accepts = ACCEPTS_COLUMN}}},
};
static const Choices splits = CHOICES(split_rows);

static const Signature weight_rows[] = {
    {.name = "balanced", .doc = "Class weights that give every class the same total weight."}};
static const Choices weights = CHOICES(weight_rows);

static const Signature precision_rows[] = {
    {.name = "float32", .doc = "Single precision throughout."},
    {.name = "bfloat16",
     .doc = "Rounds the operands of large products to 16 bits, which nearly doubles their speed; "
            "sums and weights stay float32.  It needs the JIT and AVX-512 BF16, and is otherwise "
            "float32 with a note."},
};
static const Choices precisions = CHOICES(precision_rows);

static const Signature effort_rows[] = {
    [EFFORT_QUICK] = {.name = "quick", .doc = "About the time of untuned boosted trees."},
    [EFFORT_NORMAL] = {.name = "normal", .doc = "About four times that."},
    [EFFORT_THOROUGH] = {.name = "thorough", .doc = "Up to ten times as much again."},
};
static const Choices efforts = CHOICES(effort_rows);

static const Signature cpu_rows[] = {
    [CPU_CORTEX_M0] = {.name = "cortex_m0", .doc = "Arm Cortex-M0 or M0+, as in the RP2040."},
    [CPU_CORTEX_M4] = {.name = "cortex_m4",
                       .doc = "Arm Cortex-M4 with its floating-point unit, or an M7 or M33."},
    [CPU_RISCV32] = {.name = "riscv32", .doc = "RV32IMC, as in the ESP32-C3."},
    [CPU_AVR] = {.name = "avr", .doc = "8-bit AVR with a multiplier, as in the Arduino Uno."},
};
static const Choices cpus = CHOICES(cpu_rows);

static const Signature arithmetic_rows[] = {
    {.name = "integer", .doc = "No floating point at all, and 8-bit weights."},
    {.name = "float32", .doc = "Single precision, from the raw row to the prediction."},
};
static const Choices arithmetics = CHOICES(arithmetic_rows);

static const Signature learn_rows[] = {
    {.name = "last", .doc = "The output layer learns."},
    {.name = "all", .doc = "Every layer learns."},
};
static const Choices learn_scopes = CHOICES(learn_rows);

typedef struct {
    Signature signature;
    double days;
    bool skips_weekends;
} StepUnit;

#define UNIT(name, doc)                                             \
    {                                                               \
        name, doc, .params = { {"n", .accepts = ACCEPTS_POSITIVE} } \
    }

/* Longest first. */
static const StepUnit step_rows[] = {
    {{.name = "auto", .doc = "The usual time from one row to the next."}, .days = NAN},
    {UNIT("months", "Calendar months."), .days = DAYS_IN_MONTH},
    {UNIT("working_days", "Days, with Monday following Friday."), 1, .skips_weekends = true},
    {UNIT("days", "Days."), .days = 1},
    {UNIT("hours", "Hours."), .days = 1.0 / 24},
    {UNIT("minutes", "Minutes."), .days = 1.0 / (24 * 60)},
    {UNIT("seconds", "Seconds."), .days = 1.0 / (24 * 60 * 60)},
};
static const Choices step_units = CHOICES(step_rows);

enum { SERIES_SETTINGS = 7, DEVICE_SETTINGS = 5 }; /* the table's last rows */

const Setting setting_table[] = {
    {{"effort", .fallback = "normal", &efforts},
     "Sizes the default recipe.  It counts work, so the result is the same on a slow machine."},
    {{"optimizer", .fallback = "adam", &optimizers},
     "How weights are updated.  Its `rate` is the learning rate.  The formulas are PyTorch's."},
    {{"epochs", ACCEPTS_WHOLE, .fallback = "100"},
     "Passes over the training rows.  0 saves the initial weights."},
    {{"batch", ACCEPTS_COUNT, "64", &batches},
     "The batch size: the rows for each update of the weights."},
    {{"validation", ACCEPTS_SHARE, .fallback = "0.1"},
     "The share of the rows in the validation set.  It picks the best epoch, whose weights are "
     "kept."},
    {{"test", ACCEPTS_SHARE, .fallback = "0.2"},
     "The share of the rows in the test set, which only gives the scores."},
    {{"split", .fallback = "auto", &splits},
     "How rows are split into training, validation and test sets."},
    {{"weight", ACCEPTS_COLUMN | ACCEPTS_NONE, "none", &weights},
     "What each row counts for in the loss: `balanced` class weights, or a column of sample "
     "weights."},
    {{"patience", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},
     "Early stopping: ends training after this many epochs without an improvement."},
    {{"min_epochs", ACCEPTS_WHOLE, .fallback = "0"},
     "No earlier epoch is kept as the best, or counts towards `patience`."},
    {{"goal", ACCEPTS_NUMBER | ACCEPTS_NONE, .fallback = "none"},
     "Stops once an epoch's training loss is this low."},
    {{"clip", ACCEPTS_POSITIVE | ACCEPTS_NONE, .fallback = "none"},
     "Gradient clipping: shortens the whole gradient to this norm, if it is longer."},
    {{"precision", .fallback = "float32", &precisions}, "The arithmetic of training."},
    {{"ensemble", ACCEPTS_COUNT, .fallback = "1"},
     "That many networks, each validated on its own fold, averaged."},
    {{"min_gain", ACCEPTS_SHARE, .fallback = "0"},
     "Leaves out the members of an ensemble that would lower its loss by less than this share.  "
     "The first two are kept, and how far they disagree tells the gain of more, and how far past "
     "its best epoch each of those may go."},
    {{"ridge", ACCEPTS_POSITIVE | ACCEPTS_NONE, .fallback = "none"},
     "Starts the `shortcut`s at a ridge regression of the numbers to predict, in which outliers "
     "count for less.  Its penalty is this many times the variance of its errors."},
    {{"calibrate", ACCEPTS_TRUTH, .fallback = "false"},
     "Calibrates the probabilities by temperature scaling, on the validation rows."},
    {{"average", ACCEPTS_TRUTH | ACCEPTS_SHARE, .fallback = "false"},
     "Validates and saves a running average of the weights.  Its memory is this share of all the "
     "steps; `true` is 0.05."},
    {{"seed", ACCEPTS_WHOLE, .fallback = "1"},
     "Fixes every random choice: the split, the initial weights, the shuffling and dropout."},

    {{"series", ACCEPTS_COLUMN | ACCEPTS_LIST | ACCEPTS_SINGLE | ACCEPTS_NONE, .fallback = "none"},
     "The column, or the columns, that identify a row's series."},
    {{"time", ACCEPTS_COLUMN | ACCEPTS_NONE, .fallback = "none"},
     "The date or number that puts the rows of a series in order.  Without it they are in the "
     "file's."},
    {{"step", ACCEPTS_POSITIVE | ACCEPTS_NONE, "auto", &step_units},
     "The time from one step of a series to the next.  With `none`, each row is a step."},
    {{"window", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},
     "The length of the sliding window that a prediction is made from.  The default recipe then "
     "reads features of them."},
    {{"hop", ACCEPTS_COUNT, .fallback = "1"}, "The steps from one prediction to the next."},
    {{"stride", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},
     "The steps from one training window to the next.  Unless stated, it is shorter than the hop "
     "where windows are few, and longer where they are very many."},
    {{"season", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},
     "The seasonal period: the steps after which a forecast's series repeat.  Unless stated, it is "
     "found from the dates."},

    {{"cpu", ACCEPTS_NONE, "none", &cpus},
     "The processor.  A device that names none is taken for a `cortex_m0`."},
    {{"arithmetic", ACCEPTS_NONE, "none", &arithmetics},
     "How the model computes, here and on the device.  Unless stated, it is `float32` on a "
     "`cortex_m4` or with `learn`, and otherwise `integer`."},
    {{"flash", ACCEPTS_COUNT | ACCEPTS_SIZE | ACCEPTS_NONE, .fallback = "none"},
     "The most bytes of code and constants that the model may add to an image at `-Os`, library "
     "helpers included.  `1k` is 1024."},
    {{"ram", ACCEPTS_COUNT | ACCEPTS_SIZE | ACCEPTS_NONE, .fallback = "none"},
     "The same for its scratch space, state and stack."},
    {{"learn", ACCEPTS_NONE, "none", &learn_scopes},
     "Adds a step of training to the generated C, as `emit --learn` does, and keeps room for it in "
     "`flash` and `ram`."},
};
const size_t setting_count = COUNT_OF(setting_table);

const char *setting_block(const Setting *setting)
{
    ptrdiff_t left = setting_table + setting_count - setting;
    return left <= DEVICE_SETTINGS                     ? "device"
           : left <= DEVICE_SETTINGS + SERIES_SETTINGS ? "data"
                                                       : "train";
}

const Setting *setting_find(const char *name)
{
    for (size_t i = 0; i < setting_count; i++)
        if (strcmp(setting_table[i].param.name, name) == 0)
            return &setting_table[i];
    return NULL;
}

LearnScope settings_learn_scope(const Settings *settings)
{
    const Value *stated = setting_value(settings, "learn");
    if (stated->kind == VALUE_NONE)
        return LEARN_NOTHING;
    return call_is(stated->choice, "all") ? LEARN_ALL : LEARN_OUTPUT;
}

static Device device_from(const Settings *settings)
{
    const Call *cpu = setting_value(settings, "cpu")->choice;
    const Call *arithmetic = setting_value(settings, "arithmetic")->choice;
    Device device = {cpu ? (Cpu)(cpu->signature - cpu_rows) : CPU_CORTEX_M0,
                     .flash = (size_t)setting_value(settings, "flash")->number,
                     .ram = (size_t)setting_value(settings, "ram")->number};
    bool learns = settings_learn_scope(settings) != LEARN_NOTHING;
    bool has_floats =
        arithmetic ? call_is(arithmetic, "float32") : learns || device.cpu == CPU_CORTEX_M4;
    if (cpu || arithmetic || learns || device.flash || device.ram)
        device.arithmetic = has_floats ? ARITHMETIC_FLOAT32 : ARITHMETIC_INTEGER;
    return device;
}

static SeriesSettings series_from(const Settings *settings)
{
    const Value *keys = setting_value(settings, "series"), *time = setting_value(settings, "time");
    const Value *step = setting_value(settings, "step");
    SeriesSettings it = {keys->kind == VALUE_NONE ? NULL : keys,
                         time->kind == VALUE_NONE ? NULL : time,
                         (int)setting_value(settings, "window")->number,
                         (int)setting_value(settings, "season")->number,
                         (int)setting_value(settings, "hop")->number,
                         (int)setting_value(settings, "stride")->number,
                         .step = step->number};
    if (step->choice) {
        const StepUnit *unit = (const StepUnit *)step->choice->signature;
        it.step = unit->days * (isnan(unit->days) ? 1 : call_number(step->choice, "n"));
        it.step_has_unit = true;
        it.skips_weekends = unit->skips_weekends;
    }
    return it;
}

Settings settings_with_series(Arena *arena, const Settings *settings, const Settings *other)
{
    Settings it = *settings;
    for (size_t i = 0; i < setting_count; i++) {
        const char *name = setting_table[i].param.name;
        const Value *own = &settings->values[i];
        bool is_open = !setting_is_stated(settings, name) ||
                       (own->choice ? call_is(own->choice, "auto")
                                    : strcmp(name, "season") == 0 && own->kind == VALUE_NONE);
        if (strcmp(setting_block(&setting_table[i]), "data") == 0 && is_open)
            it = settings_with(arena, &it, name, other->values[i]);
    }
    return it;
}

/* To six digits, which undoes the rounding of dates. */
static double tidy(double number)
{
    double scale = pow(10, 5 - floor(log10(number)));
    return scale >= 1 ? round(number * scale) / scale : round(number);
}

Settings settings_with_step(Arena *arena, const Settings *settings, double step, bool in_days,
                            bool skips_weekends)
{
    if (step == 0 || !in_days)
        return settings_with(arena, settings, "step",
                             step == 0 ? (Value){0} : (Value){VALUE_NUMBER, .number = tidy(step)});
    const StepUnit *unit = step_rows + 1;
    for (; unit + 1 < step_rows + COUNT_OF(step_rows); unit++) {
        double count = tidy(step / unit->days);
        if (unit->skips_weekends ? skips_weekends : count == floor(count))
            break;
    }
    Value count = {VALUE_NUMBER, .number = tidy(step / unit->days)};
    Call call = {&unit->signature, .arguments = ARENA_COPY(arena, Value, &count, 1)};
    return settings_with(arena, settings, "step",
                         (Value){VALUE_CHOICE, .choice = ARENA_COPY(arena, Call, &call, 1)});
}

const char *cpu_name(Cpu cpu)
{
    return cpu_rows[cpu].name;
}

Settings settings_from(const Value *values, unsigned stated)
{
    const double usual_average = 0.05;
    Settings it = {.values = values, .stated = stated};
    const Call *optimizer = setting_value(&it, "optimizer")->choice;
    const Call *effort = setting_value(&it, "effort")->choice;
    const Call *split = setting_value(&it, "split")->choice;
    assert(optimizer && effort && split);
    const Value *batch = setting_value(&it, "batch"), *goal = setting_value(&it, "goal");
    const Value *average = setting_value(&it, "average");
    it.train = (TrainSettings){
        .optimizer = ((const OptimizerRow *)optimizer->signature)->build(optimizer),
        .epochs = (int)setting_value(&it, "epochs")->number,
        .batch = batch->kind == VALUE_CHOICE ? SIZE_MAX : (size_t)batch->number,
        .patience = (int)setting_value(&it, "patience")->number,
        .first_eligible_epoch = (int)setting_value(&it, "min_epochs")->number - 1,
        .goal = goal->kind == VALUE_NONE ? -INFINITY : goal->number,
        .clip = setting_value(&it, "clip")->number,
        .average = average->number * (average->kind == VALUE_TRUTH ? usual_average : 1),
        .bfloat16 = call_is(setting_value(&it, "precision")->choice, "bfloat16"),
        .seed = (uint64_t)setting_value(&it, "seed")->number,
    };
    it.validation = setting_value(&it, "validation")->number;
    it.test = setting_value(&it, "test")->number;
    it.ensemble = (int)setting_value(&it, "ensemble")->number;
    it.min_gain = setting_value(&it, "min_gain")->number;
    it.ridge = setting_value(&it, "ridge")->number;
    it.effort = (Effort)(effort->signature - effort_rows);
    it.calibrate = setting_value(&it, "calibrate")->number != 0;
    it.device = device_from(&it);
    it.series = series_from(&it);

    it.split = (SplitKind)(split->signature - split_rows);
    it.groups = it.split == SPLIT_GROUPS ? call_argument(split, "columns") : NULL;
    it.clock = it.split == SPLIT_TIME ? call_argument(split, "column") : NULL;
    ValueKind weight = setting_value(&it, "weight")->kind;
    it.weighting = weight == VALUE_COLUMN   ? WEIGHTING_COLUMN
                   : weight == VALUE_CHOICE ? WEIGHTING_BALANCED
                                            : WEIGHTING_NONE;
    return it;
}

const Value *setting_value(const Settings *settings, const char *name)
{
    return &settings->values[setting_find(name) - setting_table];
}

bool setting_is_stated(const Settings *settings, const char *name)
{
    return settings->stated >> (setting_find(name) - setting_table) & 1;
}

Settings settings_with(Arena *arena, const Settings *settings, const char *name, Value value)
{
    Value *values = ARENA_COPY(arena, Value, settings->values, setting_count);
    values[setting_find(name) - setting_table] = value;
    Settings changed = settings_from(values, settings->stated);
    changed.train.seed = settings->train.seed; /* a study's has more bits than a value holds */
    return changed;
}

static bool uses_lbfgs(const Settings *settings)
{
    return settings->train.optimizer.kind == OPTIMIZER_LBFGS;
}

static bool batch_is_idle(const Settings *settings)
{
    return uses_lbfgs(settings) && settings->train.batch != SIZE_MAX;
}

static bool clip_is_idle(const Settings *settings)
{
    return uses_lbfgs(settings) && settings->train.clip > 0;
}

static bool average_is_idle(const Settings *settings)
{
    return uses_lbfgs(settings) && settings->train.average > 0;
}

static bool calibrate_is_idle(const Settings *settings)
{
    return settings->calibrate && settings->validation == 0;
}

const IdleRule idle_rules[] = {
    {"batch", batch_is_idle, "`lbfgs` takes all rows at once", "all"},
    {"clip", clip_is_idle, "`lbfgs` finds the length of each step itself", "none"},
    {"average", average_is_idle, "`lbfgs` has no noise to average away", "false"},
    {"calibrate", calibrate_is_idle, "it needs validation rows, and `validation` is 0", "false"},
};
const size_t idle_rule_count = COUNT_OF(idle_rules);
