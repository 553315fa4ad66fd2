// The steps of all lanes in a Frame, in the form of kernels/blocks.h:
//
//   to = guess + unit x / s,
//
// where x minimises (x + lead)' G (x + lead) / 2 - force' x + the penalty's terms, and the lead is
// guess - from. The force is formed in double precision, so single rounds relative to the step.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_INCREMENTS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_INCREMENTS_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/model/group_penalty.h"
#include "interpolasso/solvers/newton/inner/frame.h"
#include "interpolasso/solvers/newton/metric.h"

namespace interpolasso::lasso::newton {

class Increments {
 public:
  // Whether the kernels have this penalty's proximal map.
  static bool can_pose(const Penalty& penalty) {
    const auto* groups = dynamic_cast<const GroupPenalty*>(&penalty);
    return penalty.as_elastic_net() != nullptr || (groups != nullptr && !groups->limits_a_group());
  }

  Increments(const WorkingSet& set, const Frame& frame) : set_(set), frame_(frame) {}

  // The blocks alone, which is all that is valid before pose().
  const kernels::BlockTerms& lay_out() {
    const Penalty& penalty = set_.penalty();
    for (Index b = size_of(start_); b <= penalty.blocks(); ++b) start_.push_back(penalty.start(b));
    terms_ = {count_intercepts(set_),
              penalty.blocks(),
              start_.data(),
              frame_.place.data(),
              {},
              {},
              {},
              {},
              {},
              {}};
    return terms_;
  }

  void pose(const std::vector<Step>& steps) {
    make_room(steps);
    set_units(steps);
    excess_.resize(steps.size());
    for (Index k = 0; k < size_of(steps); ++k) {
      // The nearer the guess is to `from`, the less there is to find.
      excess_[k] = *steps[k].from;
      steps[k].penalty->confine(steps[k].lambda, *steps[k].to, excess_[k]);
      steps[k].to->swap(excess_[k]);
      steps[k].penalty->excess(steps[k].lambda, *steps[k].to, *steps[k].correlation, excess_[k]);
    }
    error_ = size_ = LineDoubles::Zero();
    pull_.assign(set_.model.predictors(), LineDoubles::Zero());
    for (Index slot = 0; slot < terms_.first; ++slot) {
      for (const Step& step : steps) {
        const double pull = pull_[slot][step.lane] = (*step.correlation)[slot];
        error_[step.lane] = std::max(error_[step.lane], std::abs(pull) / (*step.allowed)[slot]);
      }
    }
    for (Index b = terms_.first; b < terms_.last; ++b) {
      pose_forces(steps, b);
      set_.penalty().size(b) == 1 ? pose_single(steps, b) : pose_several(steps, b);
    }
  }

  const kernels::BlockTerms& terms() const { return terms_; }
  const Lines& force() const { return force_; }
  const Lines& lead() const { return lead_; }
  // The largest force over what the certificate allows.
  const LineDoubles& error() const { return error_; }
  LineDoubles force_norm() const { return size_.sqrt(); }
  // About how far the force moves the linear predictor.
  LineDoubles reach() const { return force_norm() * unit_; }

  // The force on predictor k's intercept, which is its x where nothing else pushes it.
  LineValues intercept_force(Index k) const { return (pull_[k] / force_unit_).cast<float>(); }
  void push_intercept(Index k, const LineValues& force) {
    pull_[k] += force_unit_ * force.cast<double>();
  }

