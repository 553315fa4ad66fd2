// The means and unit deviances of generalised linear models, one row at a time. The deviance of a
// variance function V is twice the integral of (y - m) / V(m) over m from the mean to y.
#ifndef INTERPOLASSO_VALIDATION_GLM_MEASURES_H_
#define INTERPOLASSO_VALIDATION_GLM_MEASURES_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/validation/row_measures.h"

namespace interpolasso::validation {

template <typename Mean>
InverseLink entrywise_link(Mean mean_at) {
  return [mean_at](const BlockView& eta, Block& mean) { mean = eta.unaryExpr(mean_at); };
}

// As in R's families, a probability stays a rounding error away from 0 and 1.
template <typename Probability>
InverseLink probability_link(Probability probability_at) {
  return entrywise_link([probability_at](double eta) {
    return std::clamp(probability_at(eta), kEpsilon, 1 - kEpsilon);
  });
}

inline InverseLink logit_link() {
  return probability_link([](double eta) { return 1 / (1 + std::exp(-eta)); });
}

inline InverseLink probit_link() {
  return probability_link([](double eta) { return std::erfc(-eta * std::sqrt(0.5)) / 2; });
}

inline InverseLink cauchit_link() {
  return probability_link([](double eta) { return std::atan2(1, -eta) / std::acos(-1.0); });
}

inline InverseLink cloglog_link() {
  return probability_link([](double eta) { return -std::expm1(-std::exp(eta)); });
}

inline InverseLink log_link() {
  return entrywise_link([](double eta) { return std::exp(eta); });
}

// eta = mean^power.
inline InverseLink power_link(double power) {
  return entrywise_link([power](double eta) { return std::pow(eta, 1 / power); });
}

// y log(y / mean), which is 0 at y = 0. A negative mean is outside every domain that needs this.
inline double y_log_ratio(double y, double mean) {
  if (mean < 0) return kMissing;
  return y > 0 ? y * std::log(y / mean) : 0;
}

template <typename Deviance>
RowLoss entrywise_loss(Deviance deviance) {
  return [deviance](const Block& y, const BlockView& mean, Vector& loss) {
    loss = y.col(0).binaryExpr(mean.col(0), deviance);
  };
}

inline RowLoss binomial_deviance() {
  return entrywise_loss([](double y, double mean) {
    return 2 * (y_log_ratio(y, mean) + y_log_ratio(1 - y, 1 - mean));
  });
}

inline RowLoss poisson_deviance() {
  return entrywise_loss(
      [](double y, double mean) { return 2 * (y_log_ratio(y, mean) - (y - mean)); });
}

inline RowLoss gamma_deviance() {
  return entrywise_loss(
      [](double y, double mean) { return 2 * (y / mean - 1 - std::log(y / mean)); });
}

inline RowLoss inverse_gaussian_deviance() {
  return entrywise_loss(
      [](double y, double mean) { return mean > 0 ? std::pow(y / mean - 1, 2) / y : kMissing; });
}

inline RowLoss negative_binomial_deviance(double theta) {
  return entrywise_loss([theta](double y, double mean) {
    return 2 * (y_log_ratio(y, mean) - (y + theta) * std::log1p((y - mean) / (mean + theta)));
  });
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_GLM_MEASURES_H_
