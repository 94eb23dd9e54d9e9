/* Scalar formulas, with every name resolved: derived columns, `fn` bodies and calls of them. */
#ifndef NETC_STAGES_FORMULA_H
#define NETC_STAGES_FORMULA_H

#include "language/stages/lowering.h"
#include "language/syntax/ast.h"

typedef struct Formula Formula;

/* Of all the formulas in a network, or in a block of lines, with their functions written out. */
enum { MAX_TERMS = 1000000 };

/* How a built-in function or an operator is computed. */
typedef enum {
    RULE_PLAIN,   /* as `op` */
    RULE_COMPARE, /* `op`, with its operands `swapped` or its result `negated` */
    RULE_AND,
    RULE_OR,
    RULE_NOT,
    RULE_IF,
    RULE_MIN,
    RULE_MAX,
    RULE_POWER,
    RULE_LEARN,
} Rule;

typedef struct {
    const char *name;
    int param_count;
    const char *const *param_names;

    /* A `fn` */
    const Formula *body;
    const Formula *const *defaults; /* for each parameter, or NULL there */

    /* Otherwise */
    Rule rule;
    Op op;
    bool swapped, negated;
    const char *doc;
} Function;

typedef enum {
    FORMULA_NUMBER,
    FORMULA_INPUT, /* a parameter, a piped value or a column, by `index` */
    FORMULA_LEVEL, /* `text`, as a level of the input `index` that it is compared with */
    FORMULA_CALL,
} FormulaKind;

struct Formula {
    FormulaKind kind;
    Span span;
    double number;
    int index;
    const char *text;
    const Function *function;
    const Formula *const *arguments;

    /* With the bodies of the functions that it calls: */
    size_t size, depth;
    bool learns;
};

extern const Function builtin_functions[];
extern const size_t builtin_function_count;

/* By `Operator`.  They have no names. */
extern const Function operator_functions[];

/* NULL if there is none of that name. */
const Function *builtin_function(const char *name);

/* Whether its value is always 1 or 0. */
bool formula_is_truth(const Formula *formula);

/* Compute a formula with no regard for missing or invalid values, as a network does.  `learn`
 * makes weights as wide as the first input; a formula without it needs only `lowering->graph`. */
Node *formula_lower(Lowering *lowering, const Formula *formula, Node *const *inputs,
                    int input_count);

/* Compute a formula in preprocessing: missing passes through, and invalid is a fault.  The inputs
 * are of one width; `names` are the result's. */
Node *formula_lower_checked(Lowering *lowering, const Formula *formula, const Signal *inputs,
                            int input_count, const char *const *names);

/* The input for which a formula of one input gives `result`, or NULL if there is no telling: the
 * input must occur once, under operations that can be undone. */
Node *formula_invert(const Formula *formula, Node *result);

#endif
