/* The default recipe's choices for series: a window's features, and a forecast's lags and calendar.
 */
#ifndef NETC_RECIPE_SERIES_H
#define NETC_RECIPE_SERIES_H

#include "base/template.h"
#include "pipeline/recipe/profile.h"

/* Set the template's variables for series.  Needs: a program that has any. */
void put_series(TemplateValues *values, const Profile *profile, const BoundProgram *own);

/* Set those that give a `let`, since an override may name one before any table is known. */
void put_series_outline(TemplateValues *values);

#endif
