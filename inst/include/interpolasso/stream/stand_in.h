// A few rows with mean 0 and a stream's covariance R'R. Every least-squares objective is the same
// on them as on the centred rows that went by, so the solvers need to know nothing of streams.
#ifndef INTERPOLASSO_STREAM_STAND_IN_H_
#define INTERPOLASSO_STREAM_STAND_IN_H_

#include <cmath>

#include "interpolasso/spectral/triangle.h"
#include "interpolasso/stream/row_summary.h"

namespace interpolasso {

// How much of the `errors` of the independent columns reaches column j, as their sum. Row k of r
// has its first nonzero in column independent[k].
inline double inherited_error(const Block& r, const Indices& independent, Index j,
                              const Vector& errors) {
  Vector rest = r.col(j).head(size_of(independent));
  double total = 0;
  for (Index k = rest.size() - 1; k >= 0; --k) {
    const double share = rest[k] / r(k, independent[k]);
    kernels::active().axpy(k, -share, r.col(independent[k]).data(), 0, rest.data());
    total += std::abs(share) * errors[independent[k]];
  }
  return total;
}

// Removes the row of each column that depends on earlier ones. Rounding errors grow with the rows
// `seen` and with the means, and a solver that knows of neither would take them for data.
inline Block independent_rows(Block r, const Vector& mean, double seen, Runtime& runtime) {
  constexpr double kClearlyIndependent = 1e-4, kModestMean = 16;
  const Eigen::RowVectorXd norm = r.colwise().norm();
  const Eigen::RowVectorXd rounding = kEpsilon * (32 + 8 * std::sqrt(seen)) * norm;
  const Vector stored =
      2 * kEpsilon * (mean.cwiseAbs() - kModestMean * norm.transpose()).cwiseMax(0);
  // `rounding` has a wide margin, which must not be multiplied by the shares.
  const Vector errors = stored + rounding.transpose() / 8;
  Indices independent;
  for (Index j = 0; j < r.cols(); ++j) {
    runtime.poll();
    const double distance = std::abs(r(j, j));
    if (distance > kClearlyIndependent * norm[j] ||
        (distance > rounding[j] + stored[j] &&
         distance > inherited_error(r, independent, j, errors))) {
      r.row(size_of(independent)) = r.row(j).eval();
      independent.push_back(j);
      continue;
    }
    const Index rest = r.cols() - j - 1;
    Block row = r.row(j).tail(rest);
    if ((row.array().abs() <= rounding.tail(rest).array()).all()) continue;
    absorb_rows(r.bottomRightCorner(rest, rest), row, runtime);
  }
  return r.topRows(size_of(independent));
}

// sqrt(n) H [0; R], where the reflection H takes the first axis to the constant vector.
inline Block stand_in_rows(const RowSummary& summary, double seen, Runtime& runtime) {
  const Block r = independent_rows(summary.factor, summary.centre.mean, seen, runtime);
  const double root = std::sqrt(static_cast<double>(r.rows() + 1));
  const Eigen::RowVectorXd sums = r.colwise().sum();
  Block rows(r.rows() + 1, r.cols());
  rows.row(0) = -sums;
  rows.bottomRows(r.rows()) = (root * r).rowwise() - sums / (root + 1);
  return rows;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_STREAM_STAND_IN_H_
