// The cross products A'[A y] of a tall design.
#ifndef INTERPOLASSO_DESIGN_GRAM_H_
#define INTERPOLASSO_DESIGN_GRAM_H_

#include <algorithm>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/blocks.h"
#include "interpolasso/design/sparse_rows.h"

namespace interpolasso {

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
  SparseRows rows(design, design.all_columns());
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
