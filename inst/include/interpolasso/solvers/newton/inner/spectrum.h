// The two stiffnesses of a splitting: rho stands for the penalty's curvature, and h for the loss's.
// With `fitted` the mean eigenvalue of G inverse(G + rho I), and `free` that of the proximal map,
//
//   fitted = h / (h + rho) = free,
//
// as in vector approximate message passing, so that neither half passes a bias to the other. The
// eigenvalues of G that are not 0 are taken to be all alike.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_SPECTRUM_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_SPECTRUM_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/solvers/newton/inner/frame.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

// The penalty's curvature in each direction that is free to move, over the loss's `curvature`.
inline Vector penalty_stiffness(const WorkingSet& set, const Step& typical, double curvature) {
  const Penalty& penalty = set.penalty();
  std::vector<double> found;
  for (Index b = count_intercepts(set); b < penalty.blocks(); ++b) {
    const double norm = typical.to->segment(penalty.start(b), penalty.size(b)).norm();
    const double slope = typical.lambda * penalty.weight[b];
    if (norm == 0 && slope > 0) continue;
    const double unit = typical.scale * curvature * std::pow(typical_norm(set, b), 2);
    const double along = typical.lambda * penalty.ridge[b] / unit;
    found.push_back(along);
    found.insert(found.end(), penalty.size(b) - 1, along + (slope > 0 ? slope / norm / unit : 0));
  }
  return Vector::Map(found.data(), size_of(found));
}

class Spectrum {
 public:
  // `bulk` is the mean of all the eigenvalues, if they were so alike.
  Spectrum(Index rows, Index cols, double bulk)
      : cols_(static_cast<double>(cols)),
        rank_share_(std::min(1.0, static_cast<double>(rows) / cols_)),
        bulk_(bulk) {}

  double eigenvalue() const { return bulk_ / rank_share_; }

  // h.
  double loss_stiffness(double rho) const { return rho * fitted(rho) / (1 - fitted(rho)); }

  // The bulk that would give what a factorisation has found.
  double bulk_for(double rho, double found) const {
    const double share =
        std::clamp(found / rank_share_, rounding::kLeastShift, 1 - rounding::kLeastShift);
    return rank_share_ * rho * share / (1 - share);
  }

  // rho, given penalty_stiffness().
  double balanced_shift(const Vector& stiffness, Index predictors) const {
    double low = rounding::kLeastShift, high = tuning::kLargestShift * bulk_;
    while (high > tuning::kShiftPrecision * low) {
      const double rho = std::sqrt(low * high), h = loss_stiffness(rho);
      const double free =
          (h / (h + stiffness.array())).sum() / (cols_ * static_cast<double>(predictors));
      (fitted(rho) > free + tuning::kWakingShare * (1 - free) ? low : high) = rho;
    }
    return tuning::kShiftBias * low;
  }

 private:
  double fitted(double rho) const { return rank_share_ * eigenvalue() / (eigenvalue() + rho); }

  double cols_, rank_share_, bulk_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_SPECTRUM_H_
