// Constants that set only speed and memory. Changing one may choose another engine, or round
// differently, but every result still passes the same certificate. Those that can change what is
// accepted are in rounding.h.
#ifndef INTERPOLASSO_BASE_TUNING_H_
#define INTERPOLASSO_BASE_TUNING_H_

#include "interpolasso/base/index.h"

namespace interpolasso::tuning {

// ---- Linear algebra and designs ----

// Solutions in one product of predict(). More would multiply by many zeros, and fewer would read X
// more often. spectral_mean_squares() in R takes the same runs.
inline constexpr Index kPredictedTogether = 24;

// The room that an updated QR starts with. It then doubles, so copying costs little.
inline constexpr Index kFirstQrColumns = 64;

// ---- The active-set engine ----

// ---- Coordinate descent ----

// ---- The driver ----

// ---- Cross-validation ----

}  // namespace interpolasso::tuning

#endif  // INTERPOLASSO_BASE_TUNING_H_
