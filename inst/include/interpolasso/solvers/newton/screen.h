// The certificate outside the working set. One pass measures how far each block is from entering.
// If the residuals then move by d, its pull rises by at most |d| times its norm, so that later
// checks read only the few blocks that are nearer than that.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_SCREEN_H_
#define INTERPOLASSO_SOLVERS_NEWTON_SCREEN_H_

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/lane.h"

namespace interpolasso::lasso::newton {

// The candidates of the highest ranks, as many as may join this many blocks at once.
inline Indices best_candidates(std::vector<std::pair<double, Index>> ranked, Index held) {
  const Index most = std::max(tuning::kFewestJoining, static_cast<Index>(static_cast<double>(held) *
                                                                         tuning::kJoiningShare));
  if (size_of(ranked) > most) {
    std::nth_element(ranked.begin(), ranked.begin() + most, ranked.end(), std::greater<>());
    ranked.resize(most);
  }
  Indices blocks;
  for (const auto& [rank, block] : ranked) blocks.push_back(block);
  std::sort(blocks.begin(), blocks.end());
  return blocks;
}

class Screen {
 public:
  Screen(const Model& model, Index lanes)
      : model_(model),
        residuals_(model, lanes),
        last_two{Vector::Zero(model.size()), Vector::Zero(model.size())} {}

  // For other lanes.
  void reset() {
    gap_.resize(0);
    drift_.assign(residuals_.lanes(), 0);
  }

  bool has_bounds() const { return gap_.size() > 0; }

  // For lanes that lie between those just checked, which were at `lambda`. A pull is convex, so the
  // bounds hold for the residuals on the line between two neighbours.
  void interpolate(const Vector& lambda, const std::vector<Lane>& lanes) {
    Index upper = lambda.size() - 2;
    // Going down, no residual is overwritten before its last use.
    Block below = residuals_.lane(upper + 1), above = residuals_.lane(upper);
    for (Index l = size_of(lanes) - 1; l >= 0; --l) {
      if (lanes[l].lambda() > lambda[upper]) below = std::exchange(above, residuals_.lane(--upper));
      const double share =
          (lanes[l].lambda() - lambda[upper + 1]) / (lambda[upper] - lambda[upper + 1]);
      residuals_.lane(l) = share * above + (1 - share) * below;
    }
  }

  // Takes the residual of a lane's best point.
  void remember(Index lane, const BlockView& residual) {
    LaneMatrices::View kept = residuals_.lane(lane);
    if (gap_.size() > 0) {
      kept -= residual;
      drift_[lane] += model_.size_of_residual(kept);
    }
    kept = residual;
  }

  const LaneMatrices& residuals() const { return residuals_; }

  // The blocks outside the set whose pull in some lane is within this share of moving them.
  Indices check(const WorkingSet& set, const std::vector<Lane>& lanes, double margin) {
    const Penalty& penalty = *model_.penalty;
    double drift = 0;
    for (Index l = 0; l < size_of(lanes); ++l) {
      drift = std::max(drift, std::exchange(drift_[l], 0) / unit_of(lanes[l]));
    }
    if (gap_.size() == 0) {
      gap_.setConstant(penalty.blocks(), kInfinity);
      ++model_.runtime().log().passes;
    }
    const auto is_near = [&](Index b) {
      return !set.holds(b) && !(gap_[b] < -margin * penalty.weight[b]);
    };
    std::vector<std::pair<double, Index>> ranked;
    for (Index b = 0; b < penalty.blocks();) {
      Indices near;
      for (Index size = 0; b < penalty.blocks() && size < tuning::kScreenedTogether; ++b) {
        // A block that is held may be dropped, and then has no bound.
        gap_[b] = set.holds(b) ? kInfinity : gap_[b] + drift * model_.block_norm[b];
        if (!is_near(b)) continue;
        near.push_back(b);
        size += penalty.size(b);
      }
      measure(near, lanes);
      for (const Index block : near) {
        if (is_near(block)) ranked.emplace_back(gap_[block] / penalty.yardstick[block], block);
      }
    }
    const Index count = size_of(ranked);
    Indices chosen = best_candidates(std::move(ranked), size_of(set.blocks()));
    has_left_out = size_of(chosen) < count;
    return chosen;
  }

  // The lane that comes before the last, for the purpose of extrapolating.
  static Index earlier_lane(Index lanes) {
    return std::max<Index>(lanes - 1 - tuning::kLanesBack, 0);
  }

  // Whether the latest check found more blocks than it returned.
  bool has_left_out = false;

 private:
  static double unit_of(const Lane& lane) { return lane.lambda() > 0 ? lane.lambda() : 1; }

  void measure(const Indices& blocks, const std::vector<Lane>& lanes) {
    if (blocks.empty()) return;
    const Selected part(model_, blocks);
    const Index count = size_of(blocks), width = size_of(lanes);
    Block correlations(part.size(), width);
    part.cross(residuals_, correlations);
    const Vector weight = pick(model_.penalty->weight, blocks);
    Vector pull(count), gap = Vector::Constant(count, -kInfinity);
    for (Index l = 0; l < width; ++l) {
      model_.penalty->pulls(blocks, correlations.col(l).data(), pull.data());
      const Tolerance& goal = lanes[l].tolerance();
      // What is only rounding error must not bring in every column.
      for (Index i = 0; (goal.lambda == 0 || goal.level > 0) && i < count; ++i) {
        pull[i] -=
            goal.lambda == 0 ? goal.allowed(model_, blocks[i]) : goal.noise(model_, blocks[i]);
      }
      gap = gap.cwiseMax((pull - goal.lambda * weight) * (1 / unit_of(lanes[l])));
    }
    for (Index i = 0; i < count; ++i) gap_[blocks[i]] = gap[i];
    for (Index slot = 0; slot < part.size(); ++slot) {
      last_two[0][part.coordinates()[slot]] = correlations(slot, earlier_lane(width));
      last_two[1][part.coordinates()[slot]] = correlations(slot, width - 1);
    }
    model_.runtime().poll();
  }

  const Model& model_;
  LaneMatrices residuals_;
  // For each block, a bound on its pull less its threshold, over lambda, in any lane. It is empty
  // until the first check.
  Vector gap_;
  // For each lane, how far its residual has moved since the latest check.
  std::vector<double> drift_;

 public:
  // The correlations outside the set in the earlier lane and in the last, when they were measured.
  std::array<Vector, 2> last_two;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_SCREEN_H_
