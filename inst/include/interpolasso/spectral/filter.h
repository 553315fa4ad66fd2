// Estimators that shrink each singular direction: beta = V diag(gain / d) U'b, with gains in [0, 1]
// for ridge, gain = d^2 / (d^2 + lambda), and gain = 1 - (1 - rate d^2)^steps for gradient descent.
#ifndef INTERPOLASSO_SPECTRAL_FILTER_H_
#define INTERPOLASSO_SPECTRAL_FILTER_H_

#include <cmath>

#include "interpolasso/spectral/decomposition.h"

namespace interpolasso {

// One column for each lambda.
inline Block ridge_gains(const Vector& singular, const VectorView& lambda) {
  const auto eigenvalues = singular.array().square();
  Block gains(singular.size(), lambda.size());
  for (Index k = 0; k < lambda.size(); ++k) gains.col(k) = eigenvalues / (eigenvalues + lambda[k]);
  return gains;
}

// One column for each whole number of steps.
inline Block descent_gains(const Vector& singular, double rate, const VectorView& steps) {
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

// |b - A beta|^2 for each column of gains, less that of least squares.
inline Vector excess_squares(const Decomposition& svd, const Block& gains) {
  return (svd.rotated.asDiagonal() * (1 - gains.array()).matrix()).colwise().squaredNorm();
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
      const double rounding = 2 * kEpsilon * svd.singular[0] * beta.col(k).norm();
      miss.col(k) = (miss.col(k).array().abs() > rounding).select(miss.col(k), 0);
    }
    if ((miss.array() == 0).all()) break;
    beta += from_singular_basis(design, svd, miss.cwiseProduct(filter));
    if (svd.error * svd.error < kEpsilon) break;
  }
  return beta;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_FILTER_H_
