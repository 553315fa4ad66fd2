// The Hessian as a matrix, for any penalty. A step takes cycles of block coordinate descent, which
// find the blocks that move. Where those are slow, Newton steps on the moving blocks follow, with a
// Cholesky factor that each lane keeps for as long as it serves.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_BLOCK_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_BLOCK_METRIC_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/face.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

class BlockMetric final : public Metric {
 public:
  BlockMetric(const WorkingSet& set, Hessian hessian) : set_(set), hessian_(std::move(hessian)) {}

  bool is_exact() const override { return set_.model.loss.is_quadratic(); }

  void grow() override {
    const Penalty& penalty = set_.penalty();
    const Index known = block_step_.size();
    hessian_.complete(matrix_);
    for (Index j = penalty.start(known); j < set_.size(); ++j) {
      matrix_(j, j) += rounding::kDamping * (matrix_(j, j) + hessian_.typical(j));
    }
    block_step_.conservativeResize(penalty.blocks());
    for (Index b = known; b < penalty.blocks(); ++b) {
      const auto own =
          matrix_.block(penalty.start(b), penalty.start(b), penalty.size(b), penalty.size(b));
      // Both are at least the largest eigenvalue.
      block_step_[b] = 1 / std::min(own.norm(), own.cwiseAbs().colwise().sum().maxCoeff());
    }
  }

  void centre_on(const Step& /*typical*/) override {
    factors_.clear();
    grow();
  }

  void take(const std::vector<Step>& steps) override {
    for (const Step& step : steps) {
      if (step.lane >= size_of(factors_)) factors_.resize(step.lane + 1);
      solve(step, factors_[step.lane]);
    }
  }

 private:
  struct Factor {
    Indices slots;
    Block upper;
  };

  // The step's problem, over its scale.
  struct State {
    const Penalty& penalty;
    double lambda;
    Vector &beta, correlation, excess;

    Face face() const { return {penalty, lambda, beta}; }

    double error() {
      penalty.excess(lambda, beta, correlation, excess);
      return excess.norm();
    }
  };

  void solve(const Step& step, Factor& factor) const {
    State state{*step.penalty, step.lambda / step.scale, *step.to, *step.correlation / step.scale,
                Vector(set_.size())};
    subtract_image(0, *step.to - *step.from, state.correlation);
    double error = state.error();
    const double least = step.slack * step.allowed->minCoeff() / step.scale;
    const double goal = is_exact() ? std::max(tuning::kExactBlockAccuracy * error,
                                              std::min(least, tuning::kBlockStepAccuracy * error))
                                   : tuning::kBlockStepAccuracy * error;
    const double cycles_of_factor = static_cast<double>(set_.size()) / tuning::kSlotsPerFactorCycle;
    for (int round = 0; round < tuning::kMostBlockRounds && error > goal; ++round) {
      set_.model.runtime().poll();
      const double before = error;
      cycle(state, factor.slots.empty() ? 0 : entering_level(state));
      error = state.error();
      const bool is_slow = round > 0 && error * std::pow(error / before, cycles_of_factor) > goal;
      if (error <= goal || (factor.slots.empty() && !is_slow)) continue;
      const Indices slots = state.face().slots();
      if (slots != factor.slots || round > 1) factorise(state, slots, factor);
      newton_step(state, factor);
      error = state.error();
    }
  }

  // correlation -= M[, first + (0, 1, ...)] change.
  void subtract_image(Index first, const VectorView& change, Vector& correlation) const {
    if (change.isZero(0)) return;
    const SparseVector moved = nonzeros(change);
    const kernels::Columns columns{&matrix_(0, first), matrix_.rows(), size_of(moved.index),
                                   moved.index.data()};
    kernels::active().combine(set_.size(), columns, {moved.value.data(), 1, columns.count, 1}, -1,
                              correlation.data(), 0);
  }

  // Newton's steps take blocks out one at a time, so only the most urgent should come in, and only
  // once those that move are nearly settled.
  static double entering_level(const State& state) {
    std::vector<double> waiting;
    double unsettled = 0;
    state.penalty.for_each_block([&](Index b, Index first, Index count) {
      const double size = state.excess.segment(first, count).norm();
      state.face().rests_at_kink(b) ? waiting.push_back(size)
                                    : void(unsettled = std::max(unsettled, size));
    });
    const Index moving = state.penalty.blocks() - size_of(waiting);
    const Index most = moving / tuning::kMovingPerEntering;
    if (most >= size_of(waiting)) return 0;
    std::nth_element(waiting.begin(), waiting.begin() + most, waiting.end(), std::greater<>());
    return std::max(waiting[most], tuning::kUnsettledShare * unsettled);
  }

  // Passes over the blocks at rest whose excess was under a `level`.
  void cycle(State& state, double level) const {
    Vector change(set_.size());
    state.penalty.for_each_block([&](Index b, Index first, Index count) {
      if (state.face().rests_at_kink(b) && state.excess.segment(first, count).norm() < level)
        return;
      auto own = state.beta.segment(first, count), moved = change.head(count);
      moved = own;
      own += block_step_[b] * state.correlation.segment(first, count);
      state.penalty.prox(b, b + 1, state.lambda, block_step_, state.beta);
      moved = own - moved;
      subtract_image(first, moved, state.correlation);
    });
  }

  void factorise(const State& state, const Indices& slots, Factor& factor) const {
    factor = {slots, state.face().curvature(matrix_, slots)};
    if (!factorise_damped(factor.upper, set_.model.runtime())) factor.slots.clear();
  }

  void newton_step(State& state, const Factor& factor) const {
    if (factor.slots.empty()) return;
    Vector solved = pick(state.excess, factor.slots), move = Vector::Zero(set_.size());
    cholesky::solve(factor.upper, solved);
    for (Index i = 0; i < solved.size(); ++i) move[factor.slots[i]] = solved[i];
    const double before = state.lambda * state.penalty.value(state.beta);
    const auto [limited, turned] = state.face().stops_of(move);
    const double turning =
        std::min({limited.minCoeff(), turned.minCoeff(), 1.0}) * (1 + rounding::kObjectiveNoise);
    double share = 1;
    for (int tries = 0; tries < tuning::kMostBlockHalvings; ++tries) {
      Vector beta = state.beta + share * move, correlation = state.correlation;
      state.penalty.confine(state.lambda, state.beta, beta);
      subtract_image(0, beta - state.beta, correlation);
      const double fall = (beta - state.beta).dot(state.correlation + correlation) / 2;
      if (state.lambda * state.penalty.value(beta) - fall <=
          before * (1 + rounding::kObjectiveNoise)) {
        state.beta = beta;
        state.correlation = std::move(correlation);
        return;
      }
      share = std::min(share / 2, turning);
    }
  }

  const WorkingSet& set_;
  Hessian hessian_;
  Block matrix_;
  Vector block_step_;
  std::vector<Factor> factors_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_BLOCK_METRIC_H_
