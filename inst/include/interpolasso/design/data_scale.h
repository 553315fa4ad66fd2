// From the design's scale back to the data's: beta_j times factor_j, and the intercept
// y_centre - centre'beta.
#ifndef INTERPOLASSO_DESIGN_DATA_SCALE_H_
#define INTERPOLASSO_DESIGN_DATA_SCALE_H_

#include <optional>

#include "interpolasso/design/design.h"

namespace interpolasso {

// The intercept with which coefficients on the data's scale pass through the means.
inline double intercept_through(const VectorView& x_mean, double y_mean, const VectorView& beta) {
  return y_mean - x_mean.dot(beta);
}

inline double intercept_through(const VectorView& x_mean, double y_mean, const SparseVector& beta) {
  for (Index k = 0; k < size_of(beta.index); ++k) y_mean -= beta.value[k] * x_mean[beta.index[k]];
  return y_mean;
}

// Takes coefficients to the data's scale, and returns the intercept.
inline double unscale(const Design& design, double y_centre, Eigen::Ref<Vector> beta) {
  beta.array() *= design.factor().array();
  const double intercept = intercept_through(design.centre(), y_centre, beta);
  const Index constant = design.intercept_column();
  if (constant < 0) return intercept;
  beta[constant] = intercept / design.centre()[constant];
  return 0;
}

// The same on a design that keeps its constants (ColumnRules). Where known(j, value) gives an
// optional result, that stands, since scaling there and back could move a coefficient off a limit.
template <typename Known>
double unscale(const Design& design, double y_centre, SparseVector& beta, const Known& known) {
  for (Index k = 0; k < size_of(beta.index); ++k) {
    const Index j = beta.index[k];
    const std::optional<double> exact = known(j, beta.value[k]);
    beta.value[k] = exact.value_or(beta.value[k] * design.factor()[j]);
  }
  return intercept_through(design.centre(), y_centre, beta);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_DATA_SCALE_H_
