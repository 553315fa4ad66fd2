// All that least squares needs of any number of rows of Z = [X y]: their total weight, their mean,
// and an upper triangular R for which R'R is their covariance. Two groups of rows with shares a and
// b of the weight have the covariance
//
//   a R'R + b S'S + ab (difference of means)(difference of means)',
//
// so R is updated by QR steps, and no Gram matrix ever squares the condition number.
#ifndef INTERPOLASSO_STREAM_ROW_SUMMARY_H_
#define INTERPOLASSO_STREAM_ROW_SUMMARY_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/design/blocks.h"
#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/moments.h"
#include "interpolasso/linalg/triangle.h"

namespace interpolasso {

struct Centre {
  double weight;
  // The mean is the sum of the two, which keeps its digits where it dwarfs the spread.
  Vector mean, remainder;
};

struct RowSummary {
  Centre centre;
  Block factor;
};

namespace summarising {

// Returns the second mean less the first.
inline Vector pool(Centre& centre, const Centre& other) {
  Vector gap = (other.mean - centre.mean) + (other.remainder - centre.remainder);
  const double weight = centre.weight + other.weight;
  const bool first_leads = centre.weight >= other.weight;
  const Centre& heavy = first_leads ? centre : other;
  const Vector step =
      heavy.remainder + (first_leads ? other.weight : -centre.weight) / weight * gap;
  const Vector mean = heavy.mean + step;
  centre = {weight, mean, step - (mean - heavy.mean)};
  return gap;
}

// Adds a group whose covariance is S'S. fill(first, scale, out) gives rows of scale S.
template <typename Fill>
void add_group(RowSummary& summary, const Centre& group, Index rows, const Fill& fill,
               Runtime& runtime) {
  const double total = summary.centre.weight + group.weight;
  if (!std::isfinite(total)) throw LimitError("The sum of `weights` overflows. Rescale them.");
  if (group.weight == 0) return;
  const double root_old = std::sqrt(summary.centre.weight / total);
  const double root_new = std::sqrt(group.weight / total);
  const Vector gap = pool(summary.centre, group);
  summary.factor *= root_old;
  const AlignedBlock storage(std::min(rows + 1, kPanelRows), summary.factor.cols(),
                             "A block of `x`");
  for (Index first = 0; first <= rows; first += kPanelRows) {
    runtime.report(static_cast<double>(first) / static_cast<double>(rows));
    BlockSpan panel = storage.view(std::min(rows + 1 - first, kPanelRows), storage.cols());
    const Index count = std::min(panel.rows(), rows - first);
    fill(first, root_new, panel.topRows(count));
    if (count < panel.rows()) panel.row(count) = root_old * root_new * gap;
    absorb_rows(summary.factor, panel, runtime);
  }
}

// Under decay, a column that has stopped varying would fade past the limits of scale.
inline void forget_faded(RowSummary& summary) {
  for (Index j = 0; j < summary.factor.cols(); ++j) {
    if (summary.factor.col(j).head(j + 1).norm() < kSmallestScale) summary.factor.col(j).setZero();
    if (std::abs(summary.centre.mean[j]) < kSmallestScale) summary.centre.mean[j] = 0;
  }
}

// Each row's weight once the last has arrived, over the largest, which is returned.
inline double decay_weights(Vector& weights, double decay) {
  constexpr double kForgotten = 1e-40;
  const Index rows = weights.size();
  for (Index i = 0; i < rows && decay < 1; ++i) {
    weights[i] *= std::pow(decay, static_cast<double>(rows - 1 - i));
  }
  const double largest = weights.maxCoeff();
  if (largest > 0) weights /= largest;
  weights = (weights.array() < kForgotten).select(0, weights);
  return largest;
}

}  // namespace summarising

// Adds rows, each of which multiplies the weight of all earlier ones by `decay`. Empty weights mean
// ones. A value that is not finite is an InputError, thrown before anything is changed.
inline void add_rows(RowSummary& summary, const Matrix& x, const VectorView& y, Vector weights,
                     double decay, Runtime& runtime) {
  const Index rows = x.rows(), p = x.cols();
  if (rows == 0) return;
  const bool equal = weights.size() == 0 && decay == 1;
  if (weights.size() == 0) weights = Vector::Ones(rows);
  const double unit = summarising::decay_weights(weights, decay);
  // Rows without weight are still checked.
  if (unit == 0) weights.setOnes();
  Index anchor = 0;
  weights.maxCoeff(&anchor);
  const RowWeights row_weights{equal ? nullptr : weights.data(), weights.sum()};

  const DenseMatrix response(y.data(), rows, 1);
  Centre group{unit * row_weights.total, Vector(p + 1), Vector(p + 1)};
  for (Index j = 0; j <= p; ++j) {
    runtime.poll();
    const Matrix& source = j < p ? x : response;
    const Moments moments = unchecked_moments(source, j < p ? j : 0, row_weights, anchor);
    // A column may be tiny in one chunk alone, so only a fit can refuse it for that.
    if (!(moments.scale() <= kLargestScale)) refuse_scale(source, j < p ? j : 0, j < p ? "x" : "y");
    group.mean[j] = moments.mean;
    group.remainder[j] = moments.remainder;
  }
  const auto fill = [&](Index first, double scale, BlockSpan out) {
    const Eigen::ArrayXd root =
        scale * (weights.segment(first, out.rows()).array() / row_weights.total).sqrt();
    for (Index j = 0; j <= p; ++j) {
      const Matrix& source = j < p ? x : response;
      source.copy_segment(j < p ? j : 0, first, out.rows(), out.col(j).data());
      out.col(j) = (out.col(j).array() - group.mean[j] - group.remainder[j]) * root;
    }
  };
  summary.centre.weight *= std::pow(decay, static_cast<double>(rows));
  summarising::add_group(summary, group, rows, fill, runtime);
  if (decay < 1) summarising::forget_faded(summary);
}

// The other's factor need not be triangular, so its columns may have been reordered.
inline void merge(RowSummary& summary, const RowSummary& other, Runtime& runtime) {
  const auto fill = [&](Index first, double scale, BlockSpan out) {
    out = scale * other.factor.middleRows(first, out.rows());
  };
  summarising::add_group(summary, other.centre, other.factor.rows(), fill, runtime);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_STREAM_ROW_SUMMARY_H_
