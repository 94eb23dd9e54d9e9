/* The settings of the `train` and `device` blocks, and those of series in `data`.  Each is a row of
 * the table and a line of `settings_from`. */
#ifndef NETC_STAGES_SETTINGS_H
#define NETC_STAGES_SETTINGS_H

#include "core/integer/device.h"
#include "core/train/train.h"
#include "language/stages/call.h"

typedef enum {
    SPLIT_AUTO,
    SPLIT_RANDOM,
    SPLIT_ORDERED,
    SPLIT_GROUPS,
    SPLIT_TIME,
    /* Only `auto` gives these. */
    SPLIT_ENDS, /* the latest rows of each series */
    SPLIT_KEY,  /* half of each share in whole groups, and half at random */
} SplitKind;

typedef enum { EFFORT_QUICK, EFFORT_NORMAL, EFFORT_THOROUGH } Effort;

typedef enum { WEIGHTING_NONE, WEIGHTING_BALANCED, WEIGHTING_COLUMN } Weighting;

typedef struct {
    const Value *keys;  /* a column or a list of them, or NULL */
    const Value *time;  /* a column, or NULL */
    int window, season; /* 0 if there is none */
    int hop;
    int stride;  /* 0 to suit the table */
    double step; /* in the time's unit, which is a day for dates; 0 for none, and NaN until found */
    bool step_has_unit, skips_weekends;
} SeriesSettings;

typedef struct {
    TrainSettings train;
    double validation, test; /* shares of the rows */
    SplitKind split;
    const Value *groups; /* the list of columns in `by`, or NULL */
    const Value *clock;  /* the column in `time`, or NULL */
    Weighting weighting;
    Effort effort;
    int ensemble;
    double min_gain;
    double ridge; /* 0 for none */
    bool calibrate;
    Device device;
    SeriesSettings series;

    const Value *values; /* what those came from: one for each row of the table */
    unsigned stated;     /* a bit for each row that is the user's choice, and no default */
} Settings;

typedef struct {
    Param param;
    const char *doc;
} Setting;

/* The block that it is written in: "train", "data" or "device". */
const char *setting_block(const Setting *setting);

extern const Setting setting_table[];
extern const size_t setting_count;

/* NULL if there is none of that name. */
const Setting *setting_find(const char *name);

/* `values` has one for each row of the table. */
Settings settings_from(const Value *values, unsigned stated);

const char *cpu_name(Cpu cpu);

const Value *setting_value(const Settings *settings, const char *name);
bool setting_is_stated(const Settings *settings, const char *name);

/* A copy, with another value for one setting other than `seed`. */
Settings settings_with(Arena *arena, const Settings *settings, const char *name, Value value);

/* A copy with another's settings of series, wherever it states none. */
Settings settings_with_series(Arena *arena, const Settings *settings, const Settings *other);

/* A copy with that `step`, in the unit that suits it. */
Settings settings_with_step(Arena *arena, const Settings *settings, double step, bool in_days,
                            bool skips_weekends);

/* A setting that others can leave with nothing to do. */
typedef struct {
    const char *name;
    bool (*is_idle)(const Settings *settings);
    const char *reason;
    const char *honest_value; /* what it then amounts to */
} IdleRule;

extern const IdleRule idle_rules[];
extern const size_t idle_rule_count;

#endif
