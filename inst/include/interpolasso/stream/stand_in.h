// A few rows with mean 0 and a stream's covariance R'R. Every least-squares objective is the same
// on them as on the centred rows that went by, so the solvers need to know nothing of streams.
#ifndef INTERPOLASSO_STREAM_STAND_IN_H_
#define INTERPOLASSO_STREAM_STAND_IN_H_

#include <cmath>

#include "interpolasso/spectral/triangle.h"

namespace interpolasso {

// Removes the row of each column that depends on earlier ones. Rounding errors grow with the rows
// `seen`, and a solver that sees only a few rows would take them for data.
inline Block independent_rows(Block r, double seen, Runtime& runtime) {
  const Eigen::RowVectorXd rounding = kEpsilon * (32 + 8 * std::sqrt(seen)) * r.colwise().norm();
  Index kept = 0;
  for (Index j = 0; j < r.cols(); ++j) {
    if (std::abs(r(j, j)) > rounding[j]) {
      r.row(kept++) = r.row(j).eval();
      continue;
    }
    const Index rest = r.cols() - j - 1;
    Block row = r.row(j).tail(rest);
    if ((row.array().abs() <= rounding.tail(rest).array()).all()) continue;
    absorb_rows(r.bottomRightCorner(rest, rest), row, runtime);
  }
  return r.topRows(kept);
}

// sqrt(n) H [0; R], where the reflection H takes the first axis to the constant vector.
inline Block stand_in_rows(const Block& factor, double seen, Runtime& runtime) {
  const Block r = independent_rows(factor, seen, runtime);
  const double root = std::sqrt(static_cast<double>(r.rows() + 1));
  const Eigen::RowVectorXd sums = r.colwise().sum();
  Block rows(r.rows() + 1, r.cols());
  rows.row(0) = -sums;
  rows.bottomRows(r.rows()) = (root * r).rowwise() - sums / (root + 1);
  return rows;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_STREAM_STAND_IN_H_
