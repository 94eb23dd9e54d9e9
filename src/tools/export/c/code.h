/* What one generated file computes with: its tables, its helpers and its static functions.  Any
 * number of graphs may share them. */
#ifndef NETC_C_CODE_H
#define NETC_C_CODE_H

#include "tools/export/c/kernel.h"

typedef struct {
    Arena *arena;
    const char *prefix; /* of public names */
    Dictionary *identifiers;
    CTables tables;
    CHelpers helpers;
    CDefinitions steps; /* the functions that kernels become */
    Text procedures;    /* those that call them */
    size_t scratch_count[C_SCRATCH_SPACES];
} CCode;

/* Names are claimed from `identifiers`. */
CCode *c_code_new(const char *prefix, Dictionary *identifiers, TemplateValues *values);

typedef struct {
    const char *type, *name; /* such as "const float *" and "inputs" */
} CParameter;

typedef struct {
    const char *text;
    uint64_t uses; /* a bit for each of its function's parameters that it names */
} CStatement;

/* A function that returns nothing, and has no variables. */
typedef struct {
    const char *name;    /* which is changed if it is taken */
    const char *purpose; /* a sentence, for its comment */
    LIST(CParameter) parameters;
    LIST(CStatement) statements;
} CProcedure;

/* Define it, in parts if it is long, and return its name. */
const char *c_add_procedure(CCode *code, const CProcedure *procedure);

/* Set the templates' variables for all that has been added. */
void c_describe_code(const CCode *code, TemplateValues *values);

/* What the arrays that the graphs share take in the scratch space. */
size_t c_scratch_bytes(const CCode *code);

/* Each of those arrays: its member of the scratch space, and its elements' type. */
typedef struct {
    const char *member;
    CType type;
} CScratchArray;

extern const CScratchArray c_scratch_arrays[C_SCRATCH_SPACES];

#endif
