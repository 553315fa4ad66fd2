// The Lasso and ridge as the estimators of an experiment.
#ifndef INTERPOLASSO_SIMULATION_ESTIMATORS_H_
#define INTERPOLASSO_SIMULATION_ESTIMATORS_H_

#include <functional>

#include "interpolasso/path/options.h"
#include "interpolasso/ridge/fits.h"
#include "interpolasso/ridge/problem.h"
#include "interpolasso/simulation/experiment.h"
#include "interpolasso/theory/lambda_scale.h"

namespace interpolasso {

// ridge_fits(), for a caller that compiles it once.
using RidgeSolver = std::function<SpectralFits(const Design&, const VectorView&, const Vector&)>;

struct FitSettings {
  // Falling.
  Vector lambda;
  Scaling scaling;
  // Whether lambda is on the theory's scale, for a design with entries of variance 1 / n.
  bool theory_scale;

  // The lambda given over the lambda of a fit to x.
  double lambda_ratio(Norm penalty, const Matrix& x) const {
    const auto n = static_cast<double>(x.rows());
    return theory_scale ? theory_lambda_ratio(penalty, n, n) : 1;
  }
};

// Near interpolation each new column displaces an old one, and many such exchanges cost more than
// a fresh path.
inline bool is_good_start(const LinearFits& earlier, const Matrix& x) {
  const Index added = x.cols() - earlier.beta.rows();
  return added <= 1 + x.cols() / 40 || (earlier.beta.col(0).array() != 0).count() <= x.rows() / 2;
}

inline LinearFits fit_lasso(const FitSettings& settings, const Matrix& x, const VectorView& y,
                            const LinearFits* earlier, const LassoSolver& solve_lasso,
                            Runtime& runtime) {
  LassoOptions options;
  options.lambda = settings.lambda / settings.lambda_ratio(Norm::kL1, x);
  options.find_rank = false;
  options.standardize = settings.scaling.standardize;
  options.intercept = settings.scaling.intercept;
  if (earlier && is_good_start(*earlier, x)) {
    options.start.lambda = options.lambda[0];
    options.start.beta = nonzeros(earlier->beta.col(0));
  }
  const LassoPath path = solve_lasso(x, y, options, runtime);
  LinearFits fits{Vector(options.lambda.size()), Block(x.cols(), options.lambda.size())};
  for (Index k = 0; k < fits.beta.cols(); ++k) {
    fits.beta.col(k) = to_dense(path.beta.at(k), x.cols());
    fits.intercept[k] = path.intercept[k];
  }
  return fits;
}

inline LinearFits fit_ridge(const FitSettings& settings, const Matrix& x, const VectorView& y,
                            const RidgeSolver& solve_ridge, Runtime& runtime) {
  const SpectralProblem problem(x, y, settings.scaling, {}, runtime);
  const Vector lambda = settings.lambda / settings.lambda_ratio(Norm::kL2, x);
  const Block scaled = solve_ridge(problem.design(), problem.b(), lambda).beta;
  LinearFits fits{{}, Block(x.cols(), scaled.cols())};
  fits.intercept = problem.unscale(scaled, fits.beta);
  return fits;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_ESTIMATORS_H_
