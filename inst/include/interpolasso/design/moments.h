// The weighted mean and standard deviation of a column. Variances divide by the total weight.
#ifndef INTERPOLASSO_DESIGN_MOMENTS_H_
#define INTERPOLASSO_DESIGN_MOMENTS_H_

#include <algorithm>
#include <cmath>
#include <string>

#include "interpolasso/design/matrix.h"
#include "interpolasso/support/errors.h"

namespace interpolasso {

struct Moments {
  double mean;
  // What rounding took from the mean. It matters where the mean dwarfs the spread.
  double remainder;
  // Exactly 0 for a constant column.
  double spread;

  double root_mean_square() const { return std::sqrt(mean * mean + spread * spread); }
};

// Products of four values must neither overflow nor underflow.
inline constexpr double kLargestScale = 1e60, kSmallestScale = 1e-60;

[[noreturn]] inline void refuse_column(const Matrix& x, Index column, const std::string& name) {
  const std::string where = name == "y" ? "" : "column " + std::to_string(column + 1);
  Index row = 0;
  while (row < x.rows() && std::isfinite(x.entry(row, column))) ++row;
  if (row < x.rows()) {
    const char* kind = std::isnan(x.entry(row, column)) ? "a missing" : "an infinite";
    throw InputError("`" + name + "` has " + kind + " value in row " + std::to_string(row + 1) +
                     (where.empty() ? "" : ", ") + where + ".");
  }
  throw LimitError("`" + name + "` must have a scale between 1e-60 and 1e60" +
                   (where.empty() ? "" : ", but " + where + " does not") + ". Rescale it.");
}

// `anchor` is a row that has weight. Sums about its value are exactly 0 for a constant column.
inline Moments column_moments(const Matrix& x, Index column, const RowWeights& weights,
                              Index anchor, const char* name) {
  Moments moments{x.entry(anchor, column), 0, 0};
  for (int pass = 0; pass < 2; ++pass) {
    const double shift = moments.mean;
    const kernels::Sums sums = x.sums(column, shift, weights);
    const double step = sums.linear / weights.total;
    const double variance = sums.square / weights.total - step * step;
    moments.mean = shift + step;
    moments.remainder = step - (moments.mean - shift);
    moments.spread = std::sqrt(std::max(variance, 0.0));
    if (!std::isfinite(variance)) refuse_column(x, column, name);
    // A second pass restores the digits that cancel when the anchor is far from the mean.
    if (step * step <= 4 * variance) break;
  }
  const double scale = std::abs(moments.mean) + moments.spread;
  if (scale > kLargestScale || (scale > 0 && scale < kSmallestScale)) {
    refuse_column(x, column, name);
  }
  return moments;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_MOMENTS_H_
