// A family of problems y = X theta + z over the ratio gamma = p / n, with entries of X from
// N(0, 1/n), in which the signal |theta|^2 / n stays fixed.
#ifndef INTERPOLASSO_THEORY_MODEL_H_
#define INTERPOLASSO_THEORY_MODEL_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/norm.h"
#include "interpolasso/theory/prior.h"
#include "interpolasso/theory/ridge_risk.h"
#include "interpolasso/theory/state_evolution.h"

namespace interpolasso {

struct Model {
  // The law of the coefficients up to scale. It is not used where s_over_n is positive.
  Prior shape;
  double signal;
  double sigma;
  // If positive, the first s_over_n * n coefficients are equal and the rest are 0.
  double s_over_n = 0;

  // The share of the signal that lies in the p observed columns.
  double observed(double gamma) const { return s_over_n > gamma ? gamma / s_over_n : 1; }

  // The unobserved signal acts as noise.
  double noise(double gamma) const {
    return std::hypot(sigma, std::sqrt(signal * (1 - observed(gamma))));
  }

  Prior prior(double gamma) const {
    if (s_over_n > 0) {
      return Prior::sparse(std::min(s_over_n / gamma, 1.0), std::sqrt(signal / s_over_n));
    }
    return shape.scaled(signal == 0 ? 0
                                    : std::sqrt(signal / gamma) / std::sqrt(shape.mean_square()));
  }
};

struct PenalisedRisk {
  double lambda, risk;
};

// A lambda of NaN asks for the best one.
inline PenalisedRisk model_risk(const Model& model, double gamma, Norm penalty, double lambda,
                                Runtime& runtime) {
  const double sigma = model.noise(gamma);
  if (penalty == Norm::kL2) {
    const double signal = model.signal * model.observed(gamma);
    if (std::isnan(lambda)) lambda = optimal_ridge_lambda(signal, gamma, sigma);
    return {lambda, ridge_risk(signal, gamma, sigma, lambda)};
  }
  const Prior prior = model.prior(gamma);
  const FixedPoint point = std::isnan(lambda)
                               ? optimal_lambda(prior, 1 / gamma, sigma, runtime)
                               : state_evolution(prior, 1 / gamma, sigma, lambda, runtime);
  return {point.lambda, point.risk};
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_MODEL_H_
