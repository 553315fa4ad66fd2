// When a fit counts as an interpolator.
#ifndef INTERPOLASSO_DESIGN_INTERPOLATION_H_
#define INTERPOLASSO_DESIGN_INTERPOLATION_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/design.h"

namespace interpolasso {

// A bound on the fitted values before their terms cancel, on the data as given. It sets their
// rounding error.
inline double uncancelled_size(const Design& design, double y_centre, const SparseVector& beta) {
  double size = std::abs(y_centre);
  for (Index k = 0; k < size_of(beta.index); ++k) {
    size += design.magnitude(beta.index[k]) * std::abs(beta.value[k]);
  }
  return size;
}

inline double uncancelled_size(const Design& design, double y_centre, const VectorView& beta) {
  double size = std::abs(y_centre);
  for (Index j = 0; j < beta.size(); ++j) size += design.magnitude(j) * std::abs(beta[j]);
  return size;
}

// Whether a squared residual is only the rounding error of fitted values whose terms have `size`.
inline bool reproduces_response(double squares, double size, double y_norm, double y_centre) {
  const double least = rounding::kNegligibleResidual * y_norm;
  const double most =
      rounding::kLargestExcusedResidual * y_norm + rounding::kFittedError * std::abs(y_centre);
  return std::sqrt(squares) <= std::clamp(rounding::kFittedError * (y_norm + size), least, most);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_INTERPOLATION_H_
