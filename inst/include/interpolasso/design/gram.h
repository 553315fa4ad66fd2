// The cross products A'[A y] of a tall design.
#ifndef INTERPOLASSO_DESIGN_GRAM_H_
#define INTERPOLASSO_DESIGN_GRAM_H_

#include <algorithm>
#include <memory>
#include <numeric>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/design/blocks.h"

namespace interpolasso {

// The sparse parts u_j of a design's columns (see Design::sparse_column), row by row.
class SparseRows {
 public:
  explicit SparseRows(const Design& design) : start_(design.rows() + 2, 0), mean(design.cols()) {
    SparseVector column;
    for (const Index j : design.all_columns()) {
      mean[j] = design.sparse_column(j, column);
      for (const Index i : column.index) ++start_[i + 2];
      design.runtime().poll();
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    require_memory(2 * static_cast<double>(start_.back()), "The rows of `x`");
    entries_.reset(new Entry[start_.back()]);
    for (const Index j : design.all_columns()) {
      design.sparse_column(j, column);
      for (Index k = 0; k < size_of(column.index); ++k) {
        entries_[start_[column.index[k] + 1]++] = {j, column.value[k]};
      }
      design.runtime().poll();
    }
  }

  // sums += the rows, each times its entry in the places [begin, end) of `column`.
  void add_rows(const SparseVector& column, Index begin, Index end, double* sums) const {
    constexpr Index kAhead = 8;
    const Index last = size_of(column.index) - 1;
    for (Index k = begin; k < end; ++k) {
      __builtin_prefetch(&start_[column.index[std::min(k + 2 * kAhead, last)]]);
      const Index upcoming = column.index[std::min(k + kAhead, last)];
      __builtin_prefetch(&entries_[start_[upcoming]]);
      __builtin_prefetch(&entries_[(start_[upcoming] + start_[upcoming + 1]) / 2]);
      __builtin_prefetch(&entries_[start_[upcoming + 1] - 1]);
      const Index i = column.index[k];
      const double factor = column.value[k];
      for (Index at = start_[i], stop = start_[i + 1]; at < stop; ++at) {
        sums[entries_[at].column] += factor * entries_[at].value;
      }
    }
  }

 private:
  struct Entry {
    Index column;
    double value;
  };

  Indices start_;
  std::unique_ptr<Entry[]> entries_;

 public:
  // The m_j.
  Vector mean;
};

// A'A = U'U - mm', from the products of the nonzeros that share a row.
inline void fill_sparse_gram(const Design& design, BlockSpan gram) {
  const SparseRows rows(design);
  const Index p = design.cols();
  // Equal terms, as in a factor's columns, round the same way, so long sums go in stretches.
  const Index stretch = std::max(rounding::kLongestPlainSum, p / 2);
  const double cost =
      product_cost(design.stored() * design.stored(), 0) / static_cast<double>(design.rows());
  design.runtime().split(p, 1, tuning::kSparseEntryCost * cost, [&](Index begin, Index end) {
    SparseVector column;
    Vector sums(p);
    for (Index j = begin; j < end; ++j) {
      design.sparse_column(j, column);
      gram.col(j) = -rows.mean[j] * rows.mean;
      for (Index first = 0; first < size_of(column.index); first += stretch) {
        sums.setZero();
        rows.add_rows(column, first, std::min(size_of(column.index), first + stretch), sums.data());
        gram.col(j) += sums;
      }
      gram(j, j) = design.norm()[j] * design.norm()[j];
    }
  });
}

// [A y]'[A y], of which the last row is not to be read but for its last entry.
inline Block cross_products(const Design& design, const VectorView& y) {
  const Index p = design.cols();
  require_memory(static_cast<double>(p + 1) * static_cast<double>(p + 1), "The Gram matrix of `x`");
  Block products(p + 1, p + 1);
  if (is_thinly_stored(design)) {
    fill_sparse_gram(design, products.topLeftCorner(p, p));
    design.cross(design.all_columns(), y, products.col(p).head(p));
    products(p, p) = y.squaredNorm();
    return products;
  }
  products.setZero();
  for_each_panel(design, 1, [&](Index first, BlockSpan panel) {
    panel.col(p) = y.segment(first, panel.rows());
    add_upper_gram(panel, 1, products, design.runtime());
  });
  products.triangularView<Eigen::StrictlyLower>() = products.transpose();
  return products;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_GRAM_H_
