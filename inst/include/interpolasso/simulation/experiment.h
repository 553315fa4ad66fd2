// What the experiments on risk share: the estimators that they compare, and what they measure.
#ifndef INTERPOLASSO_SIMULATION_EXPERIMENT_H_
#define INTERPOLASSO_SIMULATION_EXPERIMENT_H_

#include <functional>
#include <vector>

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/fitted_values.h"

namespace interpolasso {

// One linear fit for each of an estimator's penalties, on the data's own scale.
struct LinearFits {
  Vector intercept;
  Block beta;
};

// `earlier` is the estimator's last result if the data differ only by added columns, and else null.
using Estimator = std::function<LinearFits(const Matrix& x, const VectorView& y,
                                           const LinearFits* earlier, Runtime& runtime)>;

struct Comparison {
  std::vector<Estimator> estimators;
  // If set, the smallest nonzero eigenvalue of the design is measured too.
  std::function<double(const Matrix& x, Runtime& runtime)> least_eigenvalue;
};

// `risk` and `train` have a mean squared error for each fit of each estimator.
struct Scores {
  std::vector<double> risk, train;
  double least_eigenvalue = 0;
};

// The mean of (y - intercept - X beta)^2 for each fit. Only columns in use are read.
inline Vector mean_square_errors(const Matrix& x, const VectorView& y, const LinearFits& fits,
                                 Runtime& runtime) {
  std::vector<SparseVector> betas(fits.beta.cols());
  for (Index k = 0; k < size_of(betas); ++k) betas[k] = nonzeros(fits.beta.col(k));
  Block errors(y.size(), size_of(betas));
  predict(x, fits.intercept.data(), addresses_of(betas), {}, errors, runtime);
  errors.colwise() -= y;
  return errors.colwise().squaredNorm() / static_cast<double>(y.size());
}

// Fits every estimator, and scores it by risk_of(fits). `latest` holds each estimator's fits to
// fewer columns of the same data, or nothing, and receives the new ones.
inline Scores run_comparison(const Comparison& comparison, const Matrix& x, const VectorView& y,
                             const std::function<Vector(const LinearFits&)>& risk_of,
                             std::vector<LinearFits>& latest, Runtime& runtime) {
  const bool has_earlier = !latest.empty();
  latest.resize(comparison.estimators.size());
  Scores scores;
  for (Index e = 0; e < size_of(latest); ++e) {
    latest[e] = comparison.estimators[e](x, y, has_earlier ? &latest[e] : nullptr, runtime);
    const Vector risk = risk_of(latest[e]), train = mean_square_errors(x, y, latest[e], runtime);
    scores.risk.insert(scores.risk.end(), risk.data(), risk.data() + risk.size());
    scores.train.insert(scores.train.end(), train.data(), train.data() + train.size());
  }
  if (comparison.least_eigenvalue)
    scores.least_eigenvalue = comparison.least_eigenvalue(x, runtime);
  return scores;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_EXPERIMENT_H_
