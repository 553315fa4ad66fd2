// A family's deviance and residuals at linear predictors that no solver need have found.
#include "family.h"

#include <algorithm>
#include <cmath>

// `eta` holds n x K values for each solution in turn, and the weights sum to 1. Returns each
// solution's `mean_deviance` and, if asked, the loss's negative gradients in the shape of `eta`.
// Both are NA where eta is missing, and the gradient is also where the deviance is infinite.
// [[Rcpp::export(rng = false)]]
Rcpp::List loss_at_cpp(SEXP y, const Rcpp::List& family, SEXP weights, SEXP eta, bool gradients) {
  using namespace interpolasso;
  const auto loss = glue::as_family(family, y)(glue::as_vector(weights));
  const auto values = glue::as_vector(eta);
  const Index n = loss->rows(), predictors = loss->predictors(), size = n * predictors;
  Rcpp::NumericVector mean_deviance(values.size() / size, NA_REAL);
  Rcpp::NumericVector gradient(gradients ? values.size() : 0, NA_REAL);
  const Vector units = loss->units();
  Block own(n, predictors), residual(n, predictors);
  Runtime runtime(1, glue::monitor(R_NilValue));
  for (Index l = 0; l < mean_deviance.size(); ++l) {
    runtime.poll();
    own = Block::Map(values.data() + l * size, n, predictors);
    for (Index k = 0; k < predictors; ++k) own.col(k) /= units[k];
    if (own.hasNaN()) continue;
    const double value = loss->evaluate(own, residual);
    mean_deviance[l] = 2 * value;
    if (gradients && std::isfinite(value)) {
      std::copy_n(residual.data(), size, gradient.begin() + l * size);
    }
  }
  return Rcpp::List::create(Rcpp::Named("mean_deviance") = mean_deviance,
                            Rcpp::Named("gradient") = gradient);
}
