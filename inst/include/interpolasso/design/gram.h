// The cross products A'[A y] of a tall design.
#ifndef INTERPOLASSO_DESIGN_GRAM_H_
#define INTERPOLASSO_DESIGN_GRAM_H_

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/blocks.h"

namespace interpolasso {

// The sparse parts u_j of a design's columns (see Design::sparse_column), row by row. It starts
// empty, and takes the columns in their order.
class SparseRows {
 public:
  explicit SparseRows(const Design& design) : rows_(design.rows()) {
    std::vector<int> counts(design.rows());
    SparseVector column;
    for (const Index j : design.all_columns()) {
      design.sparse_column(j, column);
      for (const Index i : column.index) ++counts[i];
      design.runtime().poll();
    }
    const Index total = std::accumulate(counts.begin(), counts.end(), Index{0});
    require_memory(2 * static_cast<double>(total), "The rows of `x`");
    entries_.reset(new Entry[total]);
    Entry* next = entries_.get();
    for (Index i = 0; i < design.rows(); next += counts[i++]) rows_[i] = {next, next};
  }

  // Takes the places [begin, end) of column j, and adds to `sums` their products with the columns
  // before it.
  void take(Index j, const SparseVector& column, Index begin, Index end, double* sums) {
    constexpr Index kAhead = 12;
    const Index last = size_of(column.index) - 1;
    for (Index k = begin; k < end; ++k) {
      __builtin_prefetch(&rows_[column.index[std::min(k + 2 * kAhead, last)]]);
      const Row& upcoming = rows_[column.index[std::min(k + kAhead, last)]];
      __builtin_prefetch(upcoming.begin);
      __builtin_prefetch(upcoming.begin + (upcoming.end - upcoming.begin) / 2);
      __builtin_prefetch(upcoming.end);
      Row& row = rows_[column.index[k]];
      const double factor = column.value[k];
      for (const Entry* at = row.begin; at != row.end; ++at) sums[at->column] += factor * at->value;
      *row.end++ = {static_cast<int>(j), factor};
    }
  }

 private:
  // Memory traffic bounds the time, so an entry has no padding.
  struct __attribute__((packed)) Entry {
    int column;
    double value;
  };
  struct Row {
    Entry *begin, *end;
  };

  std::vector<Row> rows_;
  std::unique_ptr<Entry[]> entries_;
};

// Copies the upper triangle to the lower, in strips whose cache lines are used whole.
inline void mirror_upper(BlockSpan square) {
  constexpr Index kStrip = 16;
  for (Index first = 0; first < square.cols(); first += kStrip) {
    for (Index j = first + 1; j < square.cols(); ++j) {
      for (Index i = first; i < std::min(j, first + kStrip); ++i) square(j, i) = square(i, j);
    }
  }
}

// The upper triangle of A'A = U'U - mm', from the products of the nonzeros that share a row.
inline void fill_sparse_gram(const Design& design, BlockSpan gram) {
  SparseRows rows(design);
  const Index p = design.cols();
  // Equal terms, as in a factor's columns, round the same way, so long sums go in stretches.
  const Index stretch = std::max(rounding::kLongestPlainSum, p / 2);
  SparseVector column;
  Vector mean(p), sums(p);
  for (Index j = 0; j < p; ++j) {
    mean[j] = design.sparse_column(j, column);
    gram.col(j).head(j) = -mean[j] * mean.head(j);
    for (Index first = 0; first < size_of(column.index); first += stretch) {
      sums.head(j).setZero();
      rows.take(j, column, first, std::min(size_of(column.index), first + stretch), sums.data());
      gram.col(j).head(j) += sums.head(j);
      design.runtime().poll();
    }
    gram(j, j) = design.norm()[j] * design.norm()[j];
  }
}

// [A y]'[A y].
inline Block cross_products(const Design& design, const VectorView& y) {
  const Index p = design.cols();
  require_memory(static_cast<double>(p + 1) * static_cast<double>(p + 1), "The Gram matrix of `x`");
  Block products(p + 1, p + 1);
  if (is_thinly_stored(design)) {
    fill_sparse_gram(design, products.topLeftCorner(p, p));
    design.cross(design.all_columns(), y, products.col(p).head(p));
    products(p, p) = y.squaredNorm();
  } else {
    products.setZero();
    for_each_panel(design, 1, [&](Index first, BlockSpan panel) {
      panel.col(p) = y.segment(first, panel.rows());
      add_upper_gram(panel, 1, products, design.runtime());
    });
  }
  mirror_upper(products);
  return products;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_GRAM_H_
