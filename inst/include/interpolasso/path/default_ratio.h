// How far glmnet's default grid falls: the ratio of its last lambda to its first.
#ifndef INTERPOLASSO_PATH_DEFAULT_RATIO_H_
#define INTERPOLASSO_PATH_DEFAULT_RATIO_H_

namespace interpolasso {

inline constexpr double kWideLambdaRatio = 1e-2, kTallLambdaRatio = 1e-4;

// The sizes are doubles, since a stream counts its rows in one.
inline double default_lambda_ratio(double rows, double cols) {
  return rows < cols ? kWideLambdaRatio : kTallLambdaRatio;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_DEFAULT_RATIO_H_
