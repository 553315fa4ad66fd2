// The path of any loss and penalty. It goes down the grid a batch of lanes at a time, and guesses
// each batch's solutions and working set from the two before. A wide gap in the grid is crossed by
// rough solutions in between.
#ifndef INTERPOLASSO_PATH_NEWTON_H_
#define INTERPOLASSO_PATH_NEWTON_H_

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/path/scouts.h"
#include "interpolasso/path/unpenalised.h"

namespace interpolasso::lasso::newton {

// The loss and all correlations of these coefficients.
inline Point evaluate(const Model& model, Vector beta) {
  const Selected all(model, index_range(model.penalty->blocks()));
  const LaneMatrices work(model, 2);
  Point point{0, 0, std::move(beta), Vector(model.size())};
  all.predict(point.beta, work, 1);
  point.loss = model.loss.evaluate(work.lane(1), work.lane(0));
  if (std::isfinite(point.loss)) all.cross(work, point.correlation);
  return point;
}

// The least lambda at which no block with an l1 term would leave 0, if those had these weights.
inline double entering_lambda(const Model& model, const Point& point, const Vector& weight) {
  Vector pull(weight.size());
  model.penalty->pulls(index_range(weight.size()), point.correlation.data(), pull.data());
  return weight.size() == 0
             ? 0
             : (weight.array() > 0).select(pull.array() / weight.array(), 0).maxCoeff();
}

class NewtonPath {
 public:
  // Takes each solution, and returns whether the path goes on.
  using Visitor = std::function<bool(const WorkingSet&, const Lane&)>;

  // `start` nearly solves its own lambda, and `highest` is where the whole path begins.
  NewtonPath(const Model& model, Point start, double highest, double tol, Index most_wanted)
      : model_(model),
        highest_(highest),
        tol_(tol),
        width_(std::min(most_lanes(model), most_wanted)),
        batch_(model, width_),
        screen_(model, width_),
        last_(std::move(start)) {}

  // Returns kCertified, or what stopped the path at stopped_at().
  Outcome follow(const Vector& grid, const Visitor& visit) {
    bool is_aligned = false;
    for (Index next = 0; next < grid.size();) {
      std::vector<Tolerance> goals = next_goals(grid, next);
      // A short batch costs almost as much as a full one, so it comes while the set is small.
      if (size_of(goals) == width_ && !std::exchange(is_aligned, true)) {
        goals.resize((grid.size() - next - 1) % width_ + 1);
      }
      const bool is_on_grid = goals[0].lambda == grid[next];
      if (goals[0].lambda == 0) refresh_last();
      std::vector<Lane> lanes = scouted_lanes(goals);
      const std::vector<Outcome> outcomes = batch_.run(*set_, lanes, &screen_);
      if (outcomes.back() != Outcome::kCertified && lanes.size() > 1) {
        // The lanes before a failed one were not checked over all columns.
        room_ = size_of(lanes) - 1;
        batch_.metrics.discard();
        continue;
      }
      const Outcome outcome = confirmed_on_all(lanes.back(), outcomes.back());
      if (deserves_retry(outcome, is_on_grid)) {
        room_ = 1;
        batch_.metrics.discard();
        continue;
      }
      stopped_at_ = grid[next];
      if (outcome != Outcome::kCertified) return outcome;
      room_ = lanes_after(lanes);
      for (Index l = 0; is_on_grid && l < size_of(lanes); ++l, ++next) {
        if (!visit(*set_, lanes[l])) return outcome;
      }
      move_on(lanes);
      model_.runtime().report(static_cast<double>(next) / static_cast<double>(grid.size()));
    }
    return Outcome::kCertified;
  }

  double stopped_at() const { return stopped_at_; }

 private:
  // A value on the way may lack a solution that the grid's next has. And an edge may bind only
  // for want of columns, since correlations there do not show which would enter.
  bool deserves_retry(Outcome outcome, bool is_on_grid) {
    skips_waypoints_ = outcome != Outcome::kCertified && (skips_waypoints_ || !is_on_grid);
    holds_all_ = outcome == Outcome::kAtEdge && is_on_grid && !holds_all_ &&
                 set_->size() < model_.size() && model_.size() <= rounding::kMostSlotsAtEdge;
    return holds_all_ || (skips_waypoints_ && !is_on_grid);
  }

  // Without a penalty, the least error in the correlations of dependent columns would send their
  // coefficients far apart.
  void refresh_last() { last_.correlation = evaluate(model_, last_.beta).correlation; }

