// The Hessian's diagonal, level within each block, in which a step is the penalty's proximal map.
// It needs no memory, and serves working sets that are too large for a matrix.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_DIAGONAL_METRIC_H_
#define INTERPOLASSO_SOLVERS_NEWTON_DIAGONAL_METRIC_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

class DiagonalMetric final : public Metric {
 public:
  DiagonalMetric(const WorkingSet& set, Hessian hessian)
      : set_(set), hessian_(std::move(hessian)) {}

  void grow() override {
    const Penalty& penalty = set_.penalty();
    const Index known = block_step_.size(), first = penalty.start(known);
    if (known == penalty.blocks()) return;
    const Vector diagonal = hessian_.diagonal(first);
    block_step_.conservativeResize(penalty.blocks());
    step_.conservativeResize(set_.size());
    for (Index b = known; b < penalty.blocks(); ++b) {
      const double mean = diagonal.segment(penalty.start(b) - first, penalty.size(b)).mean();
      const double least = rounding::kLeastCurvature * hessian_.typical(penalty.start(b));
      block_step_[b] = 1 / std::max(mean, least);
      step_.segment(penalty.start(b), penalty.size(b)).setConstant(block_step_[b]);
    }
  }

  void take(const std::vector<Step>& steps) override {
    for (const Step& step : steps) {
      *step.to = *step.from + (1 / step.scale) * step_.cwiseProduct(*step.correlation);
      step.penalty->prox(0, block_step_.size(), step.lambda / step.scale, block_step_, *step.to);
    }
  }

 private:
  const WorkingSet& set_;
  Hessian hessian_;
  // The inverse of the diagonal, for each block and for each slot.
  Vector block_step_, step_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_DIAGONAL_METRIC_H_
