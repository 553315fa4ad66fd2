// Newton's method for any loss and penalty, at several values of lambda at once. An iteration takes
// a step in each lane, and then one product with the working set's columns gives all the linear
// predictors, and another all the gradients. The Hessian is renewed only when progress slows.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_BATCH_H_
#define INTERPOLASSO_SOLVERS_NEWTON_BATCH_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "interpolasso/solvers/newton/existence.h"
#include "interpolasso/solvers/newton/metrics.h"
#include "interpolasso/solvers/newton/screen.h"

namespace interpolasso::lasso::newton {

enum class Outcome : char {
  kRunning,
  kCertified,
  // The loss falls for ever.
  kUnbounded,
  // It falls toward the edge of its domain.
  kAtEdge,
  kFailed
};

// How many lanes a model has room for.
inline Index most_lanes(const Model& model) {
  const double room = std::max(tuning::kSmallLanes, tuning::kLaneShare * model.design.stored());
  const double each = 2 * static_cast<double>(model.rows() * model.predictors());
  const auto count = static_cast<Index>(std::min(room / each, static_cast<double>(tuning::kLanes)));
  return count >= Scratch::kLine ? count / Scratch::kLine * Scratch::kLine
                                 : std::max<Index>(count, 1);
}

class Batch {
 public:
  Batch(const Model& model, Index lanes) : model_(model), work_(model, lanes + 1), metrics(model) {}

  // Runs the lanes to their outcomes. Without a screen, blocks outside the set stay at 0. Lanes
  // that hold the first ones back are dropped from the end. The metric of another set must have
  // been discarded, and the screen must be ready for these lanes.
  std::vector<Outcome> run(WorkingSet& set, std::vector<Lane>& lanes, Screen* screen) {
    set_ = &set;
    lanes_ = &lanes;
    screen_ = screen;
    outcomes_.assign(lanes.size(), Outcome::kRunning);
    renewals = iterations = 0;
    is_prepared_ = false;
    exact_.reset();
    bool wants_check = screen != nullptr && !screen->has_bounds();
    for (;;) {
      const Indices live = lanes_with(Outcome::kRunning);
      if (live.empty()) {
        const bool is_sound = lanes_with(Outcome::kCertified).size() == lanes.size();
        if (screen == nullptr || !is_sound || !admit(rounding::kTiedShare)) break;
        wants_check = screen->has_left_out;
        continue;
      }
      iterate(live);
      if (wants_check && is_roughly_solved(live)) {
        for (Index k = 0; k < size_of(live); ++k) screen->remember(live[k], work_.lane(k));
        admit(tuning::kCheckMargin);
        wants_check = screen->has_left_out;
      }
      review();
    }
    if (is_prepared_) metrics.end_batch();
    return outcomes_;
  }

  // Those of the latest run.
  Index iterations = 0, renewals = 0;

 private:
  Lane& lane(Index l) const { return (*lanes_)[l]; }

  Metric& metric() { return exact_ ? *exact_ : metrics.current(); }

  Indices lanes_with(Outcome outcome) const {
    Indices found;
    for (Index l = 0; l < size_of(outcomes_); ++l) {
      if (outcomes_[l] == outcome) found.push_back(l);
    }
    return found;
  }

  void iterate(const Indices& live) {
    ++iterations;
    if (is_prepared_ && !exact_ && !metrics.has_room()) renew(live);
    Indices stepping;
    for (const Index l : live) {
      if (!lane(l).has_trial()) stepping.push_back(l);
    }
    if (!stepping.empty()) {
      if (!is_prepared_) prepare(stepping);
      metric().grow();
      std::vector<Step> steps;
      for (const Index l : stepping) steps.push_back(lane(l).plan_step(l));
      metric().take(steps);
      for (const Index l : stepping) lane(l).finish_step();
    }
    if (is_prepared_) metrics.count(size_of(live));
    evaluate(live);
    model_.runtime().poll();
  }

  void prepare(const Indices& stepping) {
    is_prepared_ = true;
    metrics.begin_batch();
    const Index middle = stepping[stepping.size() / 2];
    if (metrics.can_serve()) return metrics.current().centre_on(lane(middle).plain_step(middle));
    renew_at(middle, size_of(stepping));
  }

  // A guess may lie where the loss is infinite.
  void renew_at(Index l, Index live) {
    const Step typical = lane(l).plain_step(l);
    Block eta = set_->predict(*typical.to), residual(eta.rows(), eta.cols());
    if (typical.from != &lane(l).best().beta &&
        !(model_.loss.evaluate(eta, residual) <= lane(l).best().objective)) {
      eta = set_->predict(lane(l).best().beta);
    }
    metrics.renew(*set_, eta, typical, live);
  }

  // The k-th live lane has its predictor in place k + 1 of the work space, and then its residual in
  // place k.
  void evaluate(const Indices& live) {
    const Index count = size_of(live);
    Block values(set_->size(), count);
    for (Index k = 0; k < count; ++k) values.col(k) = lane(live[k]).trial();
    set_->predict(values, work_, 1);
    Vector loss(count);
    for (Index k = 0; k < count; ++k) {
      Lane& own = lane(live[k]);
      loss[k] = model_.loss.evaluate(work_.lane(k + 1), work_.lane(k));
      if (!std::isfinite(loss[k])) {
        work_.lane(k).setZero();
      } else if (is_near_rounding(own, loss[k])) {
        own.set_rounding_level(
            model_.rounding_level(work_.lane(k + 1), work_.lane(k), trusted_terms(own)));
      }
    }
    set_->cross(work_, values);
    for (Index k = 0; k < count; ++k) {
      Lane& own = lane(live[k]);
      own.receive(loss[k], values.col(k), is_prepared_ && !metric().is_exact());
      if (!own.is_certified()) continue;
      outcomes_[live[k]] = Outcome::kCertified;
      if (screen_ != nullptr) screen_->remember(live[k], work_.lane(k));
    }
  }

