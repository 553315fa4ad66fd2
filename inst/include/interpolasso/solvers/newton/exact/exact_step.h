// The minimum of a quadratic model and any penalty, however ill-conditioned the matrix is. A round
// takes Newton steps in the slots that move, each as far as the first kink or limit, and then a
// cycle of proximal steps releases those that should not rest. Every move lowers the objective.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_STEP_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_STEP_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

// Factorises a matrix in place, with the least share added to its diagonal that lets it. Rounding
// can make a singular matrix look indefinite.
inline bool factorise_damped(Block& matrix, Runtime& runtime) {
  const Block given = matrix;
  for (double share = rounding::kLeastPivot; share < 1; share *= rounding::kDampingGrowth) {
    matrix.diagonal() *= 1 + share;
    if (cholesky::factorise(matrix, 0, runtime)) return true;
    matrix = given;
  }
  return false;
}

inline Block submatrix(const Block& matrix, const Indices& slots) {
  return Block::NullaryExpr(size_of(slots), size_of(slots),
                            [&](Index i, Index k) { return matrix(slots[i], slots[k]); });
}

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
  bool has_kink(Index block) const { return step_.lambda * penalty_.weight[block] > 0; }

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
    Block curvature = matrix_;
    Indices slots;
    penalty_.for_each_block([&](Index b, Index first, Index count) {
      if (has_kink(b) && beta_.segment(first, count).isZero(0)) return;
      penalty_.add_curvature(b, step_.lambda, beta_, curvature.block(first, first, count, count));
      for (Index j = first; j < first + count; ++j) {
        if (beta_[j] > penalty_.lower[j] && beta_[j] < penalty_.upper[j]) slots.push_back(j);
      }
    });
    curvature = submatrix(curvature, slots);
    Vector move = Vector::Zero(beta_.size());
    if (slots.empty() || !factorise_damped(curvature, runtime_)) return move;
    penalty_.excess(step_.lambda, beta_, correlation_, excess_);
    Vector solved = pick(excess_, slots);
    cholesky::solve(curvature, solved);
    for (Index i = 0; i < solved.size(); ++i) move[slots[i]] = solved[i];
    return move;
  }

  // For each slot, the share of a move at which it meets a limit, and at which its block turns
  // round.
  std::pair<Vector, Vector> stops_of(const Vector& move) const {
    Vector limited = Vector::Constant(move.size(), kInfinity), turned = limited;
    penalty_.for_each_block([&](Index b, Index first, Index count) {
      const auto own = beta_.segment(first, count);
      const double inward = -own.dot(move.segment(first, count));
      for (Index j = first; j < first + count; ++j) {
        if (inward > 0 && has_kink(b)) turned[j] = own.squaredNorm() / inward;
        if (move[j] != 0) limited[j] = (limit_toward(j, move[j]) - beta_[j]) / move[j];
      }
    });
    return {limited, turned};
  }

  double limit_toward(Index j, double move) const {
    return move > 0 ? penalty_.upper[j] : penalty_.lower[j];
  }

  // Returns whether some slot came to rest.
  bool newton_step() {
    const Vector move = direction();
    const auto [limited, turned] = stops_of(move);
    const double first_stop = std::min(limited.minCoeff(), turned.minCoeff());
    double share = std::min(first_stop, 1.0);
    for (int tries = 0; tries < tuning::kMostExactHalvings; ++tries, share /= 2) {
      Vector next = (beta_ + share * move).cwiseMax(penalty_.lower).cwiseMin(penalty_.upper);
      for (Index j = 0; j < next.size(); ++j) {
        if (limited[j] <= share) next[j] = limit_toward(j, move[j]);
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