  // A coefficient that is on its kink or a limit in single precision is put there exactly.
  void apply(const std::vector<Step>& steps, const Line* x) const {
    std::vector<LineDoubles> shift(pull_.size(), LineDoubles::Zero());
    for (Index b = terms_.first; b < terms_.last; ++b) {
      const double norm = typical_norm(set_, b);
      const LineDoubles to_beta = unit_ / norm;
      for (Index j = start_[b]; j < start_[b + 1]; ++j) {
        const Index at = frame_.place[j];
        LineDoubles& own = shift[set_.in_slot(j).predictor];
        for (const Step& step : steps) {
          const Index l = step.lane;
          double& beta = (*step.to)[j];
          beta = settled(step, b, x[at].lane[l], beta + to_beta[l] * x[at].lane[l]);
          own[l] += norm * frame_.mean[at].lane[l] * (beta - (*step.from)[j]);
        }
      }
    }
    for (Index b = terms_.first; set_.model.loss.is_shift_invariant() && b < terms_.last; ++b) {
      for (const Step& step : steps) level(b, *step.to);
    }
    for (Index k = 0; k < terms_.first; ++k) {
      for (const Step& step : steps) {
        const Index l = step.lane;
        (*step.to)[k] =
            (*step.from)[k] + pull_[k][l] / (step.scale * frame_.total[k][l]) - shift[k][l];
      }
    }
  }

 private:
  static float narrowed(double value) {
    return static_cast<float>(
        std::min(std::max(value, -rounding::kLargestFloat), rounding::kLargestFloat));
  }

  // Lanes without a step are all 0, and so stay at rest.
  void make_room(const std::vector<Step>& steps) {
    lay_out();
    const Index blocks = terms_.last, cones = blocks < set_.size() ? blocks : 0;
    const bool is_limited = std::any_of(steps.begin(), steps.end(), [](const Step& step) {
      return step.penalty->lower.maxCoeff() > -kInfinity ||
             step.penalty->upper.minCoeff() < kInfinity;
    });
    force_.assign(frame_.lines, {});
    lead_.assign(frame_.lines, {});
    direction_.assign(cones > 0 ? frame_.lines : 0, {});
    ridge_.assign(blocks, {});
    kinked_.assign(blocks, {});
    limits_.assign(is_limited ? blocks : 0, {});
    cones_.assign(cones, {});
    kept_.assign(cones, {});
    terms_.ridge = ridge_.data();
    terms_.kinked = kinked_.data();
    terms_.limits = is_limited ? limits_.data() : nullptr;
    terms_.cones = cones_.data();
    terms_.direction = direction_.data();
    terms_.kept = kept_.data();
  }

  void set_units(const std::vector<Step>& steps) {
    force_unit_ = rounding::kFloatUnit * set_.model.null_size;
    lambda_.setZero();
    unit_.setOnes();
    for (const Step& step : steps) {
      lambda_[step.lane] = step.lambda;
      unit_[step.lane] = force_unit_ / (step.scale * frame_.curvature[step.lane]);
    }
    inverse_unit_ = unit_.inverse();
  }

  void pose_forces(const std::vector<Step>& steps, Index b) {
    const double norm = typical_norm(set_, b), ridge = set_.penalty().ridge[b];
    to_force_ = 1 / (norm * force_unit_);
    to_x_ = norm * inverse_unit_;
    if (ridge > 0) narrow(lambda_ * unit_ * (ridge * to_force_ / norm), ridge_[b]);
    LineDoubles strictness = LineDoubles::Zero();
    for (const Step& step : steps) strictness[step.lane] = (*step.allowed)[b];
    strictness = (strictness > 0).select(strictness.inverse(), 0);
    for (Index j = start_[b]; j < start_[b + 1]; ++j) {
      const Index at = frame_.place[j];
      const LineDoubles& pull = pull_[set_.in_slot(j).predictor];
      for (Index k = 0; k < size_of(steps); ++k) {
        const Step& step = steps[k];
        const Index l = step.lane;
        const double excess = excess_[k][j];
        const double force = (excess - norm * frame_.mean[at].lane[l] * pull[l]) * to_force_;
        error_[l] = std::max(error_[l], std::abs(excess) * strictness[l]);
        size_[l] += force * force;
        force_[at].lane[l] = narrowed(force);
        lead_[at].lane[l] = narrowed(((*step.to)[j] - (*step.from)[j]) * to_x_[l]);
      }
    }
  }

  // The subgradient that the excess is measured from, without the ridge term's.
  double slope_of(const Step& step, Index k, Index b, Index j) const {
    return (*step.correlation)[j] - excess_[k][j] -
           step.lambda * set_.penalty().ridge[b] * (*step.to)[j];
  }