  // A column can let the loss fall for ever with too small a correlation to join the working set.
  Outcome confirmed_on_all(const Lane& lane, Outcome outcome) const {
    if (lane.lambda() > 0 || outcome == Outcome::kUnbounded || model_.loss.is_coercive())
      return outcome;
    const WorkingSet all(model_, index_range(model_.penalty->blocks()));
    Point point = evaluate(model_, point_of(lane, Vector::Zero(model_.size())).beta);
    const Position at{std::move(point.beta), std::move(point.correlation), {}, point.loss};
    return Existence(all, all.penalty(), at).has_no_minimum() ? Outcome::kUnbounded : outcome;
  }

  std::vector<Tolerance> next_goals(const Vector& grid, Index next) const {
    const double lowest = last_.lambda * std::exp(-reach_);
    const bool is_last_leap = grid[next] == 0 && last_.lambda < tuning::kLeastWaypoint * highest_;
    if (grid[next] < lowest && !is_last_leap && !skips_waypoints_)
      return {{lowest, std::max(tol_, tuning::kWaypointTol)}};
    // Balancing adds up the violations of a column's coefficients.
    const double tol =
        tol_ / static_cast<double>(model_.loss.is_shift_invariant() && model_.predictors() % 2 == 0
                                       ? model_.predictors()
                                       : 1);
    std::vector<Tolerance> goals{{grid[next], tol}};
    const double least = std::min(last_.lambda, grid[next]) * std::exp(-reach_);
    for (Index k = next + 1; k < grid.size() && size_of(goals) < std::min(room_, width_); ++k) {
      if (grid[k] == 0 || grid[k] < (last_.lambda > 0 ? least : grid[next] * std::exp(-reach_)))
        break;
      goals.push_back({grid[k], tol});
    }
    return goals;
  }

  // How many times the latest change the coefficients and the correlations change on the way to
  // lambda. The correlations are linear in it, and so are the coefficients of a quadratic loss.
  std::pair<double, double> extrapolation(double lambda) const {
    if (!(earlier_.lambda > last_.lambda) || !(last_.lambda > lambda) || lambda == 0) return {0, 0};
    const auto multiple = [&](double power) {
      return (1 - std::pow(lambda / last_.lambda, power)) /
             (std::pow(earlier_.lambda / last_.lambda, power) - 1);
    };
    if (multiple(1) > tuning::kLongestExtrapolation) return {0, 0};
    return {multiple(path_power(model_)), multiple(1)};
  }

  static Vector extrapolated(const Vector& last, const Vector& earlier, double multiple) {
    return multiple == 0 ? last : Vector(last + multiple * (last - earlier));
  }

  // The blocks that have a coefficient or no l1 term, and those that seem about to enter.
  Indices likely_blocks(double lambda) const {
    const Penalty& penalty = *model_.penalty;
    const Vector correlation =
        extrapolated(last_.correlation, earlier_.correlation, extrapolation(lambda).second);
    Vector pull(penalty.blocks());
    penalty.pulls(index_range(penalty.blocks()), correlation.data(), pull.data());
    Indices blocks;
    std::vector<std::pair<double, Index>> ranked;
    const double threshold = tuning::kLikelyPull * (lambda > 0 ? lambda : last_.lambda);
    penalty.for_each_block([&](Index b, Index first, auto count) {
      bool is_held = holds_all_ || penalty.weight[b] == 0;
      for (Index c = first; c < first + count; ++c) is_held |= last_.beta[c] != 0;
      if (is_held) {
        blocks.push_back(b);
      } else if (pull[b] > threshold * penalty.weight[b]) {
        ranked.emplace_back(pull[b] / penalty.weight[b], b);
      }
    });
    const Indices joining = best_candidates(std::move(ranked), size_of(blocks));
    blocks.insert(blocks.end(), joining.begin(), joining.end());
    return blocks;
  }

  Index slots_of(const Indices& blocks) const {
    Index slots = 0;
    for (const Index b : blocks) slots += model_.penalty->size(b);
    return slots;
  }

  // Those of the set stay if its metric does.
  void choose_working_set(Indices blocks, bool keeps_metric) {
    if (!keeps_metric) {
      batch_.metrics.discard();
      set_ = std::make_unique<WorkingSet>(model_, blocks);
      scale_ = batch_.metrics.is_matrix() ? 1 : scale_;
      return;
    }
    blocks.erase(
        std::remove_if(blocks.begin(), blocks.end(), [&](Index b) { return set_->holds(b); }),
        blocks.end());
    set_->admit(blocks);
  }

