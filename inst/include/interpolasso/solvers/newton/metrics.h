// Chooses the metric and says when to renew it, by what each is expected to cost and has cost.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "interpolasso/solvers/newton/block_metric.h"
#include "interpolasso/solvers/newton/diagonal_metric.h"
#include "interpolasso/solvers/newton/inner/splitting_metric.h"
#include "interpolasso/solvers/newton/inner/sweep_metric.h"
#include "interpolasso/solvers/newton/metric_costs.h"
#include "interpolasso/solvers/newton/tableau/envelope_metric.h"

namespace interpolasso::lasso::newton {

class Metrics {
 public:
  explicit Metrics(const Model& model)
      : model_(model), can_pose_(Increments::can_pose(*model.penalty)) {}

  Metric& current() { return *metric_; }
  // Whether it is more than a diagonal.
  bool is_matrix() const { return kind_ != Kind::kDiagonal; }
  void discard() { metric_.reset(); }

  // Makes a metric at eta, for so many lanes whose steps are like `typical`.
  void renew(const WorkingSet& set, const Block& eta, const Step& typical, Index lanes) {
    metric_.reset();
    set_ = &set;
    iterations_ = 0;
    debt_ = age_ = 0;
    first_size_ = size();
    widest_ = std::max(widest_, lanes);
    // Without a penalty, or with few rows that have curvature, nothing bounds the condition number.
    prefers_direct_ =
        typical.lambda == 0 || (model_.loss.as_envelope() != nullptr && applies(Kind::kTableau));
    Hessian hessian(set, eta);
    is_rowwise_ = hessian.is_rowwise();
    kind_ = best_kind(size());
    WorkLog& log = model_.runtime().log();
    if (kind_ == Kind::kTableau && model_.loss.as_envelope() != nullptr &&
        log.chooses("envelope_metric", EnvelopeMetric::suits(set, eta))) {
      metric_ = std::make_unique<EnvelopeMetric>(set, typical.lambda);
    } else {
      log.note(name_of(kind_));
      metric_ = make(std::move(hessian), typical);
    }
    metric_->centre_on(typical);
  }

  // Whether it can take in what has joined the working set, and no other kind has become better.
  bool has_room() const {
    return fits(kind_, size()) &&
           (size() <= tuning::kReconsideredGrowth * first_size_ || best_kind(size()) == kind_);
  }

  // Whether it should serve so many lanes, or a new one of the `needed` slots.
  bool serves_on(Index lanes, Index needed) const {
    const auto slots = static_cast<double>(needed);
    if (!can_serve() || best_kind(slots) != kind_) return false;
    const double stale = metric_->is_exact() ? 0 : tuning::kIterationsPerAge * age_;
    const double extra =
        (1 + stale / tuning::kFreshIterations) *
            running_cost(kind_, lanes, std::max(size(), slots), tuning::kFreshIterations) -
        running_cost(kind_, lanes, slots, tuning::kFreshIterations);
    return debt_ + extra < tuning::kDebtShare * costs(kind_, slots).building();
  }

  // Whether it can serve rough lanes.
  bool can_serve() const { return metric_ && is_matrix() && has_room(); }

  // Whether a few lanes cost much less than many.
  bool suits_scouts() const { return kind_ == Kind::kTableau && applies(kind_); }

  // The path has gone on by a batch.
  void grow_older() { ++age_; }

  // New lanes or new slots start the count of iterations again.
  void begin_batch() { iterations_ = 0; }

  // Counts an iteration of so many lanes.
  void count(Index live) {
    widest_ = std::max(widest_, live);
    if (++iterations_ > tuning::kFreshIterations && age_ > 0 && !metric_->is_exact()) {
      debt_ += static_cast<double>(live) * costs(kind_, size()).iteration();
    }
  }

  // Whether to renew it in the midst of a batch.
  bool is_due(Index live, Index renewals) {
    is_pressed_ |= std::max(iterations_, experience_.iterations / tuning::kInnerPerDiagonal) >
                   tuning::kHopelessIterations;
    if (kind_ == Kind::kDiagonal) {
      diagonal_iterations_ = std::max(diagonal_iterations_, iterations_);
      return iterations_ >= tuning::kDiagonalPatience * static_cast<double>(renewals + 1) ||
             (iterations_ > tuning::kMatrixPatience && best_kind(size()) != kind_);
    }
    double patience = renewals == 0 ? tuning::kMatrixPatience : tuning::kLaterPatience;
    if (is_inner(kind_)) {
      if (inner_work() > inner_iterations_) {
        inner_iterations_ = inner_work();
        if (best_kind(size()) != kind_) return true;
      }
      // An inner iteration in single precision need not lead downhill, but the other metrics do.
      has_inner_failed_ = renewals >= tuning::kMostInnerRenewals;
      patience = tuning::kInnerPatience;
    }
    const MetricCosts cost = costs(kind_, size());
    return iterations_ >= patience + cost.building() / (width_of(live) * cost.iteration());
  }

  void end_batch() {
    if (kind_ == Kind::kDiagonal) diagonal_iterations_ = tuning::kIterationGrowth * iterations_;
    if (is_inner(kind_)) inner_iterations_ = tuning::kIterationGrowth * inner_work();
    experience_.iterations = 0;
    experience_.stalls = 0;
    has_inner_failed_ = false;
  }

