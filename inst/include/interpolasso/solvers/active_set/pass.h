// The pass over all columns that ends a round. Most columns of a wide design are far from entering,
// and a rounded copy proves that of them. Only the others need exact correlations.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_PASS_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_PASS_H_

#include <algorithm>
#include <optional>
#include <vector>

#include "interpolasso/design/rounded_design.h"
#include "interpolasso/solvers/active_set/basis.h"

namespace interpolasso::lasso::active_set {

class Pass {
 public:
  explicit Pass(const Problem& problem)
      : problem_(problem), design_(problem.design), products(Block::Zero(design_.cols(), 2)) {
    const auto entries = static_cast<double>(design_.rows() * design_.cols());
    if (!problem.quadratic->is_least_squares() || design_.stored() < entries) return;
    least_lambda_ = least_visible_lambda(problem);
    const auto norm = design_.norm().array();
    typical_ = (norm > 0).select(problem.net().weight.array() / norm, 0).mean();
    suits_rounding_ = design_.cols() >= std::max(tuning::kRoundedWidth * design_.rows(),
                                                 tuning::kFewestRounded) &&
                      entries <= tuning::kMostRoundedEntries;
  }

  // `residuals` ends with r and v. Each has the lambda at which it is judged, which for v is
  // infinite.
  void run(const BlockView& residuals, const Vector& lambda, const Basis& basis) {
    const Index width = residuals.cols();
    if (chooses_rounding(residuals, lambda)) {
      is_exact_ = rounded_->suspects(residuals, lambda, products);
      for (const Index j : basis.slots.column) is_exact_[j] = 1;
      for (const Index j : columns_) spread_[j] = 0;
      columns_.clear();
      for (const Index j : design_.all_columns()) {
        if (is_exact_[j] != 0) columns_.push_back(j);
      }
      exact_.resize(size_of(columns_), width);
      design_.cross(columns_, residuals, exact_);
      set_exact_products(columns_, exact_.rightCols(2));
      return;
    }
    if (exact_.rows() != design_.cols() || exact_.cols() < width)
      exact_.resize(design_.cols(), width);
    problem_.quadratic->cross(design_.all_columns(), residuals, exact_.leftCols(width));
    products = exact_.middleCols(width - 2, 2);
    is_exact_.clear();
  }

  // Those of residual k, with 0 for a column that is proved to meet its condition. They are valid
  // until the next call.
  VectorView correlations(Index k) {
    if (is_exact_.empty()) return exact_.col(k);
    for (Index i = 0; i < size_of(columns_); ++i) spread_[columns_[i]] = exact_(i, k);
    return spread_;
  }

  // Makes `products` exact for every slot of the basis, given r and v.
  void complete(const Basis& basis, const BlockView& vectors) {
    Indices missing;
    for (const Index j : basis.slots.column) {
      if (!is_exact_.empty() && std::exchange(is_exact_[j], 1) == 0) missing.push_back(j);
    }
    if (missing.empty()) return;
    Block exact(size_of(missing), 2);
    design_.cross(missing, vectors, exact);
    set_exact_products(missing, exact);
  }

  void set_products(const VectorView& correlation) {
    products.col(0) = correlation;
    products.col(1).setZero();
    is_exact_.clear();
  }

  // What a pass costs, in multiply-adds.
  double cost() const {
    const double entry = suits_rounding_ ? tuning::kRoundedPassCost : tuning::kPassCost;
    return entry * problem_.quadratic->stored() +
           tuning::kPassColumnCost * static_cast<double>(design_.cols()) + tuning::kPassOverhead;
  }

 private:
  bool chooses_rounding(const BlockView& residuals, const Vector& lambda) {
    // At a lower lambda, the residual's norm could underflow.
    if (!(typical_ > 0) || lambda.minCoeff() < least_lambda_) return false;
    const double largest = residuals.colwise().norm().transpose().cwiseQuotient(lambda).maxCoeff();
    const bool is_sharp =
        RoundedDesign::blur(design_.rows(), largest, typical_) < tuning::kLargestBlur;
    // The copy costs about two passes, so it waits for a sign that more will follow.
    const bool repays = rounded_ || residuals.cols() > tuning::kSmallestBatch ||
                        ++passes_ > tuning::kPassesBeforeRounding;
    if (!is_sharp || !residuals.allFinite() ||
        !design_.runtime().log().chooses("rounded_design", suits_rounding_ && repays)) {
      return false;
    }
    if (!rounded_) {
      rounded_.emplace(design_, problem_.net().fall, problem_.net().rise, typical_);
      spread_ = Vector::Zero(design_.cols());
    }
    return true;
  }

  void set_exact_products(const Indices& columns, const BlockView& exact) {
    for (Index i = 0; i < size_of(columns); ++i) products.row(columns[i]) = exact.row(i);
  }

  const Problem& problem_;
  const Design& design_;
  std::optional<RoundedDesign> rounded_;
  // The mean l1 weight of a column of norm 1, or 0 where the design cannot be rounded.
  double typical_ = 0;
  double least_lambda_ = 0;
  bool suits_rounding_ = false;
  int passes_ = 0;
  // After a rounded pass: the columns with exact correlations, as flags and as a list.
  std::vector<char> is_exact_;
  Indices columns_;
  Block exact_;
  Vector spread_;

 public:
  // A'r and A'v. Outside the working set they may be approximate.
  Block products;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_PASS_H_
