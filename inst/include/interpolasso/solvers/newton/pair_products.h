// The Hessian of a loss in which only differences between predictors count. Each block Z'W_kl Z is
// symmetric, and those of one predictor sum to 0. So where most columns are in most predictors, the
// products for the pairs k < l give all entries for a fraction of the work.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_PAIR_PRODUCTS_H_
#define INTERPOLASSO_SOLVERS_NEWTON_PAIR_PRODUCTS_H_

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "interpolasso/design/gram.h"
#include "interpolasso/solvers/newton/selection.h"

namespace interpolasso::lasso::newton {

// How many dense columns are weighed at once, if there are `count` in all.
inline Index weighed_together(const Model& model, Index count) {
  const Index most = std::clamp(tuning::kAdmittedEntries / model.rows(), tuning::kFewestAdmitted,
                                tuning::kMostAdmitted);
  return round_up(ceil_divide(count, ceil_divide(count, most)), Scratch::kLine);
}

inline void copy_column(const Model& model, Index column, double* out) {
  if (column != kOnes) return model.design.copy_unweighted(column, out);
  std::fill_n(out, model.rows(), 1.0);
}

class PairProducts {
 public:
  static Index pairs(const Model& model) {
    return model.predictors() * (model.predictors() - 1) / 2;
  }

  // Whether it finds the slots from `first` on with fewer products than one for each entry.
  bool pays(const WorkingSet& set, Index first) const {
    Indices added;
    for (Index slot = 0; slot < set.size(); ++slot) {
      if (place_.count(set.in_slot(slot).column) == 0) added.push_back(set.in_slot(slot).column);
    }
    sort_uniquely(added);
    const Index known = size_of(columns_), all = known + size_of(added);
    return pairs(set.model) * (all * all - known * known) <=
           set.size() * set.size() - first * first;
  }

  // Takes in all columns of the set.
  void extend(const WorkingSet& set, const Curvature& curvature) {
    const Model& model = set.model;
    const Index known = size_of(columns_);
    for (Index slot = size_of(place_of_slot_); slot < set.size(); ++slot) {
      const auto [at, is_new] = place_.emplace(set.in_slot(slot).column, size_of(columns_));
      if (is_new) columns_.push_back(at->first);
      place_of_slot_.push_back(at->second);
    }
    const Index count = size_of(columns_);
    if (count == known) return;
    products_.resize(pairs(model));
    for (Block& product : products_) product.conservativeResize(count, count);
    const Index width = weighed_together(model, count - known);
    const AlignedBlock storage(model.rows(), width, "A block of `x`");
    for (Index first = known; first < count; first += width) {
      for (Index l = 1; l < model.predictors(); ++l) {
        for (Index k = 0; k < l; ++k) {
          BlockSpan weighed = storage.view(model.rows(), std::min(width, count - first));
          for (Index i = 0; i < weighed.cols(); ++i)
            copy_column(model, columns_[first + i], &weighed(0, i));
          curvature.apply(k, l, weighed);
          cross(model, weighed,
                products_[pair(k, l)].block(0, first, first + weighed.cols(), weighed.cols()));
          model.runtime().poll();
        }
      }
    }
    for (Block& product : products_) mirror_upper(product);
  }

  // The columns of the panel are those of its last rows.
  void fill(const WorkingSet& set, Block& panel) const {
    const Index first = panel.rows() - panel.cols();
    Block entries(size_of(columns_), set.model.predictors());
    for (Index slot = first; slot < panel.rows(); ++slot) {
      const Index l = set.in_slot(slot).predictor;
      entries.col(l).setZero();
      for (Index k = 0; k < entries.cols(); ++k) {
        if (k == l) continue;
        entries.col(k) = products_[pair(std::min(k, l), std::max(k, l))].col(place_of_slot_[slot]);
        entries.col(l) -= entries.col(k);
      }
      for (Index i = 0; i < panel.rows(); ++i) {
        panel(i, slot - first) = entries(place_of_slot_[i], set.in_slot(i).predictor);
      }
    }
  }

 private:
  static Index pair(Index k, Index l) { return l * (l - 1) / 2 + k; }

  // With as many of the first columns as `out` has rows.
  void cross(const Model& model, const BlockView& weighed, BlockSpan out) const {
    const Vector sums = column_sums(weighed);
    const auto begin = columns_.begin(), end = begin + out.rows(),
               ones = std::find(begin, end, kOnes);
    model.design.cross_unweighted({begin, ones}, weighed, sums, out.topRows(ones - begin));
    if (ones == end) return;
    out.row(ones - begin) = sums;
    model.design.cross_unweighted({ones + 1, end}, weighed, sums, out.bottomRows(end - ones - 1));
  }

  Indices columns_, place_of_slot_;
  std::unordered_map<Index, Index> place_;
  std::vector<Block> products_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_PAIR_PRODUCTS_H_
