// The minimum of a quadratic model and any penalty, however ill-conditioned the matrix is. A round
// takes Newton steps in the slots that move, each as far as the first kink or limit, and then a
// cycle of proximal steps releases those that should not rest. Every move lowers the objective.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_STEP_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_STEP_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/solvers/newton/face.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

class ExactStep {
 public:
  // The step must start from a feasible point, and the matrix have a positive diagonal.
  ExactStep(const Block& matrix, const Step& step, Runtime& runtime)
      : matrix_(matrix),
        step_(step),
        penalty_(*step.penalty),
        runtime_(runtime),
        beta_(*step.from),
        correlation_(*step.correlation),
        excess_(beta_.size()) {}

  Vector solve() {
    const double goal = std::max(rounding::kEnteringSlack, rounding::kRoughSlack * error());
    for (int round = 0; round < tuning::kMostExactRounds; ++round) {
      if (round > 0) cycle();
      Index stops = 0;
      while (newton_step() && ++stops <= beta_.size()) runtime_.poll();
      if (error() <= goal) break;
    }
    return beta_;
  }

 private:
  Face face() const { return {penalty_, step_.lambda, beta_}; }

  // The largest excess over what is allowed.
  double error() {
    penalty_.excess(step_.lambda, beta_, correlation_, excess_);
    double worst = 0;
    penalty_.for_each_block([&](Index b, Index first, Index count) {
      worst = std::max(worst, excess_.segment(first, count).norm() / (*step_.allowed)[b]);
    });
    return worst;
  }

  void cycle() {
    Vector length(penalty_.blocks());
    penalty_.for_each_block([&](Index b, Index first, Index count) {
      length[b] = 1 / matrix_.block(first, first, count, count).norm();
      const Vector before = beta_.segment(first, count);
      beta_.segment(first, count) += length[b] * correlation_.segment(first, count);
      penalty_.prox(b, b + 1, step_.lambda, length, beta_);
      correlation_ -= product(matrix_.middleCols(first, count),
                              Vector(beta_.segment(first, count) - before), runtime_);
    });
  }

  // Newton's direction in the slots that are off their kinks and limits.
  Vector direction() {
    const Indices slots = face().slots();
    Block curvature = face().curvature(matrix_, slots);
    Vector move = Vector::Zero(beta_.size());
    if (slots.empty() || !factorise_damped(curvature, runtime_)) return move;
    penalty_.excess(step_.lambda, beta_, correlation_, excess_);
    Vector solved = pick(excess_, slots);
    cholesky::solve(curvature, solved);
    for (Index i = 0; i < solved.size(); ++i) move[slots[i]] = solved[i];
    return move;
  }

  // Returns whether some slot came to rest.
  bool newton_step() {
    const Vector move = direction();
    const auto [limited, turned] = face().stops_of(move);
    const double first_stop = std::min(limited.minCoeff(), turned.minCoeff());
    double share = std::min(first_stop, 1.0);
    for (int tries = 0; tries < tuning::kMostExactHalvings; ++tries, share /= 2) {
      Vector next = (beta_ + share * move).cwiseMax(penalty_.lower).cwiseMin(penalty_.upper);
      for (Index j = 0; j < next.size(); ++j) {
        if (limited[j] <= share) next[j] = face().limit_toward(j, move[j]);
        if (turned[j] <= share) next[j] = 0;
      }
      if (moves_to(std::move(next))) return share == first_stop;
    }
    return false;
  }

  // Only a group's norm can make a step too long.
  bool moves_to(Vector next) {
    const Vector change = next - beta_, image = product(matrix_, change, runtime_);
    if (step_.lambda > 0 && penalty_.as_elastic_net() == nullptr) {
      const double fall = change.dot(correlation_ - image / 2) / step_.lambda;
      if (!(penalty_.value(next) - fall <= penalty_.value(beta_) * (1 + rounding::kObjectiveNoise)))
        return false;
    }
    beta_ = std::move(next);
    correlation_ -= image;
    return true;
  }

  const Block& matrix_;
  const Step& step_;
  const Penalty& penalty_;
  Runtime& runtime_;
  Vector beta_, correlation_, excess_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_STEP_H_
