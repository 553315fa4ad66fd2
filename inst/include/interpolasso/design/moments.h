// The weighted mean and standard deviation of a column. Variances divide by the total weight.
#ifndef INTERPOLASSO_DESIGN_MOMENTS_H_
#define INTERPOLASSO_DESIGN_MOMENTS_H_

#include <algorithm>
#include <cmath>
#include <string>

#include "interpolasso/base/errors.h"
#include "interpolasso/base/rounding.h"
#include "interpolasso/design/matrix.h"

namespace interpolasso {

struct Moments {
  double mean;
  // What rounding took from the mean. It matters where the mean dwarfs the spread.
  double remainder;
  // Exactly 0 for a column that is constant to rounding.
  double spread;

  // Infinite or NaN if a value is, or if their squares overflow.
  double scale() const { return std::abs(mean) + spread; }
  double root_mean_square() const { return std::sqrt(mean * mean + spread * spread); }
};

using rounding::kLargestScale;
using rounding::kSmallestScale;

inline bool is_constant_to_rounding(double spread, double mean) {
  return spread <= rounding::kConstantSpread * std::abs(mean);
}

// `anchor` is a row that has weight. Sums about its value are exactly 0 for a constant column.
inline Moments unchecked_moments(const Matrix& x, Index column, const RowWeights& weights,
                                 Index anchor) {
  Moments moments{x.entry(anchor, column), 0, 0};
  for (int pass = 0; pass < 2; ++pass) {
    const double shift = moments.mean;
    const kernels::Sums sums = x.sums(column, shift, weights);
    const double step = sums.linear / weights.total;
    const double variance = sums.square / weights.total - step * step;
    moments.mean = shift + step;
    moments.remainder = step - (moments.mean - shift);
    moments.spread = std::isfinite(variance) ? std::sqrt(std::max(variance, 0.0)) : kInfinity;
    // A second pass restores the digits that cancel when the anchor is far from the mean.
    if (step * step <= rounding::kNearAnchor * variance) break;
  }
  if (is_constant_to_rounding(moments.spread, moments.mean)) moments.spread = 0;
  return moments;
}

inline std::string place_of(Index column, const std::string& name) {
  return name == "y" ? "" : "column " + std::to_string(column + 1);
}

// The largest absolute value in a column. One that is not finite is an InputError.
inline double checked_magnitude(const Matrix& x, Index column, const std::string& name) {
  Vector values(x.rows());
  x.copy_column(column, values.data());
  if (values.allFinite()) return values.lpNorm<Eigen::Infinity>();
  Index row = 0;
  while (std::isfinite(values[row])) ++row;
  const std::string place = place_of(column, name);
  throw InputError("`" + name + "` has " + (std::isnan(values[row]) ? "a missing" : "an infinite") +
                   " value in row " + std::to_string(row + 1) + (place.empty() ? "" : ", ") +
                   place + ".");
}

[[noreturn]] inline void refuse_scale(const Matrix& x, Index column, const std::string& name) {
  checked_magnitude(x, column, name);
  const std::string place = place_of(column, name);
  throw LimitError("`" + name + "` must have a scale between 1e-60 and 1e60" +
                   (place.empty() ? "" : ", but " + place + " does not") + ". Rescale it.");
}

// A column that only its weights make smaller than kSmallestScale counts as 0, and so does one that
// is `left_out`. Any other that is out of scale is a LimitError.
inline Moments column_moments(const Matrix& x, Index column, const RowWeights& weights,
                              Index anchor, const char* name, bool left_out = false) {
  constexpr Moments kZero{0, 0, 0};
  const Moments moments = unchecked_moments(x, column, weights, anchor);
  const double scale = moments.scale();
  if (scale == 0 || (scale >= kSmallestScale && scale <= kLargestScale)) {
    return left_out ? kZero : moments;
  }
  const double magnitude = checked_magnitude(x, column, name);
  if (left_out || (scale < kSmallestScale && magnitude >= kSmallestScale)) return kZero;
  refuse_scale(x, column, name);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_MOMENTS_H_
