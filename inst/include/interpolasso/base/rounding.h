// Constants that set accuracy: what counts as 0, as equal, or as rounding error. Changing one can
// change an answer, so run the audits (tools/stress) afterwards. Those that set only speed are in
// tuning.h.
#ifndef INTERPOLASSO_BASE_ROUNDING_H_
#define INTERPOLASSO_BASE_ROUNDING_H_

#include "interpolasso/base/types.h"

namespace interpolasso::rounding {

// ---- Designs and their rank ----

// A mean of up to this many standard deviations adds little to a column's rounding errors.
inline constexpr double kOrdinaryMean = 10;

// The error of fitted values, as a share of their terms before these cancel.
inline constexpr double kFittedError = 10 * kEpsilon;
// As shares of the centred response: a residual under the first always counts as interpolation, and
// huge coefficients excuse none over the second.
inline constexpr double kNegligibleResidual = 1e-10, kLargestExcusedResidual = 1e-4;

// ---- The certificate ----

// ---- The active-set engine ----

// ---- The end of the path ----

// ---- The row space ----

}  // namespace interpolasso::rounding

#endif  // INTERPOLASSO_BASE_ROUNDING_H_
