// The solver of every family, compiled once, and its options and results as R lists.
#ifndef INTERPOLASSO_SRC_MODEL_H_
#define INTERPOLASSO_SRC_MODEL_H_

#include "glue.h"

#include "interpolasso/path/model_options.h"

namespace interpolasso::glue {

// model_path() and relaxed_path(). Any thread may call them, unless the family calls back into R.
ModelPath solve_model(const Matrix& x, const lasso::Family& family, const ModelOptions& options,
                      Runtime& runtime);
ModelPath relax_model(const Matrix& x, const lasso::Family& family, const ModelOptions& options,
                      const ModelPath& path, Runtime& runtime);

// As as_lasso_options(), with `offset` (n K doubles), `group` (integers from 1), the flags
// `joins_predictors` and `scales_ridge`, and K doubles as the `intercept` of the list `start`.
ModelOptions as_model_options(const Rcpp::List& list, Index rows);

// A list of `lambda`, `kkt`, `intercept` (a K x L matrix), `mean_square` and `null_mean_square`
// (the mean deviances), `ends_at_edge`, and the slots `i`, `p` and `x` of the pK x L sparse
// coefficients.
Rcpp::List to_r(const ModelPath& path);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_MODEL_H_
