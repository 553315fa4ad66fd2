// The loss's Hessian Z'WZ in the slots of a working set, at one point.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_
#define INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "interpolasso/base/tuning.h"
#include "interpolasso/solvers/newton/pair_products.h"
#include "interpolasso/solvers/newton/sparse_hessian.h"

namespace interpolasso::lasso::newton {

class Hessian {
 public:
  Hessian(const WorkingSet& set, const BlockView& eta)
      : Hessian(set, set.model.loss.curvature(eta)) {}
  Hessian(const WorkingSet& set, std::unique_ptr<Curvature> curvature)
      : set_(set),
        model_(set.model),
        curvature_(std::move(curvature)),
        mean_(model_.mean_curvature(*curvature_)) {
    if (!(mean_ > 0)) mean_ = rounding::kLeastCurvature * model_.null_curvature;
  }

  // That of so many slots, in multiply-adds of a matrix product.
  static double cost(const Model& model, double slots, bool is_rowwise) {
    const auto rows = static_cast<double>(model.rows()),
               cols = static_cast<double>(model.design.cols());
    const double entries = model.design.stored() / cols;
    const auto predictors = static_cast<double>(model.predictors());
    if (is_sparse(model.design) && is_rowwise) {
      return tuning::kSharedRowCost * slots * entries *
             (tuning::kRowVisitCost * predictors + slots * entries / rows / 2);
    }
    const double products =
        is_sparse(model.design) ? tuning::kSparseProductCost * entries : entries;
    const double plain = slots * (tuning::kWeighingCost * rows * predictors + slots * products / 2);
    if (!model.loss.is_shift_invariant()) return plain;
    return std::min(plain, static_cast<double>(PairProducts::pairs(model)) * cols *
                               (tuning::kWeighingCost * rows + cols * products / 2));
  }

  const Curvature& curvature() const { return *curvature_; }
  bool is_rowwise() const { return curvature_->is_rowwise(); }

  // How large a slot's diagonal entry would be if all rows had the same curvature.
  double typical(Index slot) const { return mean_ * set_.norm()[slot] * set_.norm()[slot]; }

  // The diagonal from slot `first` on, or a bound from above.
  Vector diagonal(Index first) const {
    Vector entries(set_.size() - first);
    for (Index k = 0; k < model_.predictors(); ++k) {
      const Vector w = curvature_->diagonal(k, k);
      const RowWeights weights{w.data(), w.sum()};
      for (Index slot = first; slot < set_.size(); ++slot) {
        const auto [column, predictor] = set_.in_slot(slot);
        if (predictor != k) continue;
        entries[slot - first] =
            column == kOnes ? weights.total : model_.design.weighted_square(column, weights);
      }
      model_.runtime().poll();
    }
    return entries;
  }

  // Calls visit(panel) on the columns from slot `first` on, a few at a time. A panel has the rows
  // down to the end of its own square.
  template <typename Visit>
  void for_each_panel(Index first, const Visit& visit) const {
    const Index count = set_.size() - first;
    if (count == 0) return;
    std::optional<SparseHessian> sparse;
    if (curvature_->is_rowwise() && is_sparse(model_.design)) sparse.emplace(set_, *curvature_);
    const bool is_paired = !sparse && model_.loss.is_shift_invariant() && pairs_.pays(set_, first);
    if (is_paired) pairs_.extend(set_, *curvature_);
    const Index width = sparse ? tuning::kSparsePanel : weighed_together(model_, count);
    const AlignedBlock storage(model_.rows(), sparse || is_paired ? 0 : std::min(width, count),
                               "A block of `x`");
    for (; first < set_.size(); first += width) {
      const Index end = std::min(set_.size(), first + width);
      Block panel = Block::Zero(end, end - first);
      if (sparse) {
        sparse->fill(panel);
      } else if (is_paired) {
        pairs_.fill(set_, panel);
      } else {
        for (Index k = 0; k < model_.predictors(); ++k) fill_rows(k, first, storage, panel);
      }
      visit(panel);
      model_.runtime().poll();
    }
  }

  // Extends a matrix of the first slots to all of them.
  void complete(Block& matrix) const {
    Index first = matrix.cols();
    require_memory(std::pow(static_cast<double>(set_.size()), 2), "The Hessian");
    matrix.conservativeResize(set_.size(), set_.size());
    for_each_panel(first, [&](const Block& panel) {
      matrix.block(0, first, panel.rows(), panel.cols()) = panel;
      matrix.block(first, 0, panel.cols(), first) = panel.topRows(first).transpose();
      first = panel.rows();
    });
  }

 private:
  // Fills in the rows of the panel that belong to predictor k.
  void fill_rows(Index k, Index first, const AlignedBlock& storage, Block& panel) const {
    Indices coupled;
    for (Index l = 0; l < model_.predictors(); ++l) {
      const Index begin = size_of(coupled);
      for (Index slot = first; curvature_->couples(k, l) && slot < panel.rows(); ++slot) {
        const auto [column, predictor] = set_.in_slot(slot);
        if (predictor != l) continue;
        copy_column(model_, column, storage.col(size_of(coupled)));
        coupled.push_back(slot - first);
      }
      const Index end = size_of(coupled);
      if (end > begin)
        curvature_->apply(k, l, storage.view(model_.rows(), end).rightCols(end - begin));
    }
    const auto weighted = storage.view(model_.rows(), size_of(coupled));
    if (model_.predictors() == 1) return set_.cross(k, weighted, panel);
    Block products = Block::Zero(panel.rows(), size_of(coupled));
    set_.cross(k, weighted, products);
    for (Index i = 0; i < size_of(coupled); ++i) panel.col(coupled[i]) += products.col(i);
  }

  const WorkingSet& set_;
  const Model& model_;
  std::unique_ptr<Curvature> curvature_;
  double mean_;
  // It only saves work for later panels.
  mutable PairProducts pairs_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_
