// Ridge's exact leave-one-out error, with the columns' scales and the total penalty held fixed.
//
// With c = U'b and w = 1 / (d^2 + lambda), the error on row i is its residual over 1 - leverage,
//
//   (rho_i + lambda sum_j U_ij c_j w_j) / (nu_i + lambda sum_j U_ij^2 w_j),
//
// where rho and nu are those two quantities for least squares. Both are 0 on a row that least
// squares must fit exactly. There lambda cancels, which gives the value at lambda = 0.
#ifndef INTERPOLASSO_RIDGE_LEAVE_ONE_OUT_H_
#define INTERPOLASSO_RIDGE_LEAVE_ONE_OUT_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/ridge/decomposition.h"

namespace interpolasso {
namespace leave_one_out {

// rho and nu for some rows.
struct Slack {
  Vector residual, freedom;
};

// Finds again the rows of U that have no freedom, from the coefficients that fit each one's
// indicator exactly. Their noise is removed first, since a column in small units would magnify it
// past the answer. Only on independent columns is every coefficient that small sure to be noise.
inline void clean_rows(const Design& design, const Decomposition& svd, const Vector& freedom,
                       Block& u) {
  // On a design worse than this, the noise cannot be told from the answer.
  constexpr double kLargestError = 1e-9;
  Indices rows;
  for (Index i = 0; i < u.rows(); ++i) {
    if (freedom[i] == 0) rows.push_back(i);
  }
  if (rows.empty() || svd.holds_u(design) || svd.error > kLargestError) return;
  const bool graded = !svd.independent.empty();
  const Indices& columns = graded ? svd.independent : design.all_columns();
  Block scaled(svd.rank(), size_of(rows)), v(size_of(columns), svd.rank());
  for (Index k = 0; k < scaled.cols(); ++k) scaled.col(k) = u.row(rows[k]);
  for (Index k = 0; k < v.rows(); ++k) v.row(k) = svd.vectors.row(columns[k]);
  scaled = svd.singular.cwiseInverse().asDiagonal() * scaled;
  Block beta = product(graded ? svd.basic : v, scaled, design.runtime());
  const Vector norm = pick(design.norm(), columns);
  for (Index k = 0; k < beta.cols(); ++k) {
    const Vector size = beta.col(k).cwiseAbs().cwiseProduct(norm);
    const double noise = 32 * svd.error * std::min(1 + size.norm(), 1e3);
    beta.col(k) = (size.array() > noise).select(beta.col(k), 0);
  }
  scaled = svd.singular.asDiagonal() * cross(v, beta, design.runtime());
  for (Index k = 0; k < scaled.cols(); ++k) u.row(rows[k]) = scaled.col(k);
}

// How far rounding can leave a unit vector of the design's span from that of U. The rank's units
// shrink a column with a large mean, which magnifies its error.
inline double span_rounding(const Design& design, const Decomposition& svd) {
  constexpr double kMostMagnified = 1e3, kLargest = 1e-3;
  double magnified = 1;
  for (Index j = 0; j < design.cols(); ++j) {
    const double norm = design.norm()[j];
    if (norm > 0) magnified = std::max(magnified, rank_unit(design, j) / norm);
  }
  const double error = std::max(svd.error, kEpsilon) * std::min(magnified, kMostMagnified);
  return std::min(static_cast<double>(100 + svd.rank()) * error, kLargest);
}

// `u` holds the rows of U from `first` on.
inline Slack slack_of(const Design& design, const Decomposition& svd, const Vector& residual,
                      Index first, const Block& u) {
  Slack slack{residual.segment(first, u.rows()), Vector::Zero(u.rows())};
  if (svd.always_interpolates(design)) return slack;
  const Vector& mean = design.root_weight();
  const double intercept = design.rank_bound() < design.rows() ? 1 : 0;
  slack.freedom = 1 - intercept * mean.segment(first, u.rows()).array().square();
  for (Index j = 0; j < u.cols(); ++j) slack.freedom -= u.col(j).cwiseAbs2();
  if (svd.is_damped()) {
    slack.freedom = slack.freedom.cwiseMax(kEpsilon);
    return slack;
  }

  // A small nu has lost its digits in that subtraction. It is also the squared distance from the
  // row's indicator to the span of the design, which keeps them.
  constexpr double kSmall = 0.01;
  constexpr Index kGroup = 8;
  const double rounding = span_rounding(design, svd);
  Indices small;
  for (Index i = 0; i < u.rows(); ++i) {
    if (slack.freedom[i] < kSmall) small.push_back(i);
  }
  for (Index begin = 0; begin < size_of(small); begin += kGroup) {
    design.runtime().poll();
    Block rows(svd.rank(), std::min(kGroup, size_of(small) - begin));
    for (Index k = 0; k < rows.cols(); ++k) rows.col(k) = u.row(small[begin + k]);
    const Block projected = left_product(design, svd, rows);
    for (Index k = 0; k < rows.cols(); ++k) {
      const Index i = small[begin + k];
      Vector outside = -projected.col(k) - intercept * mean[first + i] * mean;
      outside[first + i] += 1;
      slack.freedom[i] = outside.norm() > rounding ? outside.squaredNorm() : 0;
      slack.residual[i] = outside.dot(residual);
    }
  }
  return slack;
}

}  // namespace leave_one_out

// The weighted mean squared error for each lambda. `residual` is from unexplained().
inline Vector leave_one_out_error(const Design& design, const Decomposition& svd,
                                  const Vector& residual, const VectorView& lambda) {
  Runtime& runtime = design.runtime();
  const Index height = is_wide(design) ? design.rows() : std::min(design.rows(), kPanelRows);
  require_memory(2 * static_cast<double>((height + svd.rank()) * lambda.size()),
                 "The leave-one-out error");
  Block w(svd.rank(), lambda.size());
  for (Index k = 0; k < w.cols(); ++k) w.col(k) = 1 / (svd.singular.array().square() + lambda[k]);
  const Block cw = svd.rotated.asDiagonal() * w;
  Vector total = Vector::Zero(lambda.size());
  const auto add_rows = [&](Index first, Block u) {
    const auto slack = leave_one_out::slack_of(design, svd, residual, first, u);
    leave_one_out::clean_rows(design, svd, slack.freedom, u);
    const Block above = product(u, cw, runtime);
    u = u.cwiseAbs2();
    const Block below = product(u, w, runtime);
    for (Index k = 0; k < lambda.size(); ++k) {
      runtime.poll();
      for (Index i = 0; i < u.rows(); ++i) {
        const double error = slack.freedom[i] == 0
                                 ? above(i, k) / below(i, k)
                                 : (slack.residual[i] + lambda[k] * above(i, k)) /
                                       (slack.freedom[i] + lambda[k] * below(i, k));
        total[k] += error * error;
      }
    }
  };
  if (svd.holds_u(design) || svd.left.size() > 0) {
    add_rows(0, svd.holds_u(design) ? svd.vectors : svd.left);
    return total;
  }
  const Block to_u = svd.preimage.size() > 0
                         ? svd.preimage
                         : svd.vectors * svd.singular.cwiseInverse().asDiagonal();
  if (is_wide(design)) {
    add_rows(0, product(design, to_u));
    return total;
  }
  for_each_panel(design, 0, [&](Index first, const BlockView& panel) {
    add_rows(first, product(panel, to_u, runtime));
  });
  return total;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_LEAVE_ONE_OUT_H_
