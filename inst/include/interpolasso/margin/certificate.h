// The proofs that a margin is the widest, or that there is none. Both judge each column against its
// own size, so that a column in large units cannot hide the others in its rounding.
#ifndef INTERPOLASSO_MARGIN_CERTIFICATE_H_
#define INTERPOLASSO_MARGIN_CERTIFICATE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/base/norm.h"
#include "interpolasso/design/blocks.h"
#include "interpolasso/design/data_scale.h"
#include "interpolasso/margin/separator.h"

namespace interpolasso {

struct MarginOptions {
  Norm norm = Norm::kL2;
  bool intercept = false;
};

struct MarginFit {
  Vector beta;
  double intercept = 0;
  double margin = 0;
  // The u of separator.h, and how far its bound lies above the margin, relatively and beyond
  // rounding. Each entry of sum u_i y_i x_i is allowed its own error.
  Vector dual;
  double gap = 0;
  // A bound on the relative error that rounding leaves in the margin.
  double rounding = 0;
};

namespace margin {

inline constexpr double kLargestGap = 1e-8, kLargestRounding = 1e-2;
// The errors of a certificate's sums, as a share of the size of their terms.
inline constexpr double kSumError = 10 * kEpsilon, kOverlapError = 64 * kEpsilon;

// The intercept that leaves these rows of either class equally far from the boundary.
inline double midpoint(const Vector& scores, const VectorView& y, const Indices& rows) {
  double positive = kInfinity, negative = kInfinity;
  for (const Index i : rows) {
    double& nearest = y[i] > 0 ? positive : negative;
    nearest = std::min(nearest, y[i] * scores[i]);
  }
  return (negative - positive) / 2;
}

// Checks w, of norm 1, and u against all the data, and puts them on X's scale.
inline std::optional<MarginFit> certify(const Design& design, const VectorView& y,
                                        const MarginOptions& options, const Vector& w, Vector u) {
  u = u.cwiseMax(0);
  if (options.intercept) {
    const double positive = (y.array() > 0).select(u, 0).sum(), negative = u.sum() - positive;
    u = (y.array() > 0).select(u / positive, u / negative);
  }
  u /= u.sum();
  if (!u.allFinite() || !w.allFinite()) return std::nullopt;
  const Vector scores = product(design, w);
  const double b = options.intercept ? midpoint(scores, y, index_range(y.size())) : 0;
  const double lower = (y.array() * (scores.array() + b)).minCoeff();
  if (lower <= 0) return std::nullopt;

  const Vector error = kSumError * design.norm();
  const Vector sum = (cross(design, u.cwiseProduct(y)).cwiseAbs() - u.norm() * error).cwiseMax(0);
  const double upper = options.norm == Norm::kL1 ? sum.maxCoeff() : sum.norm();
  // The user's scores come from columns that are not centred.
  const double root_n = std::sqrt(static_cast<double>(y.size()));
  const Vector score_error = error + kEpsilon / root_n * design.centre().cwiseAbs();
  const double rounding = score_error.dot(w.cwiseAbs()) / lower;
  const double gap = std::max(1 - lower * (1 + rounding) / upper, 0.0);
  if (gap > kLargestGap || rounding > kLargestRounding) return std::nullopt;
  return MarginFit{
      w,       intercept_through(design.centre(), root_n * b, w), root_n * lower, std::move(u), gap,
      rounding};
}

// Whether weights u >= 0 make sum u_i y_i x_i vanish, to rounding, in each column of X and in the
// intercept's. Then no hyperplane has all the rows with u_i > 0 on their own side. Only those rows
// set the size of the rounding, so an outlier among the others cannot raise it.
inline bool proves_overlap(const Matrix& x, const VectorView& y, bool intercept, const Vector& u,
                           Runtime& runtime) {
  if (!u.allFinite()) return false;
  const SparseVector support = nonzeros(u.cwiseMax(0));
  const Index count = size_of(support.index);
  if (count == 0) return false;
  Block rows = Block::Ones(count, x.cols() + static_cast<Index>(intercept));
  for (Index j = 0; j < x.cols(); ++j) {
    for (Index k = 0; k < count; ++k) rows(k, j) = x.entry(support.index[k], j);
    runtime.poll();
  }
  Vector weights = balance(rows, runtime).rows;
  for (Index k = 0; k < count; ++k) weights[k] *= support.value[k] * y[support.index[k]];
  const double error = kOverlapError * weights.lpNorm<1>();
  for (Index j = 0; j < rows.cols(); ++j) {
    if (std::abs(rows.col(j).dot(weights)) > error * rows.col(j).lpNorm<Eigen::Infinity>()) {
      return false;
    }
  }
  return true;
}

}  // namespace margin
}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_CERTIFICATE_H_
