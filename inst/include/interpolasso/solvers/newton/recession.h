// Whether some direction d keeps all of a loss's orders, G d >= 0, and one of them strictly. That
// depends on neither the offset, the weights nor the sizes of counts, which can hide it from any
// test on the loss's values.
//
// Let Q be an orthonormal basis of G's columns. The point Q'(1 + u) nearest to 0, over u >= 0, is
// such a direction if there is one, and then has a length of at least 1. Otherwise it is 0. A limit
// on one side of a coefficient adds a row to G, with a 0 in place of that 1. The row is small, so
// that it shortens the point little.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_RECESSION_H_
#define INTERPOLASSO_SOLVERS_NEWTON_RECESSION_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/linalg/updated_qr.h"
#include "interpolasso/solvers/newton/selection.h"

namespace interpolasso::lasso::newton {

class Recession {
 public:
  // Only `slots` may move, and none of them has two limits.
  Recession(const WorkingSet& set, const Penalty& penalty, const Indices& slots,
            const std::vector<Order>& orders)
      : runtime_(set.model.runtime()) {
    runtime_.log().note("recession");
    orthonormalise(gains(set, penalty, slots, orders));
    total_ = rows_.leftCols(size_of(orders)).rowwise().sum();
    for (Index i = size_of(orders); i < rows_.cols(); ++i) rows_.col(i).normalize();
  }

  // By Lawson and Hanson's method, in which the rows whose u is positive are `held_`.
  bool has_direction() {
    if (total_.size() == 0) return false;
    UpdatedQr qr(total_.size(), total_.size(), "The test for separation", runtime_);
    Vector direction = total_;
    for (Index round = 0; round < rounding::kRecessionRounds * (total_.size() + 1); ++round) {
      const double length = direction.norm();
      if (length < least_length() || qr.size() == qr.most()) return false;
      Vector gain = cross(rows_, direction, runtime_);
      for (const Index row : held_) gain[row] = 0;
      Index worst = 0;
      if (gain.minCoeff(&worst) >= -noise_ * length) return true;
      hold(qr, worst);
      direction = total_;
      qr.project_out(direction);
      qr.project_out(direction);
      runtime_.poll();
    }
    throw ConvergenceError("It could not be decided whether the likelihood has a maximum.");
  }

 private:
  double least_length() const {
    return std::min(rounding::kVisibleRecession * noise_, rounding::kSureRecession);
  }

  // G, whose columns have about the same rounding error.
  static Block gains(const WorkingSet& set, const Penalty& penalty, const Indices& slots,
                     const std::vector<Order>& orders) {
    const Model& model = set.model;
    const auto is_free = [&](Index j) {
      return std::isinf(penalty.upper[j]) && std::isinf(penalty.lower[j]);
    };
    const Index count = size_of(orders), n = model.rows();
    const Index limits = size_of(slots) - std::count_if(slots.begin(), slots.end(), is_free);
    require_memory(3 * static_cast<double>((count + limits) * size_of(slots)),
                   "The test for separation");
    Block g = Block::Zero(count + limits, size_of(slots));
    Vector values(n);
    for (Index k = 0, next_limit = count; k < g.cols(); ++k) {
      const Coordinate& at = set.in_slot(slots[k]);
      values.setOnes();
      if (at.column != kOnes) {
        model.design.copy_unweighted(at.column, values.data());
        values /= rank_unit(model.design, at.column);
      }
      const auto value = [&](Index entry) {
        return entry != Order::kZero && entry / n == at.predictor ? values[entry % n] : 0;
      };
      for (Index i = 0; i < count; ++i) g(i, k) = value(orders[i].high) - value(orders[i].low);
      if (!is_free(slots[k]))
        g(next_limit++, k) =
            std::isinf(penalty.upper[slots[k]]) ? rounding::kLimitGain : -rounding::kLimitGain;
    }
    return g;
  }

  // Each row of Q comes from its own row of G, so that equal rows stay equal.
  void orthonormalise(const Block& g) {
    Householder qr(g, runtime_);
    const double largest = std::max(qr.distances().maxCoeff(), 1.0);
    double least = largest;
    while (qr.rank() < std::min(g.rows(), g.cols())) {
      Index farthest = 0;
      const double distance = qr.distances().maxCoeff(&farthest);
      if (distance <= rounding::kRecessionCut * largest) break;
      least = distance;
      qr.eliminate(farthest);
    }
    noise_ = std::max(rounding::kRoundingLevel * largest / least, rounding::kRecessionCut);
    rows_.resize(qr.rank(), g.rows());
    for (Index k = 0; k < qr.rank(); ++k) rows_.row(k) = g.col(qr.order()[k]);
    for (Index i = 0; i < rows_.cols(); ++i) {
      solve_transposed(qr.upper().leftCols(qr.rank()), rows_.col(i).data());
      runtime_.poll();
    }
  }

  // Adds a row, and releases those whose u then falls to 0.
  void hold(UpdatedQr& qr, Index row) {
    Vector outside = rows_.col(row), inside = qr.project_out(outside);
    inside += qr.project_out(outside);
    qr.append(inside, outside);
    held_.push_back(row);
    u_.push_back(0);
    while (!held_.empty()) {
      const Vector target = -qr.solve(qr.coordinates(total_));
      double share = 1;
      Index leaving = -1;
      for (Index k = 0; k < target.size(); ++k) {
        if (target[k] >= 0 || u_[k] > share * (u_[k] - target[k])) continue;
        share = u_[k] / (u_[k] - target[k]);
        leaving = k;
      }
      for (Index k = 0; k < target.size(); ++k)
        u_[k] = std::max(u_[k] + share * (target[k] - u_[k]), 0.0);
      if (leaving < 0) return;
      qr.remove(leaving);
      held_.erase(held_.begin() + leaving);
      u_.erase(u_.begin() + leaving);
    }
  }

  Runtime& runtime_;
  // Q', and the sum of the columns that belong to orders.
  Block rows_;
  Vector total_;
  // The rounding error in Q.
  double noise_ = 0;
  Indices held_;
  std::vector<double> u_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_RECESSION_H_