 private:
  using Kind = MetricKind;
  static constexpr std::array<Kind, 5> kKinds = {Kind::kTableau, Kind::kBlock, Kind::kSplitting,
                                                 Kind::kSweep, Kind::kDiagonal};

  static const char* name_of(Kind kind) {
    constexpr std::array<const char*, kKinds.size()> kNames = {
        "tableau_metric", "block_metric", "splitting_metric", "sweep_metric", "diagonal_metric"};
    return kNames[static_cast<std::size_t>(kind)];
  }
  // Whether a step takes inner iterations.
  static bool is_inner(Kind kind) { return kind == Kind::kSplitting || kind == Kind::kSweep; }
  static double width_of(Index lanes) {
    return std::max(static_cast<double>(lanes), tuning::kNarrowestProduct);
  }

  double size() const { return static_cast<double>(set_->size()); }
  // Repeated stalls foretell many more iterations.
  double inner_work() const {
    return experience_.iterations * static_cast<double>(std::max<Index>(experience_.stalls, 1));
  }
  MetricCosts costs(Kind kind, double slots) const { return {model_, kind, slots, is_rowwise_}; }

  std::unique_ptr<Metric> make(Hessian hessian, const Step& typical) {
    switch (kind_) {
      case Kind::kTableau:
        return std::make_unique<TableauMetric>(*set_, std::move(hessian), typical.lambda);
      case Kind::kBlock:
        return std::make_unique<BlockMetric>(*set_, std::move(hessian));
      case Kind::kSplitting:
        return std::make_unique<SplittingMetric>(*set_, hessian.curvature(),
                                                 costs(kind_, size()).has_rows(), experience_);
      case Kind::kSweep:
        return std::make_unique<SweepMetric>(*set_, hessian.curvature(), experience_);
      default:
        return std::make_unique<DiagonalMetric>(*set_, std::move(hessian));
    }
  }

  bool applies(Kind kind) const {
    if (kind == Kind::kTableau) return model_.penalty->as_elastic_net() != nullptr;
    return !is_inner(kind) || (can_pose_ && !has_inner_failed_);
  }

  bool is_sensible(Kind kind) const {
    if (kind == Kind::kBlock) return !applies(Kind::kTableau);
    return kind != Kind::kSweep || is_sparse(model_.design);
  }

  bool fits(Kind kind, double slots) const {
    return costs(kind, slots).memory() <=
           std::max(is_pressed_ ? tuning::kLargestMetric : tuning::kSmallMetric,
                    tuning::kMetricShare * model_.design.stored());
  }

  double expected_iterations(Kind kind, double slots) const {
    if (kind == Kind::kDiagonal) {
      const double least = tuning::kDiagonalIterations * costs(kind, slots).least_conditioning();
      return std::max({diagonal_iterations_, least, inner_iterations_});
    }
    if (!is_inner(kind)) return tuning::kMatrixIterations;
    if (model_.loss.is_quadratic()) return tuning::kQuadraticIterations;
    const bool is_exact = kind == Kind::kSweep ? is_rowwise_ && model_.predictors() == 1
                                               : costs(kind, slots).has_rows();
    return is_exact ? tuning::kFreshIterations
                    : tuning::kSharedIterations *
                          (model_.predictors() > 1 ? tuning::kCoupledIterations : 1);
  }

  double running_cost(Kind kind, Index lanes, double slots, double iterations) const {
    const MetricCosts cost = costs(kind, slots);
    const double inner =
        std::max(inner_iterations_, tuning::kInnerIterations * cost.least_conditioning());
    return width_of(lanes) * iterations * cost.iteration() + inner * cost.inner_iteration();
  }

  Kind best_kind(double slots) const {
    const auto& steering = model_.runtime().log().steering;
    Kind best = Kind::kDiagonal;
    double least = kInfinity;
    for (const Kind kind : kKinds) {
      if (!applies(kind)) continue;
      const auto steered = steering.find(name_of(kind));
      if (steered != steering.end() && steered->second) return kind;
      if (steered != steering.end() || !fits(kind, slots)) continue;
      if (!is_sensible(kind)) continue;
      if (is_inner(kind) && prefers_direct_ && least < kInfinity) continue;
      const double cost = costs(kind, slots).building() +
                          running_cost(kind, widest_, slots, expected_iterations(kind, slots));
      if (cost < least) best = kind;
      least = std::min(least, cost);
    }
    return best;
  }

  const Model& model_;
  const bool can_pose_;
  const WorkingSet* set_ = nullptr;
  Experience experience_;
  std::unique_ptr<Metric> metric_;
  Kind kind_ = Kind::kTableau;
  bool prefers_direct_ = false, is_rowwise_ = true, has_inner_failed_ = false;
  // The slots that it was made for, and the most lanes that a batch has had.
  double first_size_ = 0;
  Index widest_ = 0;
  // Once cheap steps have proved hopeless, memory counts for less than time.
  bool is_pressed_ = false;
  // With this metric in this batch.
  double iterations_ = 0;
  // The cost of the iterations that a fresh metric would not have needed.
  double debt_ = 0;
  // How many batches it has served.
  double age_ = 0;
  // How many iterations a batch is thought to need in the diagonal metric, and how many inner ones.
  double diagonal_iterations_ = tuning::kDiagonalIterations, inner_iterations_ = 0;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_
