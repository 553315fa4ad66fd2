// A first intercept for a loss of one predictor whose domain is an interval that is not known.
#ifndef INTERPOLASSO_MODEL_LOSSES_FEASIBLE_START_H_
#define INTERPOLASSO_MODEL_LOSSES_FEASIBLE_START_H_

#include <cmath>

#include "interpolasso/model/losses/rowwise.h"

namespace interpolasso::lasso {

// `centre` is the best intercept with no offset. If it is in the domain, and that is a half-line,
// one of the offset's extremes can be moved there. The middle of the offset's range is moved to 1/2
// for the domain (0, 1), and for a centre that does not exist.
inline double feasible_intercept(const Loss& loss, const Vector& weights, double centre,
                                 const BlockView& offset) {
  const Vector shift = offset.size() > 0 ? Vector(offset.col(0)) : Vector::Zero(loss.rows());
  const double high = largest_weighted(weights, shift), low = -largest_weighted(weights, -shift);
  Vector residual(loss.rows());
  double best = 0, least = kInfinity;
  const auto consider = [&](double intercept) {
    if (!std::isfinite(intercept)) return;
    const Vector eta = shift.array() + intercept;
    const double value = loss.evaluate(eta, residual);
    if (value < least) {
      least = value;
      best = intercept;
    }
  };
  consider(centre - weighted(weights, shift).sum());
  if (high > low) {
    consider(centre - low);
    consider(centre - high);
  }
  for (const double anchor : {(low + high) / 2, low, high + 1}) {
    if (least == kInfinity) consider(0.5 - anchor);
  }
  return best;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_LOSSES_FEASIBLE_START_H_
