// The weighted mean and variance of the loss on a fold's rows, for each solution of a path. They
// are gathered a block at a time, so that no prediction has to be kept.
#ifndef INTERPOLASSO_VALIDATION_HELD_OUT_LOSS_H_
#define INTERPOLASSO_VALIDATION_HELD_OUT_LOSS_H_

#include "interpolasso/base/types.h"
#include "interpolasso/kernels/kernels.h"

namespace interpolasso::validation {

enum class Measure : char { kSquaredError, kAbsoluteError };

class HeldOutLoss {
 public:
  HeldOutLoss(Measure measure, Index solutions)
      : measure_(measure), weight_(Vector::Zero(solutions)), mean_(weight_), variance_(weight_) {}

  // Adds rows, given their predictions by the solutions from `first` on. Empty weights mean ones.
  void add(const Vector& y, const Vector& weights, const BlockView& predictions, Index first) {
    const bool equal = weights.size() == 0;
    const double weight = equal ? static_cast<double>(y.size()) : weights.sum();
    if (weight == 0) return;
    if (first == 0) rows_ += equal ? y.size() : (weights.array() > 0).count();
    const double* row_weights = equal ? nullptr : weights.data();
    Vector loss(y.size());
    for (Index k = 0; k < predictions.cols(); ++k) {
      if (measure_ == Measure::kSquaredError) {
        loss = (y - predictions.col(k)).cwiseAbs2();
      } else {
        loss = (y - predictions.col(k)).cwiseAbs();
      }
      const double mean = (equal ? loss.sum() : loss.dot(weights)) / weight;
      const double squares =
          kernels::active().sums(loss.size(), loss.data(), mean, row_weights).square;
      pool(first + k, weight, mean, squares / weight);
    }
  }

  // The number of rows that have weight, and their total.
  Index rows() const { return rows_; }
  double weight() const { return weight_[0]; }
  // Both are 0 where no row has weight.
  const Vector& mean() const { return mean_; }
  const Vector& variance() const { return variance_; }

 private:
  void pool(Index solution, double weight, double mean, double variance) {
    const double total = weight_[solution] + weight;
    const double old_share = weight_[solution] / total, new_share = weight / total;
    const double step = mean - mean_[solution];
    weight_[solution] = total;
    mean_[solution] = old_share * mean_[solution] + new_share * mean;
    variance_[solution] =
        old_share * (variance_[solution] + new_share * step * step) + new_share * variance;
  }

  Measure measure_;
  Index rows_ = 0;
  Vector weight_, mean_, variance_;
};

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_HELD_OUT_LOSS_H_
