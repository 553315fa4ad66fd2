// The loss's Hessian Z'WZ in the slots of a working set, at one point.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_
#define INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_

#include <algorithm>
#include <cmath>
#include <memory>

#include "interpolasso/base/tuning.h"
#include "interpolasso/solvers/newton/selection.h"

namespace interpolasso::lasso::newton {

class Hessian {
 public:
  Hessian(const WorkingSet& set, const BlockView& eta)
      : set_(set),
        model_(set.model),
        curvature_(model_.loss.curvature(eta)),
        mean_(model_.mean_curvature(*curvature_)) {
    if (!(mean_ > 0)) mean_ = rounding::kLeastCurvature * model_.null_curvature;
  }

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
    const Index most = std::clamp(tuning::kAdmittedEntries / model_.rows(), tuning::kFewestAdmitted,
                                  tuning::kMostAdmitted);
    const Index width = round_up(ceil_divide(count, ceil_divide(count, most)), Scratch::kLine);
    const AlignedBlock storage(model_.rows(), std::min(width, count), "A block of `x`");
    for (; first < set_.size(); first += width) {
      const Index end = std::min(set_.size(), first + width);
      Block panel = Block::Zero(end, end - first);
      for (Index k = 0; k < model_.predictors(); ++k) fill_rows(k, first, storage, panel);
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
        double* out = storage.col(size_of(coupled));
        if (column == kOnes) {
          std::fill_n(out, model_.rows(), 1.0);
        } else {
          model_.design.copy_unweighted(column, out);
        }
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
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_HESSIAN_H_
