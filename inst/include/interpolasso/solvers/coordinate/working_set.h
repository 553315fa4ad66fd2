// The columns that coordinate descent works on, and the sweeper that suits their number.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/solvers/coordinate/dense_sweepers.h"
#include "interpolasso/solvers/coordinate/sparse_sweeper.h"

namespace interpolasso::lasso::coordinate {

inline bool is_sparse(const Design& design) {
  return design.stored() < 0.3 * static_cast<double>(design.rows() * design.cols());
}

class WorkingSet {
 public:
  explicit WorkingSet(const Quadratic& quadratic)
      : design_(quadratic.design), position_(design_.cols(), -1) {
    const Design& design = design_;
    // Up to here a Gram matrix is cheaper to sweep than the columns, and about as small.
    const double entries = design.stored() / static_cast<double>(design.cols());
    gram_limit_ = std::min(design.cols(), static_cast<Index>(2 * entries));
    gram_limit_ = std::min(gram_limit_, static_cast<Index>(std::sqrt(memory_ceiling() / 32)));
    if (!quadratic.is_least_squares()) gram_limit_ = design.cols();
    sweeper_ = std::make_unique<GramSweeper>(quadratic, gram_limit_);
  }

  const Indices& columns() const { return columns_; }
  Index size() const { return size_of(columns_); }
  // -1 for a column outside the set.
  Index position(Index column) const { return position_[column]; }
  const Sweeper& sweeper() const { return *sweeper_; }

  // `kept` are increasing positions.
  void revise(const Indices& kept, const Indices& added) {
    for (const Index j : columns_) position_[j] = -1;
    for (Index k = 0; k < size_of(kept); ++k) columns_[k] = columns_[kept[k]];
    columns_.resize(kept.size());
    columns_.insert(columns_.end(), added.begin(), added.end());
    for (Index k = 0; k < size(); ++k) position_[columns_[k]] = k;
    if (!sweeper_->images_are_gram_products() || size() <= gram_limit_) {
      return sweeper_->revise(kept, columns_);
    }
    if (is_sparse(design_)) {
      sweeper_ = std::make_unique<SparseSweeper>(design_);
    } else {
      sweeper_ = std::make_unique<DenseSweeper>(design_);
    }
    sweeper_->revise({}, columns_);
  }

 private:
  const Design& design_;
  Indices columns_, position_;
  Index gram_limit_;
  std::unique_ptr<Sweeper> sweeper_;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_WORKING_SET_H_
