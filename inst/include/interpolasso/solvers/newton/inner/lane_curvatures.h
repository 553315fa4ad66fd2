// The loss's curvature at each lane's own point, for the metrics that can afford one for each.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_LANE_CURVATURES_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_LANE_CURVATURES_H_

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/linalg/lines.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

// The diagonal of W_kk, or faint copies of the rows' own weights where that has vanished.
inline Vector usable_weights(const Model& model, const Curvature& curvature, Index k) {
  Vector weights = curvature.diagonal(k, k).cwiseMax(0);
  const double sum = weights.sum();
  if (sum >= std::numeric_limits<double>::min() / kEpsilon && sum < kInfinity) return weights;
  const double faint = rounding::kLeastCurvature * model.null_curvature;
  return model.design.weigh_and_spread(faint * model.design.root_weight());
}

// Sets one lane of some lines to numbers that are at least 0 and in proportion to 1.
inline void set_lane_of(const Vector& column, Index lane, Line* lines) {
  for (Index i = 0; i < column.size(); ++i) {
    const double value = column[i] > rounding::kLeastFloatWeight ? column[i] : 0;
    lines[i].lane[lane] = static_cast<float>(value);
  }
}

// A Newton step leaves an error of about the square of its reach, so it need cut its own residual
// only to a like share.
inline double newton_depth(const Step& step, double reach) {
  return step.is_guess ? tuning::kRoughNewtonDepth
                       : std::clamp(tuning::kNewtonError * reach, tuning::kDeepNewtonDepth,
                                    tuning::kRoughNewtonDepth);
}

class LaneCurvatures {
 public:
  explicit LaneCurvatures(const WorkingSet& set) : set_(set), taken_at_(kLineWidth) {}

  // Whether steps have converged as Newton's should. If not, the curvature is a mere stand-in.
  bool seems_exact() const { return streak_ <= tuning::kMostNewtonSteps; }

  // Calls visit(lane, curvature) for the steps that start far from where it was last called. A
  // guess may lie where the loss is infinite, so it is passed over.
  template <typename Visit>
  void follow(const std::vector<Step>& steps, const Visit& visit) {
    const bool is_fresh = std::exchange(slots_, set_.size()) != set_.size() || steps[0].is_guess;
    streak_ = is_fresh && seems_exact() ? 0 : streak_ + 1;
    Indices lanes;
    for (const Step& step : steps) {
      if (step.is_guess || !has_moved(step)) continue;
      lanes.push_back(step.lane);
      taken_at_[step.lane] = *step.to;
    }
    const Index count = size_of(lanes);
    if (count == 0) return;
    Block beta(set_.size(), count);
    for (Index k = 0; k < count; ++k) beta.col(k) = taken_at_[lanes[k]];
    if (!eta_ || eta_->lanes() < count) eta_.emplace(set_.model, count);
    set_.predict(beta, *eta_);
    for (Index k = 0; k < count; ++k) visit(lanes[k], *set_.model.loss.curvature(eta_->lane(k)));
  }

 private:
  bool has_moved(const Step& step) const {
    const Vector& before = taken_at_[step.lane];
    const Index known = before.size(), added = set_.size() - known;
    const double square =
        (step.to->head(known) - before).cwiseProduct(set_.norm().head(known)).squaredNorm() +
        step.to->tail(added).cwiseProduct(set_.norm().tail(added)).squaredNorm();
    return known == 0 || square > tuning::kReweighingMove * tuning::kReweighingMove;
  }

  const WorkingSet& set_;
  // The coefficients that each lane's curvature belongs to.
  std::vector<Vector> taken_at_;
  std::optional<LaneMatrices> eta_;
  // The slots of the latest step, and how many steps in a row have had as many.
  Index slots_ = 0, streak_ = 0;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_LANE_CURVATURES_H_
