// Chooses the metric and says when to renew it, by what each has cost. Costs are in multiply-adds
// of a matrix product.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "interpolasso/design/blocks.h"
#include "interpolasso/solvers/newton/block_metric.h"
#include "interpolasso/solvers/newton/diagonal_metric.h"
#include "interpolasso/solvers/newton/envelope_metric.h"

namespace interpolasso::lasso::newton {

class Metrics {
 public:
  explicit Metrics(const Model& model) : model_(model) {}

  Metric& current() { return *metric_; }
  bool is_matrix() const { return is_matrix_; }
  void discard() { metric_.reset(); }

  // Makes a metric at beta, for so many lanes whose steps are like `typical`.
  void renew(const WorkingSet& set, const Block& eta, const Step& typical, Index lanes) {
    metric_.reset();
    set_ = &set;
    iterations_ = 0;
    debt_ = age_ = 0;
    Hessian hessian(set, eta);
    is_rowwise_ = hessian.is_rowwise();
    WorkLog& log = model_.runtime().log();
    is_matrix_ = !log.chooses("diagonal_metric", !suits_matrix(lanes));
    if (!is_matrix_) {
      metric_ = std::make_unique<DiagonalMetric>(set, std::move(hessian));
    } else if (log.chooses("block_metric", !has_tableau())) {
      metric_ = std::make_unique<BlockMetric>(set, std::move(hessian));
    } else if (model_.loss.as_envelope() != nullptr &&
               log.chooses("envelope_metric", EnvelopeMetric::suits(set, eta))) {
      metric_ = std::make_unique<EnvelopeMetric>(set, typical.lambda);
    } else {
      log.note("tableau_metric");
      metric_ = std::make_unique<TableauMetric>(set, std::move(hessian), typical.lambda);
    }
    metric_->centre_on(typical);
  }

  // Whether it can take in what has joined the working set.
  bool has_room() const { return !is_matrix_ || fits(set_->size()); }

  // Whether it should serve so many lanes, or a new one of the `needed` slots.
  bool serves_on(Index lanes, Index needed) const {
    if (!can_serve()) return false;
    const double width = std::max(static_cast<double>(lanes), tuning::kNarrowestProduct);
    const auto slots = static_cast<double>(needed);
    const double stale = tuning::kFreshIterations + tuning::kIterationsPerAge * age_;
    const double extra = stale * matrix_iteration_cost(std::max(size(), slots)) -
                         tuning::kFreshIterations * matrix_iteration_cost(slots);
    return debt_ + width * extra < tuning::kDebtShare * building_cost(slots);
  }

  // Whether it can serve rough lanes.
  bool can_serve() const { return metric_ && is_matrix_ && has_room(); }

  // Whether a few lanes cost much less than many.
  bool suits_scouts() const { return is_matrix_ && has_tableau(); }

  // The path has gone on by a batch.
  void grow_older() { ++age_; }

  // New lanes or new slots start the count of iterations again.
  void begin_batch() { iterations_ = 0; }

  // Counts an iteration of so many lanes.
  void count(Index live) {
    if (static_cast<double>(++iterations_) > tuning::kFreshIterations && age_ > 0) {
      debt_ += static_cast<double>(live) * iteration_cost();
    }
  }

  // Whether to renew it in the midst of a batch.
  bool is_due(Index live, Index renewals) {
    const auto done = static_cast<double>(iterations_);
    if (!is_matrix_) {
      diagonal_iterations_ = std::max(diagonal_iterations_, done);
      return done >= tuning::kDiagonalPatience * static_cast<double>(renewals + 1) ||
             (done > tuning::kMatrixPatience && suits_matrix(live));
    }
    const double patience = renewals == 0 ? tuning::kMatrixPatience : tuning::kLaterPatience;
    const double width = std::max(static_cast<double>(live), tuning::kNarrowestProduct);
    return done >= patience + building_cost(size()) / (width * iteration_cost());
  }

  void end_batch() {
    if (!is_matrix_)
      diagonal_iterations_ = tuning::kIterationGrowth * static_cast<double>(iterations_);
  }

 private:
  bool has_tableau() const { return model_.penalty->as_elastic_net() != nullptr; }
  double size() const { return static_cast<double>(set_->size()); }

  // That of a column's product with one lane.
  double column_cost() const {
    const double entries = model_.design.stored() / static_cast<double>(model_.design.cols());
    return is_sparse(model_.design) ? tuning::kSparseProductCost * entries : entries;
  }

  double gradient_cost(double slots) const {
    return slots * (2 * column_cost() + tuning::kSlotCost) +
           tuning::kLossCost * static_cast<double>(model_.rows() * model_.predictors());
  }

  double matrix_iteration_cost(double slots) const {
    return gradient_cost(slots) +
           slots * slots * (has_tableau() ? tuning::kTableauStepCost : tuning::kBlockStepCost);
  }
  double iteration_cost() const {
    return is_matrix_ ? matrix_iteration_cost(size()) : gradient_cost(size());
  }

  double building_cost(double slots) const {
    return Hessian::cost(model_, slots, is_rowwise_) +
           (has_tableau() ? slots * slots * slots / 2 : 0);
  }

  bool fits(Index slots) const {
    const double entries = std::pow(static_cast<double>(slots), 2) * (has_tableau() ? 1 : 2);
    // Where cheap steps have proved hopeless, memory counts for less than time.
    const double room = diagonal_iterations_ > tuning::kHopelessIterations ? tuning::kLargestMetric
                                                                           : tuning::kSmallMetric;
    return entries <= std::max(room, tuning::kMetricShare * model_.design.stored());
  }

  bool suits_matrix(Index lanes) const {
    const double width = std::max(static_cast<double>(lanes), tuning::kNarrowestProduct);
    const double matrix =
        building_cost(size()) / width + tuning::kMatrixIterations * matrix_iteration_cost(size());
    return fits(set_->size()) &&
           matrix <
               std::max(diagonal_iterations_, least_diagonal_iterations()) * gradient_cost(size());
  }

  // They grow as the root of the condition number, which is at least that of independent columns.
  double least_diagonal_iterations() const {
    const auto rows = static_cast<double>(model_.rows() * model_.predictors());
    const double root = std::sqrt(std::min(size() / rows, tuning::kMostFullness));
    return tuning::kDiagonalIterations * (1 + root) / (1 - root);
  }

  const Model& model_;
  const WorkingSet* set_ = nullptr;
  std::unique_ptr<Metric> metric_;
  bool is_matrix_ = true, is_rowwise_ = true;
  // With this metric in this batch.
  Index iterations_ = 0;
  // The cost of the iterations that a fresh metric would not have needed.
  double debt_ = 0;
  // How many batches it has served.
  double age_ = 0;
  // How many a batch is thought to need in the diagonal metric.
  double diagonal_iterations_ = tuning::kDiagonalIterations;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_METRICS_H_
