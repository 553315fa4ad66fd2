// Chooses the lambda at which the tableau holds the ridge term, and when to sweep a new one.
//
// The support is largest at the path's end, so that is where the term should fit best. But a term
// that is too small lets pivots overshoot along correlated columns, and then it must stay close.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_SCHEDULE_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_SCHEDULE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/model/coupling.h"
#include "interpolasso/solvers/active_set/basis.h"

namespace interpolasso::lasso::active_set {

class RidgeSchedule {
 public:
  explicit RidgeSchedule(double last_lambda) : last_lambda_(last_lambda) {}

  // Whether the term is so small that pivots can overshoot by more than their own length.
  static bool is_too_small(const Basis& b) {
    return b.lambda > tuning::kShortRidgeLead * b.ridge_lambda;
  }

  // For a tableau that is about to be swept anew, on columns that let pivots overshoot.
  void keep_close() {
    lead_ = tuning::kShortRidgeLead;
    waste_ = 0;
  }

  double ridge_lambda_for(double lambda) const {
    const double midway = std::sqrt(lambda) * std::sqrt(last_lambda_);
    return std::clamp(std::min(midway, tuning::kRidgeAboveEnd * last_lambda_), lambda / lead_,
                      lambda);
  }

  // Learns from a solve that took these steps and pivots, and changed the support's size by `gain`.
  void record(const Basis& b, Index steps, Index pivots, Index gain) {
    const auto size = static_cast<double>(b.size());
    const bool is_small = is_too_small(b);
    const Index fair_steps = is_small ? tuning::kPatientLagSteps : tuning::kFreshLagSteps;
    const Index fair_pivots =
        2 * gain + tuning::kFairPivots + b.active_count() / tuning::kActivePerFairPivot;
    const auto extra = [](Index used, Index fair) {
      return static_cast<double>(std::max<Index>(used - fair, 0));
    };
    const double step_cost = size * (tuning::kLagEntryCost * size / 2 + tuning::kLagSlotCost);
    const double waste =
        extra(steps, fair_steps) * step_cost + extra(pivots, fair_pivots) * pivot_cost(b);
    waste_ += (waste - waste_) / tuning::kSolvesRemembered;
    growth_ += (static_cast<double>(gain) / (size + 1) - growth_) / tuning::kSolvesRemembered;
  }

  // The ridge lambda of a new tableau, if the solves from `lambda` on would repay it.
  std::optional<double> renewal(const Basis& b, double lambda) {
    if (b.size() > 0 && std::exchange(is_first_, false) && is_too_small(b) &&
        are_coupled(b.problem, b.slots.column, 0)) {
      keep_close();
      return ridge_lambda_for(lambda);
    }
    if (!(lambda < b.lambda)) return std::nullopt;
    const double left = 1 + std::log(lambda / last_lambda_) / std::log(b.lambda / lambda);
    const double solves = std::min(left, tuning::kSolvesPerRidge);
    // The solves ahead have a larger tableau, whose cost goes with the square of its size.
    const double enlargement = 1 + growth_ * solves / 2;
    if (!(waste_ * solves * enlargement * enlargement > renewal_cost(b))) return std::nullopt;
    const bool is_small = is_too_small(b);
    if (!is_small && b.lambda > b.ridge_lambda / tuning::kShortRidgeLead) return std::nullopt;
    lead_ = is_small ? tuning::kShortRidgeLead : std::min(lead_, tuning::kRenewedRidgeLead);
    waste_ = 0;
    return ridge_lambda_for(lambda);
  }

 private:
  static double pivot_cost(const Basis& b) {
    const auto size = static_cast<double>(b.size());
    return size * (size / 2 + tuning::kPivotSlotCost);
  }

  static double renewal_cost(const Basis& b) {
    return gram_cost(*b.problem.quadratic, static_cast<double>(b.size())) +
           static_cast<double>(b.active_count()) * pivot_cost(b);
  }

  double last_lambda_;
  bool is_first_ = true;
  // The ridge lambda may be this many times below the current one.
  double lead_ = tuning::kFirstRidgeLead;
  // What a fresh tableau would have saved in each of the latest solves, in multiply-adds.
  double waste_ = 0;
  // The share by which each of them changed the support.
  double growth_ = 0;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_SCHEDULE_H_
