// When a fit counts as an interpolator.
#ifndef INTERPOLASSO_DESIGN_INTERPOLATION_H_
#define INTERPOLASSO_DESIGN_INTERPOLATION_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/types.h"

namespace interpolasso {

// Whether a residual's norm is within `rounding`, the error of the fitted values. Huge
// coefficients excuse no more than kLargestShare of the centred response.
inline bool is_only_rounding(double residual, double rounding, double y_norm, double y_centre) {
  constexpr double kNegligibleShare = 1e-10, kLargestShare = 1e-4;
  const double most = kLargestShare * y_norm + 10 * kEpsilon * std::abs(y_centre);
  return residual <= std::clamp(rounding, kNegligibleShare * y_norm, most);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_INTERPOLATION_H_
