// The last resort, for one lane: the Hessian at its own point, made anew for each step. Levenberg
// and Marquardt's damping keeps a step short where the loss has little curvature. Where the loss
// has an edge, the damping bears most on the rows near it, as in Dikin's affine scaling. Steps then
// slide along the edge, and reach it only if the minimum is there.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_METRIC_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "interpolasso/solvers/newton/exact/edges.h"
#include "interpolasso/solvers/newton/exact/exact_step.h"

namespace interpolasso::lasso::newton {

class ExactMetric final : public Metric {
 public:
  explicit ExactMetric(const WorkingSet& set) : set_(set) {}

  static bool fits(const WorkingSet& set) {
    return std::pow(static_cast<double>(set.size()), 2) <= tuning::kLargestMetric;
  }

  bool is_exact() const override { return true; }
  void grow() override {}

  void take(const std::vector<Step>& steps) override {
    for (const Step& step : steps) take_one(step);
  }

 private:
  void take_one(const Step& step) {
    adapt_damping(*step.from);
    const Block eta = set_.predict(*step.from);
    Block matrix;
    Hessian(set_, set_.model.loss.true_curvature(eta)).complete(matrix);
    matrix.diagonal() += damping_ * set_.norm().cwiseAbs2();
    if (set_.model.loss.has_edge()) {
      if (!edges_) edges_.emplace(set_.model, eta);
      barrier_.resize(0, 0);
      Hessian(set_, edges_->barrier(eta)).complete(barrier_);
      matrix += damping_ * barrier_;
    }
    *step.to = ExactStep(matrix, step, set_.model.runtime()).solve();
    from_ = *step.from;
    const Vector move = *step.to - from_;
    length_ = move.cwiseProduct(set_.norm()).norm();
    stiffness_ =
        square_in(matrix, move) / (length_ * length_ + (edges_ ? square_in(barrier_, move) : 0));
  }

  double square_in(const Block& matrix, const Vector& move) const {
    return std::max(move.dot(Vector(product(matrix, move, set_.model.runtime()))), 0.0);
  }

  // If the line search cut the latest step, the damping becomes what would have cut it as much.
  void adapt_damping(const Vector& reached) {
    if (reached.size() != from_.size() || length_ == 0) return;
    const double share = (reached - from_).cwiseProduct(set_.norm()).norm() / length_;
    if (share > tuning::kWholeStep) {
      damping_ = std::max(damping_ / tuning::kDampingFall, least_damping());
    } else if (share > 0) {
      damping_ += std::max(stiffness_, damping_) * (1 / share - 1);
    }
  }

  double least_damping() const { return kEpsilon * kEpsilon * set_.model.null_curvature; }

  const WorkingSet& set_;
  std::optional<Edges> edges_;
  Block barrier_;
  double damping_ = tuning::kFirstDamping * set_.model.null_curvature;
  // The latest step's start and length, and the curvature along it.
  Vector from_;
  double length_ = 0, stiffness_ = 0;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXACT_EXACT_METRIC_H_
