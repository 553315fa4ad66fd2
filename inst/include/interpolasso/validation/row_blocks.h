// Scattered rows of X, such as a fold's, as a series of small dense blocks.
#ifndef INTERPOLASSO_VALIDATION_ROW_BLOCKS_H_
#define INTERPOLASSO_VALIDATION_ROW_BLOCKS_H_

#include <algorithm>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/dense_matrix.h"

namespace interpolasso::validation {

// Calls visit(part, X[part, columns]) for consecutive parts of `rows`, which must increase. The
// visitor's own work takes `spare` more doubles for each row.
template <typename Visit>
void for_each_row_block(const Matrix& x, const Indices& rows, const Indices& columns, Index spare,
                        Runtime& runtime, const Visit& visit) {
  const Index width = size_of(columns);
  const Index most =
      std::max(tuning::kFewestBlockRows, tuning::kFoldBlockEntries / (1 + width + spare));
  Block block(std::min(most, size_of(rows)), width);
  Vector span;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = first + std::min(most, rows.end() - first);
    const Indices part(first, std::lower_bound(first, last, *first + tuning::kLongestRowSpan));
    // Every storage copies a stretch of a column far sooner than it finds single entries.
    span.resize(part.back() - part.front() + 1);
    for (Index k = 0; k < width; ++k) {
      x.copy_segment(columns[k], part.front(), span.size(), span.data());
      for (Index i = 0; i < size_of(part); ++i) block(i, k) = span[part[i] - part.front()];
      runtime.poll();
    }
    visit(part, DenseMatrix(block.data(), size_of(part), width, block.rows()));
    runtime.poll();
    first += size_of(part);
  }
}

// The values of these rows. Empty weights stay empty.
inline Vector row_values(const VectorView& values, const Indices& rows) {
  Vector picked(values.size() == 0 ? 0 : size_of(rows));
  for (Index i = 0; i < picked.size(); ++i) picked[i] = values[rows[i]];
  return picked;
}

inline Block row_block(const BlockView& values, const Indices& rows) {
  Block picked(size_of(rows), values.cols());
  for (Index k = 0; k < picked.cols(); ++k) {
    for (Index i = 0; i < picked.rows(); ++i) picked(i, k) = values(rows[i], k);
  }
  return picked;
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_ROW_BLOCKS_H_
