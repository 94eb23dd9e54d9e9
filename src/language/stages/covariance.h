/* Computes the covariance of a stage's input on the training rows. */
#ifndef NETC_STAGES_COVARIANCE_H
#define NETC_STAGES_COVARIANCE_H

#include "language/stages/fit.h"

/* The lower triangle of a square matrix, row after row.  Given `means`, the products are of the
 * deviations from the units' means, which are put there.  Needs: no gaps. */
double *fit_covariance(Fit *fit, const Tensor *means);

#endif
