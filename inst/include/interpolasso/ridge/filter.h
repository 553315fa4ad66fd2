// Estimators that shrink each singular direction: beta = V diag(gain / d) U'b, with gains in [0, 1]
// for ridge, gain = d^2 / (d^2 + lambda), and gain = 1 - (1 - rate d^2)^steps for gradient descent.
#ifndef INTERPOLASSO_RIDGE_FILTER_H_
#define INTERPOLASSO_RIDGE_FILTER_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/ridge/decomposition.h"

namespace interpolasso {

// Ridge at each lambda in `grid` if `rate` is 0, and otherwise gradient descent after each number
// of steps.
struct Filter {
  Vector grid;
  double rate = 0;

  bool is_ridge() const { return rate == 0; }
};

// One column for each lambda.
inline Block ridge_gains(const Vector& singular, const VectorView& lambda) {
  const auto eigenvalues = singular.array().square();
  Block gains(singular.size(), lambda.size());
  for (Index k = 0; k < lambda.size(); ++k) gains.col(k) = eigenvalues / (eigenvalues + lambda[k]);
  return gains;
}

// One column for each whole number of steps.
inline Block gd_gains(const Vector& singular, double rate, const VectorView& steps) {
  Block gains(singular.size(), steps.size());
  for (Index j = 0; j < singular.size(); ++j) {
    const double pace = rate * singular[j] * singular[j];
    for (Index k = 0; k < steps.size(); ++k) {
      gains(j, k) =
          pace < 0.5 ? -std::expm1(steps[k] * std::log1p(-pace)) : 1 - std::pow(1 - pace, steps[k]);
    }
  }
  return gains;
}

inline Block gains_of(const Filter& filter, const Vector& singular) {
  return filter.is_ridge() ? ridge_gains(singular, filter.grid)
                           : gd_gains(singular, filter.rate, filter.grid);
}

// |b|^2 - |b - A beta|^2 for each column of gains.
inline Vector explained_squares(const Decomposition& svd, const Block& gains) {
  const Block fitted = svd.rotated.asDiagonal() * gains;
  Vector explained(gains.cols());
  for (Index k = 0; k < gains.cols(); ++k) {
    const auto own = fitted.col(k);
    const double square = svd.is_damped() ? (svd.damping * own).squaredNorm() : own.squaredNorm();
    explained[k] = 2 * own.dot(svd.rotated) - square;
  }
  return explained;
}

// The trace of the map from b to the fitted values, for each column of gains.
inline Vector degrees_of_freedom(const Decomposition& svd, const Block& gains) {
  if (!svd.is_damped()) return gains.colwise().sum();
  const Vector share = svd.damping.colwise().squaredNorm();
  return (share.asDiagonal() * gains).colwise().sum();
}

// The coefficients for each column of gains, on the design's scale.
inline Block filtered_coefficients(const Design& design, const Decomposition& svd,
                                   const Block& gains) {
  const Block filter = svd.singular.cwiseInverse().asDiagonal() * gains;
  Block beta = from_singular_basis(design, svd, svd.rotated.asDiagonal() * filter);
  constexpr double kHarmless = 1e-13;
  constexpr int kMostCorrections = 8;
  if (!svd.holds_u(design) || svd.error < kHarmless) return beta;
  // V is only implied, with an error that A magnifies, so the fitted values need correcting.
  for (int pass = 0; pass < kMostCorrections; ++pass) {
    Block miss = svd.rotated.asDiagonal() * gains -
                 cross(svd.vectors, product(design, beta), design.runtime());
    // Chasing a miss that is only rounding error would add more error than it removes.
    for (Index k = 0; k < miss.cols(); ++k) {
      const double terms = design.norm().dot(beta.col(k).cwiseAbs());
      const double rounding = 2 * kEpsilon * std::min(terms, svd.singular[0] * beta.col(k).norm());
      miss.col(k) = (miss.col(k).array().abs() > rounding).select(miss.col(k), 0);
    }
    if ((miss.array() == 0).all()) break;
    beta += from_singular_basis(design, svd, miss.cwiseProduct(filter));
    if (svd.error * svd.error < kEpsilon) break;
  }
  return beta;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_FILTER_H_