  // The rounding level costs as much as the loss, so it is found only for a lane that struggles.
  // That of a wild trial could be large enough to certify it.
  bool is_near_rounding(const Lane& own, double loss) const {
    if (loss > own.best().objective + own.objective_noise()) return false;
    return own.tolerance().level > 0 || own.rejections() > tuning::kRejectionsBeforeLevel ||
           renewals > 0;
  }

  // Poor steps can drift far in a direction that changes nothing but the rounding. That must not
  // loosen the certificate, where exact steps could start again.
  double trusted_terms(const Lane& own) const {
    const double terms = own.terms(own.trial());
    if (exact_ || !ExactMetric::fits(*set_)) return terms;
    return std::min(terms, rounding::kTrustedGrowth * own.terms(own.origin()));
  }

  bool is_roughly_solved(const Indices& live) const {
    const auto is_rough = [&](Index l) {
      const double violation = lane(l).best().error * lane(l).tolerance().tol;
      return lane(l).has_advanced() &&
             (violation < tuning::kRoughViolation || lane(l).is_certified());
    };
    return std::all_of(live.begin(), live.end(), is_rough);
  }

  // Returns whether any block joined. The screen must hold the residual of each lane's best point.
  bool admit(double margin) {
    const Indices blocks = screen_->check(*set_, *lanes_, margin);
    if (blocks.empty()) return false;
    const Selected added(model_, blocks);
    Block correlations(added.size(), size_of(*lanes_));
    added.cross(screen_->residuals(), correlations);
    set_->admit(blocks);
    if (metrics.is_matrix()) metrics.begin_batch();
    for (Index l = 0; l < size_of(*lanes_); ++l) {
      lane(l).grow(correlations.col(l));
      if (outcomes_[l] == Outcome::kCertified && !lane(l).is_certified())
        outcomes_[l] = Outcome::kRunning;
    }
    return true;
  }

  // Ends the lanes that cannot be solved, and renews the metric if it is due.
  void review() {
    for (const Index l : lanes_with(Outcome::kRunning)) {
      const bool may_recede = lane(l).lambda() == 0 && !model_.loss.is_coercive();
      if (may_recede && iterations % tuning::kSeparationInterval == 1 &&
          existence(l).is_separated()) {
        outcomes_[l] = Outcome::kUnbounded;
      }
    }
    Indices live = lanes_with(Outcome::kRunning);
    if (live.empty() || !is_prepared_) return;
    if (exact_) return review_exact(live[0]);
    if (!metrics.is_due(size_of(live), renewals)) return;
    const bool has_last_resort = ExactMetric::fits(*set_);
    if (++renewals >
        (has_last_resort ? tuning::kRenewalsBeforeExact : rounding::kMostMetricRenewals)) {
      return has_last_resort ? turn_exact(live[0]) : give_up(live[0]);
    }
    if (renewals > 1 && metrics.is_matrix() && live.size() > 1) {
      live.resize(live.size() / 2);
      drop_lanes_from(live.back() + 1);
    }
    renew(live);
  }

  Existence existence(Index l) const { return {*set_, lane(l).penalty(), lane(l).best()}; }

  void turn_exact(Index l) {
    drop_lanes_from(l + 1);
    if (lane(l).lambda() == 0 && existence(l).has_no_minimum()) {
      outcomes_[l] = Outcome::kUnbounded;
      return;
    }
    model_.runtime().log().note("exact_metric");
    exact_.emplace(*set_);
    last_iteration_ = iterations + rounding::kMostExactIterations;
    lane(l).start_again();
  }

  // New columns can set earlier lanes running again.
  void review_exact(Index l) {
    if (l + 1 < size_of(outcomes_)) return turn_exact(l);
    if (iterations > last_iteration_ || (lane(l).has_advanced() && lane(l).is_at_edge()))
      give_up(l);
  }

  void give_up(Index l) {
    outcomes_[l] = lane(l).is_at_edge() ? Outcome::kAtEdge : Outcome::kFailed;
    drop_lanes_from(l + 1);
  }

  void renew(const Indices& live) {
    for (const Index l : live) lane(l).restart();
    renew_at(live[live.size() / 2], size_of(live));
  }

  void drop_lanes_from(Index first) {
    lanes_->erase(lanes_->begin() + first, lanes_->end());
    outcomes_.resize(first);
    if (screen_ != nullptr) screen_->reset();
  }

  const Model& model_;
  LaneMatrices work_;
  WorkingSet* set_ = nullptr;
  std::vector<Lane>* lanes_ = nullptr;
  Screen* screen_ = nullptr;
  std::vector<Outcome> outcomes_;
  bool is_prepared_ = false;
  // The last resort, and the iteration at which that too has failed.
  std::optional<ExactMetric> exact_;
  Index last_iteration_ = 0;

 public:
  Metrics metrics;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_BATCH_H_
