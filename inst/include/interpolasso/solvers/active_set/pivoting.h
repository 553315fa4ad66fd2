// Solves the problem on the working set at the basis's lambda, from any feasible coefficients.
// Every step lowers the objective, so ties cannot make it cycle. A column in the span of the
// active ones needs no special case: it moves until an active coefficient gives way.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_PIVOTING_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_PIVOTING_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/solvers/active_set/basis.h"

namespace interpolasso::lasso::active_set {

// Violations that pivoting leaves alone: a small share of the tolerance, and the noise in A_j'r.
struct Slack {
  double relative, noise;

  Slack(const Problem& problem, const VectorView& residual)
      : relative(rounding::kSlackShare * std::min(problem.tol, rounding::kLoosestPivotingTol)),
        noise(rounding::kSlackNoise * problem.quadratic->size_of_residual(residual)) {}

  double of(double lambda, const Basis& basis, Index slot) const {
    return relative * lambda * basis.yardstick[slot] + noise * basis.norm[slot];
  }
};

enum class Outcome {
  kOptimal,
  // Some violations were left because the tableau cannot resolve their pivots.
  kUnresolved,
  kStalled
};

class Pivoting {
 public:
  Pivoting(Basis& basis, Slack slack) : b_(basis), slack_(slack) {}

  Outcome run() {
    const Index budget =
        b_.pivots() + rounding::kPivotsPerSlot * b_.size() + rounding::kSparePivots;
    restore();
    for (Index steps = b_.pivots(); std::max(steps, b_.pivots()) < budget; ++steps) {
      const Index slot = steepest();
      if (slot >= 0) {
        move(slot);
      } else if (!prune()) {
        return finish(muted_.empty() ? Outcome::kOptimal : Outcome::kUnresolved);
      }
    }
    return finish(Outcome::kStalled);
  }

 private:
  struct Blocker {
    Index slot;
    double step, bound;
  };

  Outcome finish(Outcome outcome) {
    for (Index s = 0; s < b_.size(); ++s) {
      if (b_.is_active(s)) b_.beta[s] = std::clamp(b_.value[s], b_.low[s], b_.high[s]);
    }
    return outcome;
  }

  // Moves beta toward the minimiser, dropping each coefficient that meets the end of its piece.
  void restore() {
    const Index size = b_.size();
    double* beta = b_.beta.data();
    const double *value = b_.value.data(), *low = b_.low.data(), *high = b_.high.data();
    for (;;) {
      Blocker first{-1, kInfinity, 0};
      for_each_outside(size, value, 1, low, high, [&](Index s) {
        const double bound = value[s] < low[s] ? low[s] : high[s];
        const double step = (bound - beta[s]) / (value[s] - beta[s]);
        if (step < first.step) first = {s, step, bound};
      });
      if (first.slot < 0) return;
      const double step = std::clamp(first.step, 0.0, 1.0);
      const char* active = b_.slots.active.data();
      for (Index s = 0; s < size; ++s) beta[s] += active[s] * step * (value[s] - beta[s]);
      b_.leave(first.slot, first.bound);
    }
  }

  // The inactive slot with the largest violation for its norm, or -1.
  Index steepest() const {
    const Index size = b_.size();
    const double lambda = b_.lambda;
    const double *value = b_.value.data(), *down = b_.down.data(), *up = b_.up.data();
    Index best = -1;
    double best_score = 0;
    for_each_outside(size, value, lambda, down, up, [&](Index s) {
      const double violation = std::max(value[s] - lambda * up[s], lambda * down[s] - value[s]);
      if (violation <= std::max(best_score * b_.norm[s], slack_.of(lambda, b_, s))) return;
      if (std::find(muted_.begin(), muted_.end(), s) != muted_.end()) return;
      best = s;
      best_score = violation / b_.norm[s];
    });
    return best;
  }

  // The first active coefficient to leave its piece within `longest` along -sign * column.
  Blocker first_blocker(const double* column, double sign, double longest, double ignored) const {
    const Index size = b_.size();
    const double *value = b_.value.data(), *low = b_.low.data(), *high = b_.high.data();
    Blocker first{-1, longest, 0};
    for (Index s = 0; s < size; ++s) {
      const double reached = value[s] - sign * first.step * column[s];
      if (!(reached < low[s] || reached > high[s])) continue;
      if (std::abs(column[s]) * b_.norm[s] <= ignored) continue;
      const double bound = reached < low[s] ? low[s] : high[s];
      first = {s, std::clamp((value[s] - bound) / (sign * column[s]), 0.0, first.step), bound};
    }
    return first;
  }

  // Moves an inactive coefficient downhill until it is optimal or its piece ends.
  void move(Index slot) {
    const bool rising = b_.value[slot] > b_.lambda * b_.up[slot];
    const double sign = rising ? 1 : -1;
    const double target = b_.lambda * (rising ? b_.up[slot] : b_.down[slot]);
    const Interval piece = b_.problem.net().piece(b_.slots.column[slot], b_.beta[slot], rising);
    const double end = rising ? piece.high : piece.low;
    for (;;) {
      const double* column = b_.column(slot);
      const double pivot = b_.has_full_rank() ? 0 : column[slot];
      const bool independent = pivot > 0 && pivot > b_.tableau->pivot_floor(slot, column);
      const double violation = sign * (b_.value[slot] - target);
      const double room = sign * (end - b_.beta[slot]);
      const double optimum = pivot > 0 ? std::max(violation, 0.0) / pivot : kInfinity;
      const double ignored = independent ? 0 : b_.tableau->resolution() * b_.norm[slot];
      const Blocker first = first_blocker(column, sign, std::min(optimum, room), ignored);
      if (first.slot < 0 && optimum <= room) {
        if (independent) return b_.enter(slot, rising);
        return muted_.push_back(slot);
      }
      advance(column, -sign * first.step, independent);
      if (first.slot < 0) return b_.hold(slot, end);
      b_.hold(slot, std::clamp(b_.beta[slot] + sign * first.step, piece.low, piece.high));
      b_.value[first.slot] = first.bound;
      b_.leave(first.slot, first.bound);
    }
  }

  // A dependent column leaves the residual as it is. Its rounding errors must not reach the
  // correlations, which at a small lambda are far smaller than the step.
  void advance(const double* column, double step, bool independent) {
    double* value = b_.value.data();
    if (independent) return kernels::active().axpy(b_.size(), step, column, 0, value);
    const char* active = b_.slots.active.data();
    for (Index s = 0; s < b_.size(); ++s) value[s] += active[s] * step * column[s];
  }

  // Ties leave coefficients that are 0 but for rounding. Dropping one causes a violation of at
  // most its size times its squared norm, too small to bring it back.
  bool prune() {
    bool pruned = false;
    for (Index s = 0; s < b_.size(); ++s) {
      const double above = b_.value[s] - b_.low[s], below = b_.high[s] - b_.value[s];
      const double norm = b_.norm[s];
      if (!(2 * std::min(above, below) * norm * norm <= slack_.of(b_.lambda, b_, s))) continue;
      b_.leave(s, above < below ? b_.low[s] : b_.high[s]);
      pruned = true;
    }
    return pruned;
  }

  Basis& b_;
  Slack slack_;
  Indices muted_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_PIVOTING_H_
