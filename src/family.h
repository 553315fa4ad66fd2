// From R's description of a family to its loss.
#ifndef INTERPOLASSO_SRC_FAMILY_H_
#define INTERPOLASSO_SRC_FAMILY_H_

#include "glue.h"

#include "interpolasso/model/loss.h"

namespace interpolasso::glue {

// `y` is a double vector or matrix. `spec` is a list whose `loss` is
//
//   "squared"      y is n x K. With `standardize`, each column counts in units of the weighted
//                  standard deviation of itself less the `offset`, which is NULL or n x K.
//   "logistic"     y has shares of successes, and the weights include the numbers of trials.
//   "poisson"      y has counts.
//   "multinomial"  y is n x K, with rows that sum to 1.
//   "cox"          y is n x 4: start (or -Inf), stop, status and stratum (from 1). `ties` is
//                  "efron" or "breslow".
//   "huber"        `k` is where the loss turns linear.
//   "glm"          `link` is a name of stats::make.link(), or "power" with an exponent `power`.
//                  `variance` is "constant", "mu(1-mu)", "mu", "mu^2", "mu^3", or "mu+mu^2/theta"
//                  with a `theta`.
//   "callback"     `evaluate` is an R function(eta, weights, curvature), whose first two have an
//                  entry for each row. If `curvature` is FALSE it returns NULL outside the domain,
//                  and otherwise a list of the loss `value` and the n weighted `residual`s. If it
//                  is TRUE it returns the n weighted curvatures. `start` is a function(weights)
//                  that returns the link of the mean response. Only the main thread may copy or
//                  call such a family.
lasso::Family as_family(const Rcpp::List& spec, SEXP y);

// Whether the loss calls R, and so needs the main thread.
bool calls_back(const Rcpp::List& spec);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_FAMILY_H_