  void pose_single(const std::vector<Step>& steps, Index b) {
    const Index j = start_[b];
    const double weight = set_.penalty().weight[b];
    for (Index k = 0; k < size_of(steps); ++k) {
      const Step& step = steps[k];
      const Index l = step.lane;
      const double slope = slope_of(step, k, b, j), beta = (*step.to)[j];
      kinked_[b].rising.lane[l] = narrowed((slope - step.lambda * weight) * to_force_);
      kinked_[b].falling.lane[l] = narrowed((slope + step.lambda * weight) * to_force_);
      kinked_[b].kink.lane[l] = narrowed(-beta * to_x_[l]);
      if (limits_.empty()) continue;
      limits_[b].low.lane[l] = narrowed((step.penalty->lower[j] - beta) * to_x_[l]);
      limits_[b].high.lane[l] = narrowed((step.penalty->upper[j] - beta) * to_x_[l]);
    }
  }

  void pose_several(const std::vector<Step>& steps, Index b) {
    const Index first = start_[b], last = start_[b + 1];
    for (Index k = 0; k < size_of(steps); ++k) {
      const Step& step = steps[k];
      const Index l = step.lane;
      const double threshold = step.lambda * set_.penalty().weight[b];
      if (threshold == 0) continue;
      const double norm = step.to->segment(first, last - first).norm();
      const Vector& along = norm > 0 ? *step.to : *step.correlation;
      const double length = norm > 0 ? norm : along.segment(first, last - first).norm();
      const double slope = norm > 0 ? threshold : std::min(length, threshold);
      const double inverse = length > 0 ? 1 / length : 0;
      cones_[b].norm.lane[l] = narrowed(norm * to_x_[l]);
      cones_[b].slope.lane[l] = narrowed(slope * to_force_);
      cones_[b].slack.lane[l] = narrowed((threshold - slope) * to_force_);
      for (Index j = first; j < last; ++j) {
        direction_[frame_.place[j]].lane[l] = static_cast<float>(along[j] * inverse);
      }
    }
  }

  // A block that spans the predictors of such a loss is smallest where each column's coefficients
  // sum to 0. Only the penalty resists a drift from there, and too faintly for the iteration.
  void level(Index b, Vector& beta) const {
    if (set_.in_slot(start_[b]).predictor == set_.in_slot(start_[b + 1] - 1).predictor) return;
    const Index predictors = set_.model.predictors();
    auto own = Block::Map(&beta[start_[b]], set_.penalty().size(b) / predictors, predictors);
    for (Index i = 0; i < own.rows(); ++i) own.row(i).array() -= own.row(i).mean();
  }

  double settled(const Step& step, Index b, float x, double beta) const {
    const Index l = step.lane, j = start_[b];
    if (start_[b + 1] - j > 1) {
      return kept_[b].lane[l] == 0 && cones_[b].slope.lane[l] > 0 ? 0 : beta;
    }
    if (!limits_.empty()) {
      const double lower = step.penalty->lower[j], upper = step.penalty->upper[j];
      if (x <= limits_[b].low.lane[l]) return lower;
      if (x >= limits_[b].high.lane[l]) return upper;
      beta = std::clamp(beta, lower, upper);
    }
    return static_cast<double>(x != kinked_[b].kink.lane[l]) * beta + 0.0;
  }

  const WorkingSet& set_;
  const Frame& frame_;
  Indices start_;
  kernels::BlockTerms terms_{};
  Lines force_, lead_, direction_, ridge_, kept_;
  AlignedVector<kernels::Kinked> kinked_;
  AlignedVector<kernels::Limits> limits_;
  AlignedVector<kernels::Cone> cones_;
  // For each step, the penalty's excess at its guess. For each intercept, its correlation.
  std::vector<Vector> excess_;
  std::vector<LineDoubles> pull_;
  LineDoubles lambda_, unit_, inverse_unit_, error_, size_;
  double force_unit_ = 1;
  // The factors of the block that is being posed.
  double to_force_ = 1;
  LineDoubles to_x_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_INCREMENTS_H_
