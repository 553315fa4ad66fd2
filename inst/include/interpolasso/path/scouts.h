// A few lanes of a batch that are solved first, and roughly. They find the columns that the batch
// needs, and the other lanes start from the polynomial through their coefficients and correlations.
#ifndef INTERPOLASSO_PATH_SCOUTS_H_
#define INTERPOLASSO_PATH_SCOUTS_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/newton/screen.h"

namespace interpolasso::lasso::newton {

// The power of lambda in which a path is nearest to straight.
inline double path_power(const Model& model) {
  return model.loss.is_quadratic() ? 1 : tuning::kPathPower;
}

// The first and last goals, and some evenly in between. There are none for a short batch.
inline std::vector<Tolerance> scouts_goals(const std::vector<Tolerance>& goals) {
  std::vector<Tolerance> chosen;
  const Index last = size_of(goals) - 1;
  const Index gaps = std::min(tuning::kScouts - 1, last / tuning::kLeastScoutGap);
  for (Index k = 0; gaps > 1 && k <= gaps; ++k) {
    const Tolerance& goal = goals[last * k / gaps];
    if (k > 0 && goal.lambda > chosen.back().lambda * (1 - rounding::kLeastScoutSpacing)) return {};
    chosen.push_back({goal.lambda, std::max(goal.tol, tuning::kScoutTol)});
  }
  return chosen;
}

class Scouts {
 public:
  Scouts(const WorkingSet& set, const std::vector<Lane>& lanes)
      : model_(set.model), coordinates_(set.coordinates()), lambda_(size_of(lanes)) {
    const Penalty& penalty = set.penalty();
    const Indices all = index_range(penalty.blocks());
    std::vector<char> is_needed(all.size());
    Vector pull(penalty.blocks());
    for (const Lane& lane : lanes) {
      const Position& at = lane.best();
      lambda_[size_of(found_)] = lane.lambda();
      found_.push_back({at.beta, at.correlation, {}, at.loss});
      scale_.push_back(lane.scale);
      penalty.pulls(all, at.correlation.data(), pull.data());
      const double threshold = (1 - tuning::kScoutMargin) * lane.lambda();
      penalty.for_each_block([&](Index b, Index first, Index count) {
        if (pull[b] >= threshold * penalty.weight[b] || !at.beta.segment(first, count).isZero(0)) {
          is_needed[b] = 1;
        }
      });
    }
    for (const Index b : all) {
      if (is_needed[b] != 0) needed_.push_back(set.blocks()[b]);
    }
  }

  // The blocks that some scout moves, or nearly.
  const Indices& needed() const { return needed_; }
  const Vector& lambda() const { return lambda_; }

  // `set` is theirs, or has only blocks of it.
  std::vector<Lane> start_lanes(const WorkingSet& set, const std::vector<Tolerance>& goals) const {
    Indices slot_of(model_.size());
    for (Index slot = 0; slot < size_of(coordinates_); ++slot) slot_of[coordinates_[slot]] = slot;
    Indices slots;
    for (const Index c : set.coordinates()) slots.push_back(slot_of[c]);
    std::vector<Position> known;
    for (const Position& at : found_) {
      known.push_back({pick(at.beta, slots), pick(at.correlation, slots), {}, at.loss});
    }
    std::vector<Lane> lanes;
    lanes.reserve(goals.size());
    for (const Tolerance& goal : goals) {
      const Vector weight = lagrange_weights(goal.lambda);
      Vector beta = Vector::Zero(set.size());
      Vector correlation = Vector::Zero(set.size());
      for (Index k = 0; k < weight.size(); ++k) {
        beta += weight[k] * known[k].beta;
        correlation += weight[k] * known[k].correlation;
      }
      Index nearest = 0;
      (lambda_.array() - goal.lambda).abs().minCoeff(&nearest);
      Lane& lane = lanes.emplace_back(set, goal);
      lane.scale = scale_[nearest];
      lane.start_from(known[nearest], std::move(beta), std::move(correlation));
    }
    return lanes;
  }

 private:
  Vector lagrange_weights(double lambda) const {
    const Vector node = (lambda_ / lambda).array().pow(path_power(model_));
    Vector weight = Vector::Ones(node.size());
    for (Index k = 0; k < node.size(); ++k) {
      for (Index i = 0; i < node.size(); ++i) {
        if (i != k) weight[k] *= (1 - node[i]) / (node[k] - node[i]);
      }
    }
    return weight;
  }

  const Model& model_;
  Indices coordinates_, needed_;
  Vector lambda_;
  std::vector<Position> found_;
  std::vector<double> scale_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_PATH_SCOUTS_H_
