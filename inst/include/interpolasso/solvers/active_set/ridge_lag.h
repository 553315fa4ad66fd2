// Solves at the basis's lambda although the tableau's ridge term lags behind it. The minimiser is
// that of the true problem once
//
//   tilt_j = (lambda - ridge_lambda) ridge_j beta_j,
//
// and what is left of this equation is the violation of the optimality conditions. Conjugate
// gradients solve it, with the tableau as their preconditioner. Each step only changes the tilt, so
// pivoting can go on between steps as if the problem were a Lasso.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_LAG_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_LAG_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/solvers/active_set/pivoting.h"
#include "interpolasso/solvers/active_set/ridge_schedule.h"

namespace interpolasso::lasso::active_set {

class RidgeLag {
 public:
  // The path will end at `last_lambda`.
  explicit RidgeLag(double last_lambda) : schedule_(last_lambda) {}

  double ridge_lambda_for(double lambda) const { return schedule_.ridge_lambda_for(lambda); }

  // Moves the basis to `lambda`, and solves there to `tol`.
  Outcome solve(Basis& b, double lambda, const Slack& slack, double tol) {
    if (const std::optional<double> next = schedule_.renewal(b, lambda)) b.set_ridge_lambda(*next);
    const double stride = lambda - b.lambda;
    b.set_lambda(lambda);
    // What the prediction missed corrects its slope, so that the next one follows a secant.
    per_lambda_ = std::abs(stride) > tuning::kLeastSecant * lambda ? 1 / stride : 0;
    const Index pivots = b.pivots(), active = b.active_count();
    const std::optional<Outcome> outcome = iterate(b, slack, tol);
    schedule_.record(b, steps_, b.pivots() - pivots, std::abs(b.active_count() - active));
    if (outcome) return *outcome;
    schedule_.keep_close();
    return solve_exactly(b, lambda, slack);
  }

  // Builds the tableau for `lambda` itself, which leaves no lag.
  Outcome solve_exactly(Basis& b, double lambda, const Slack& slack) {
    if (b.ridge_lambda != lambda) b.set_ridge_lambda(lambda);
    b.set_lambda(lambda);
    per_lambda_ = 0;
    return iterate(b, slack, 0).value_or(Outcome::kStalled);
  }

 private:
  using Array = Eigen::ArrayXd;

  static Array::MapType view(Basis::Values& values) {
    return Array::Map(values.data(), size_of(values));
  }

  // Gives nothing if the steps do not converge.
  std::optional<Outcome> iterate(Basis& b, const Slack& slack, double tol) {
    for (Array* array : {&gap_, &step_, &direction_, &pull_}) array->resize(b.size());
    const auto yardstick = view(b.yardstick), norm = view(b.norm);
    allowed_ = std::max(rounding::kLagShare * tol, slack.relative) * b.lambda * yardstick +
               slack.noise * norm;
    Outcome outcome = Outcome::kOptimal;
    bool pivoted = true;
    Index restarts_left =
        RidgeSchedule::is_too_small(b) ? tuning::kMostOvershoots : tuning::kMostLagSteps;
    for (steps_ = 0; steps_ < tuning::kMostLagSteps; ++steps_) {
      if (steps_ == 0 || !is_optimal(b)) {
        const Index pivots = b.pivots();
        outcome = Pivoting(b, slack).run();
        if (outcome == Outcome::kStalled) return outcome;
        pivoted = pivoted || b.pivots() != pivots;
        if (b.pivots() != pivots && --restarts_left < 0) break;
        if (tilt_held_slots(b)) continue;
      }
      if (pivoted) set_lag(b);
      gap_ = is_active_ * view(b.tilt) - lag_ * view(b.value);
      if ((gap_.abs() <= allowed_ + rounding::kLagNoise * view(b.tilt).abs()).all()) {
        for (Index s = 0; s < b.size(); ++s) {
          if (b.is_active(s)) b.beta[s] = std::clamp(b.value[s], b.low[s], b.high[s]);
        }
        return outcome;
      }
      if (!take_step(b, std::exchange(pivoted, false))) break;
    }
    return std::nullopt;
  }

  // A quick test that pivoting has nothing to do.
  static bool is_optimal(const Basis& b) {
    bool optimal = true;
    const auto refute = [&](Index) { optimal = false; };
    for_each_outside(b.size(), b.value.data(), 1, b.low.data(), b.high.data(), refute);
    for_each_outside(b.size(), b.value.data(), b.lambda, b.down.data(), b.up.data(), refute);
    return optimal;
  }

  void set_lag(Basis& b) {
    is_active_ =
        Eigen::Array<char, Eigen::Dynamic, 1>::Map(b.slots.active.data(), b.size()).cast<double>();
    lag_ = (b.lambda - b.ridge_lambda) * is_active_ * view(b.ridge);
  }

  // An inactive slot's tilt is known at once. Returns whether one that changed must now move.
  static bool tilt_held_slots(Basis& b) {
    bool violated = false;
    for (Index s = 0; s < b.size(); ++s) {
      if (b.is_active(s)) continue;
      const double slope = b.ridge[s] * b.beta[s], tilt = (b.lambda - b.ridge_lambda) * slope;
      const double change = tilt - std::exchange(b.tilt[s], tilt);
      b.value[s] -= change;
      b.slope[s] -= slope - std::exchange(b.tilt_slope[s], slope);
      violated =
          violated ||
          (change != 0 && (b.value[s] > b.lambda * b.up[s] || b.value[s] < b.lambda * b.down[s]));
    }
    return violated;
  }

  // `direction_` changes the values, and `pull_` is the fall in the tilt that moves them so.
  bool take_step(Basis& b, bool afresh) {
    b.problem.runtime().poll();
    b.swept->multiply(gap_.data(), step_.data());
    const double earlier = std::exchange(energy_, -(gap_ * step_).sum());
    if (afresh) {
      direction_ = -step_;
      pull_ = gap_;
    } else {
      direction_ = energy_ / earlier * direction_ - step_;
      pull_ = energy_ / earlier * pull_ + gap_;
    }
    const double length = energy_ / (direction_ * (pull_ + lag_ * direction_)).sum();
    if (!(length > 0 && length < kInfinity)) return false;
    const auto axpy = [&](double factor, const Array& from, Basis::Values& to) {
      kernels::active().axpy(b.size(), factor, from.data(), 0, to.data());
    };
    axpy(length, direction_, b.value);
    axpy(-length, pull_, b.tilt);
    axpy(length * per_lambda_, direction_, b.slope);
    axpy(-length * per_lambda_, pull_, b.tilt_slope);
    return true;
  }

  RidgeSchedule schedule_;
  Index steps_ = 0;
  double per_lambda_ = 0, energy_ = 0;
  // `lag_` is (lambda - ridge_lambda) ridge_j for an active slot, and otherwise 0.
  Array is_active_, lag_, allowed_, gap_, step_, direction_, pull_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_RIDGE_LAG_H_