  std::vector<Lane> scouted_lanes(const std::vector<Tolerance>& goals) {
    const std::vector<Tolerance> few = scouts_goals(goals);
    if (few.empty() || !batch_.metrics.suits_scouts()) return start_lanes(goals, false);
    std::vector<Lane> lanes = start_lanes(few, true);
    const std::vector<Outcome> outcomes = batch_.run(*set_, lanes, &screen_);
    if (lanes.size() < few.size() || outcomes.back() != Outcome::kCertified) {
      batch_.metrics.discard();
      return start_lanes({goals.begin(), goals.begin() + size_of(few)}, false);
    }
    const Scouts scouts(*set_, lanes);
    const bool keeps_metric = batch_.metrics.serves_on(size_of(goals), slots_of(scouts.needed()));
    choose_working_set(scouts.needed(), keeps_metric);
    lanes = scouts.start_lanes(*set_, goals);
    if (!keeps_metric) {
      for (Lane& lane : lanes) lane.scale = 1;
    }
    screen_.interpolate(scouts.lambda(), lanes);
    return lanes;
  }

  // Rough lanes can do with an old metric.
  std::vector<Lane> start_lanes(const std::vector<Tolerance>& goals, bool are_rough) {
    const Indices likely = likely_blocks(goals.back().lambda);
    const Metrics& metrics = batch_.metrics;
    choose_working_set(likely, are_rough ? metrics.can_serve()
                                         : metrics.serves_on(size_of(goals), slots_of(likely)));
    screen_.reset();
    const auto in_set = [&](const Point& point) {
      if (point.beta.size() == 0) return Position{};
      return Position{pick(point.beta, set_->coordinates()),
                      pick(point.correlation, set_->coordinates()),
                      {},
                      point.loss};
    };
    const Position last = in_set(last_), earlier = in_set(earlier_);
    std::vector<Lane> lanes;
    lanes.reserve(goals.size());
    for (const Tolerance& goal : goals) {
      const auto [of_beta, of_correlation] = extrapolation(goal.lambda);
      Lane& lane = lanes.emplace_back(*set_, goal);
      lane.scale = scale_;
      lane.start_from(last, extrapolated(last.beta, earlier.beta, of_beta),
                      extrapolated(last.correlation, earlier.correlation, of_correlation));
    }
    return lanes;
  }

  // Near saturation, lanes whose blocks differ much have little in common.
  Index lanes_after(const std::vector<Lane>& lanes) const {
    if (!batch_.metrics.suits_scouts()) return width_;
    const auto now = lanes.back().best().beta.array() != 0;
    const Vector before = pick(last_.beta, set_->coordinates());
    const Index turnover = (now != (before.array() != 0)).count();
    const Index spare = model_.design.rows() * model_.predictors() - now.count();
    const double share = tuning::kTurnoverShare * static_cast<double>(spare * size_of(lanes)) /
                         static_cast<double>(turnover + 1);
    return std::max(static_cast<Index>(share) / tuning::kLaneUnit * tuning::kLaneUnit,
                    tuning::kFewestLanes);
  }

  Point point_of(const Lane& lane, const Vector& outside) const {
    Point point{lane.lambda(), lane.best().loss, Vector::Zero(model_.size()), outside};
    set_->spread(lane.best().beta, point.beta);
    set_->spread(lane.best().correlation, point.correlation);
    return point;
  }

  void move_on(const std::vector<Lane>& lanes) {
    const double covered = std::log(last_.lambda / lanes.back().lambda());
    if (batch_.renewals > 1 && batch_.metrics.is_matrix()) {
      reach_ = std::max(reach_ / tuning::kBatchReachGrowth, tuning::kShortestBatchReach);
    } else if (batch_.iterations <= tuning::kEasyIterations &&
               covered * tuning::kBatchReachGrowth > reach_) {
      reach_ = std::min(reach_ * tuning::kBatchReachGrowth, tuning::kLongestBatchReach);
    }
    earlier_ = lanes.size() > 1
                   ? point_of(lanes[Screen::earlier_lane(size_of(lanes))], screen_.last_two[0])
                   : std::move(last_);
    last_ = point_of(lanes.back(), screen_.last_two[1]);
    scale_ = lanes.back().scale;
    batch_.metrics.grow_older();
  }

  const Model& model_;
  double highest_, tol_;
  // The lanes that a batch can have, and that the next may have.
  Index width_, room_ = width_;
  Batch batch_;
  Screen screen_;
  std::unique_ptr<WorkingSet> set_;
  Point last_, earlier_;
  // How far a batch may go down in log(lambda).
  double reach_ = tuning::kFirstBatchReach;
  double scale_ = 1, stopped_at_ = 0;
  bool skips_waypoints_ = false, holds_all_ = false;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_PATH_NEWTON_H_
