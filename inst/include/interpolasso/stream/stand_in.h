// A few rows with mean 0 and a stream's covariance R'R. Every least-squares objective is the same
// on them as on the centred rows that went by, so the solvers need to know nothing of streams.
#ifndef INTERPOLASSO_STREAM_STAND_IN_H_
#define INTERPOLASSO_STREAM_STAND_IN_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/stream/row_summary.h"

namespace interpolasso {

// Whether a triangular factor of columns of norm at most 1 surely has full rank, its zeros aside.
inline bool is_clearly_independent(Block factor) {
  for (Index j = 0; j < factor.cols(); ++j) {
    if (factor.col(j).isZero(0)) factor(j, j) = 1;
  }
  return cholesky::least_eigenvalue(factor) >
         kRegular * kRegular * static_cast<double>(factor.cols());
}

// R without the directions that are only rounding error. That error grows with the rows `seen`.
inline Block significant_rows(const RowSummary& summary, double seen, Runtime& runtime) {
  const Index p = summary.factor.cols() - 1;
  const Vector& mean = summary.centre.mean;
  const double rounding = kEpsilon * (32 + 8 * std::sqrt(seen));
  Block r = summary.factor;
  Vector unit = Vector::Ones(p + 1);
  for (Index j = 0; j < p; ++j) {
    const double spread = r.col(j).norm();
    if (is_constant_to_rounding(spread, mean[j])) {
      r.col(j).setZero();
      continue;
    }
    unit[j] = rank_unit(spread, mean[j]);
  }
  const Block scaled = r.topLeftCorner(p, p) * unit.head(p).cwiseInverse().asDiagonal();
  if (!is_clearly_independent(scaled)) {
    const RankedSquare square(scaled, 1, runtime);
    const std::optional<Index> rank = square.regular_rank(rounding);
    const auto most = static_cast<Index>(std::min(seen - 1, static_cast<double>(p)));
    const double unexplained = r(p, p);
    r = square.equivalent_rows(r.col(p).head(p), std::min(rank.value_or(p), most)) *
        unit.asDiagonal();
    const Index last = r.rows() - 1;
    r(last, p) = std::hypot(r(last, p), unexplained);
    // If doubtful directions fill every row that was seen, the weakest takes what is left of y.
    if (!rank && last > 0 && static_cast<double>(last + 1) >= seen) {
      r(last - 1, p) = std::copysign(std::hypot(r(last - 1, p), r(last, p)), r(last - 1, p));
      r(last, p) = 0;
    }
  }
  Index count = 0;
  for (Index i = 0; i + 1 < r.rows(); ++i) {
    if (!r.row(i).isZero(0)) r.row(count++) = r.row(i).eval();
  }
  const double y_rounding = rounding * r.col(p).norm() + 2 * kEpsilon * std::abs(mean[p]);
  if (static_cast<double>(count + 1) < seen && std::abs(r(r.rows() - 1, p)) > y_rounding) {
    r.row(count++) = r.row(r.rows() - 1).eval();
  }
  return r.topRows(count);
}

// sqrt(n) H [0; R], where the reflection H takes the first axis to the constant vector.
inline Block stand_in_rows(const RowSummary& summary, double seen, Runtime& runtime) {
  const Block r = significant_rows(summary, seen, runtime);
  const double root = std::sqrt(static_cast<double>(r.rows() + 1));
  const Eigen::RowVectorXd sums = r.colwise().sum();
  Block rows(r.rows() + 1, r.cols());
  rows.row(0) = -sums;
  rows.bottomRows(r.rows()) = (root * r).rowwise() - sums / (root + 1);
  return rows;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_STREAM_STAND_IN_H_
