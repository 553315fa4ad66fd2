// From R's description of a measure to the measure.
#ifndef INTERPOLASSO_SRC_MEASURES_H_
#define INTERPOLASSO_SRC_MEASURES_H_

#include "glue.h"

#include <vector>

#include "interpolasso/validation/measure.h"

namespace interpolasso::glue {

// `spec` and `y` are as for as_family(). They must outlive the result, as must the weights.
// `measure` is a list whose `name` is "deviance", "mse", "mae", "class", "auc" or "C". With the
// flag `by_class`, errors are summed over all classes and the deviance bounds their probabilities.
// Cox's deviance reads the flag `grouped`. For a "callback" loss it has the R functions `mean(eta)`
// and `deviance(y, mean)`, which give a value for each row.
validation::Measure as_measure(SEXP measure, const Rcpp::List& spec, SEXP y,
                               const validation::WeightMap& weights);

// The weight of the rows that were scored, which is 0 if no score has any, and each score's `mean`
// and `variance`.
Rcpp::List to_r(const std::vector<validation::Score>& scores);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_MEASURES_H_
