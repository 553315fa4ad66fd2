// Gram matrices B'B, of which only one triangle needs computing.
#ifndef INTERPOLASSO_LINALG_GRAM_H_
#define INTERPOLASSO_LINALG_GRAM_H_

#include <algorithm>

#include "interpolasso/linalg/products.h"

namespace interpolasso {

// The upper triangle of C += alpha B'B. A band below the diagonal is written too.
inline void add_upper_gram(const BlockView& b, double alpha, BlockSpan c, Runtime& runtime) {
  for (Index first = 0; first < b.cols(); first += kSplitUnit) {
    runtime.poll();
    const Index width = std::min(kSplitUnit, b.cols() - first);
    add_cross(columns_of(b.leftCols(first + width)), b.middleCols(first, width), alpha,
              c.block(0, first, first + width, width), runtime);
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_GRAM_H_
