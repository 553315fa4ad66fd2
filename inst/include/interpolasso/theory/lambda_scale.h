// The theory minimises RSS / 2 + lambda penalty, on entries of variance 1 / n. A fit minimises
// RSS / (2n) + lambda penalty, on columns of any size.
#ifndef INTERPOLASSO_THEORY_LAMBDA_SCALE_H_
#define INTERPOLASSO_THEORY_LAMBDA_SCALE_H_

#include <cmath>

#include "interpolasso/base/norm.h"

namespace interpolasso {

// The theory's lambda over a fit's, for n rows of entries whose variance is 1 / precision.
inline double theory_lambda_ratio(Norm penalty, double n, double precision) {
  if (penalty == Norm::kL2) return precision;
  // On the theory's own design the ratio is n exactly.
  return precision == n ? n : std::sqrt(n) * std::sqrt(precision);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_LAMBDA_SCALE_H_
