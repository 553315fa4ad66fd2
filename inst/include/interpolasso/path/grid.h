// glmnet's grid: geometric, down from the lambda at which a penalised column first enters.
#ifndef INTERPOLASSO_PATH_GRID_H_
#define INTERPOLASSO_PATH_GRID_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/memory.h"
#include "interpolasso/path/default_ratio.h"
#include "interpolasso/path/options.h"

namespace interpolasso::lasso {

// Ridge has no first lambda, so glmnet takes that of this alpha.
inline constexpr double kLeastAlpha = 1e-3;

inline Vector geometric_grid(double highest, const LassoOptions& options, Index rows, Index cols) {
  const bool ends_at_zero = options.lambda_min_ratio == 0;
  double ratio = options.lambda_min_ratio;
  if (ratio < 0) ratio = default_lambda_ratio(static_cast<double>(rows), static_cast<double>(cols));
  if (ends_at_zero) ratio = kTallLambdaRatio;
  if (highest == 0) return Vector::Zero(1);
  constexpr double kDoublesPerSolution = 16;
  require_memory(kDoublesPerSolution * static_cast<double>(options.nlambda),
                 "A path of `nlambda` values");
  Vector grid = Vector::Zero(options.nlambda);
  const Index positive = options.nlambda - (ends_at_zero ? 1 : 0);
  for (Index k = 0; k < positive; ++k) {
    const auto steps = static_cast<double>(std::max<Index>(positive - 1, 1));
    grid[k] = highest * std::pow(ratio, static_cast<double>(k) / steps);
  }
  return grid;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_GRID_H_
