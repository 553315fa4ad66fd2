// One replicate of the model in theory/margin.h. Its test error is exact, given the classifier.
#ifndef INTERPOLASSO_SIMULATION_MARGIN_H_
#define INTERPOLASSO_SIMULATION_MARGIN_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/margin/max_margin.h"
#include "interpolasso/simulation/random.h"
#include "interpolasso/theory/margin.h"

namespace interpolasso {

struct MarginModel {
  double signal;
  Norm norm;
  Prior prior;
};

inline Vector draw_direction(const Prior& prior, Index p, Random& random) {
  Vector theta = draw_from(prior, p, random);
  // A sparse prior may draw only zeros. The sparsest direction then stands in.
  if (theta.isZero(0)) theta[0] = 1;
  return theta.stableNormalized();
}

inline MarginSummary simulate_margin(const MarginModel& model, Index n, Index p, Random random,
                                     const LassoSolver& solve_lasso, Runtime& runtime) {
  const Vector theta = draw_direction(model.prior, p, random);
  Block x(n, p);
  random.fill(x, EntryLaw::kGaussian, 1, runtime);
  Vector y = product(x, theta, runtime);
  for (Index i = 0; i < n; ++i) {
    y[i] = random.uniform() * (1 + std::exp(-model.signal * y[i])) < 1 ? 1 : -1;
  }
  try {
    const MarginFit fit =
        max_margin(DenseMatrix(x.data(), n, p), y, {model.norm, false}, solve_lasso, runtime);
    const double along = fit.beta.dot(theta), across = (fit.beta - along * theta).norm();
    const double scale = model.norm == Norm::kL1 ? std::sqrt(static_cast<double>(p)) : 1;
    return {scale * fit.margin, along / fit.beta.norm(),
            MarginTheory(model.signal).test_error(along / std::max(across, kEpsilon))};
  } catch (const NotSeparable&) {
    return {};
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SIMULATION_MARGIN_H_
