// What each kind of metric costs on a working set of so many slots: time in multiply-adds of a
// matrix product, and memory in doubles.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_METRIC_COSTS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_METRIC_COSTS_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/solvers/newton/hessian.h"
#include "interpolasso/solvers/newton/inner/resolvent.h"

namespace interpolasso::lasso::newton {

enum class MetricKind : char { kTableau, kBlock, kSplitting, kSweep, kDiagonal };

class MetricCosts {
 public:
  MetricCosts(const Model& model, MetricKind kind, double slots, bool is_rowwise)
      : model_(model),
        kind_(kind),
        is_rowwise_(is_rowwise),
        slots_(slots),
        rows_(static_cast<double>(model.rows())),
        predictors_(static_cast<double>(model.predictors())),
        entries_(model.design.stored() / static_cast<double>(model.design.cols())),
        product_(is_sparse(model.design) ? tuning::kSparseProductCost * entries_ : entries_),
        columns_(std::min(joins_predictors() ? slots / predictors_ : slots,
                          static_cast<double>(model.design.cols()))),
        is_on_rows_(Resolvent::works_on_rows(rows_, columns_)),
        side_(is_on_rows_ ? rows_ : columns_) {}

  // Whether a splitting should give each lane its own curvature, which takes a copy of the columns.
  bool has_rows() const {
    return !model_.loss.is_quadratic() && is_rowwise_ && !is_sparse(model_.design) &&
           rows_ < tuning::kOwnCurvatureRows * columns_;
  }

  double building() const {
    const double copying = tuning::kWeighingCost * rows_;
    switch (kind_) {
      case MetricKind::kTableau:
        return Hessian::cost(model_, slots_, is_rowwise_) + std::pow(slots_, 3) / 2;
      case MetricKind::kBlock:
        return Hessian::cost(model_, slots_, is_rowwise_);
      case MetricKind::kSplitting:
        return columns_ * (copying + side_ * (is_on_rows_ ? rows_ : product_) / 2) +
               std::pow(side_, 3);
      default:
        return tuning::kWeighingCost * slots_ * entries_;
    }
  }

  // That of a lane's gradient and step, without the step's inner iterations.
  double iteration() const {
    const double loss = tuning::kLossCost * rows_ * predictors_;
    const double gradient = slots_ * (2 * product_ + tuning::kSlotCost) + loss;
    switch (kind_) {
      case MetricKind::kTableau:
        return gradient + slots_ * slots_ * tuning::kTableauStepCost;
      case MetricKind::kBlock:
        return gradient +
               slots_ * slots_ * (tuning::kBlockStepCost + tuning::kBlockFactorCost * slots_);
      case MetricKind::kSweep:
        return gradient + slots_ * product_ + loss;
      default:
        return gradient;
    }
  }

  // One serves all lanes.
  double inner_iteration() const {
    if (kind_ == MetricKind::kSweep) {
      return tuning::kInnerCost + tuning::kSweptNonzeroCost * slots_ * entries_ +
             tuning::kBlendedLineCost * (2 * slots_ + rows_ * predictors_);
    }
    if (kind_ != MetricKind::kSplitting) return 0;
    const double entries = side_ * side_ + (is_on_rows_ || has_rows() ? 2 * rows_ * columns_ : 0);
    return tuning::kInnerCost + predictors_ * (tuning::kSlabEntryCost * entries +
                                               3 * tuning::kBlendedLineCost * columns_);
  }

  // Only what grows faster than the lanes' own vectors.
  double memory() const {
    switch (kind_) {
      case MetricKind::kTableau:
        return tuning::kTableauFill * slots_ * slots_;
      case MetricKind::kBlock:
        return 2 * slots_ * slots_;
      case MetricKind::kSplitting:
        return tuning::kResolventCopies * side_ * side_ +
               (is_on_rows_ || has_rows() ? rows_ * columns_ / 2 : 0);
      default:
        return 0;
    }
  }

  // The root of the condition number of so many independent columns.
  double least_conditioning() const {
    const double root = std::sqrt(std::min(slots_ / rows_ / predictors_, tuning::kMostFullness));
    return (1 + root) / (1 - root);
  }

 private:
  bool joins_predictors() const {
    const Index blocks = model_.penalty->blocks();
    return blocks > 0 && model_.coordinates[model_.penalty->start(blocks - 1)].predictor !=
                             model_.coordinates.back().predictor;
  }

  const Model& model_;
  MetricKind kind_;
  bool is_rowwise_;
  double slots_, rows_, predictors_;
  // A column's stored entries, and the cost of its product with one lane.
  double entries_, product_;
  // The distinct columns, and the shape of their resolvent.
  double columns_;
  bool is_on_rows_;
  double side_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_METRIC_COSTS_H_
