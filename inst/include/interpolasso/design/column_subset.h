// Some columns of a matrix, as a matrix: column j is column columns[j] of the whole.
#ifndef INTERPOLASSO_DESIGN_COLUMN_SUBSET_H_
#define INTERPOLASSO_DESIGN_COLUMN_SUBSET_H_

#include <utility>

#include "interpolasso/design/matrix.h"

namespace interpolasso {

// The columns that have an entry other than 0.
inline Indices nonempty_columns(const Matrix& x) {
  Indices columns;
  SparseVector entries;
  for (Index j = 0; j < x.cols(); ++j) {
    x.append_nonzeros(j, entries);
    if (entries.index.empty()) continue;
    columns.push_back(j);
    entries.index.clear();
    entries.value.clear();
  }
  return columns;
}

// The columns that are left out must be empty.
class ColumnSubset final : public Matrix {
 public:
  ColumnSubset(const Matrix& whole, Indices columns)
      : whole_(whole), columns_(std::move(columns)) {}

  const Indices& columns() const { return columns_; }

  Index rows() const override { return whole_.rows(); }
  Index cols() const override { return size_of(columns_); }
  double stored() const override { return whole_.stored(); }

  double entry(Index row, Index column) const override {
    return whole_.entry(row, columns_[column]);
  }
  void copy_column(Index column, double* out) const override {
    whole_.copy_column(columns_[column], out);
  }
  void append_nonzeros(Index column, SparseVector& out) const override {
    whole_.append_nonzeros(columns_[column], out);
  }
  void copy_segment(Index column, Index first, Index count, double* out) const override {
    whole_.copy_segment(columns_[column], first, count, out);
  }
  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    return whole_.sums(columns_[column], shift, weights);
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    const Indices index = in_whole(selection);
    whole_.add_cross({index.data(), selection.shift, selection.count}, r, out, runtime);
  }
  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    const Indices index = in_whole(selection);
    whole_.add_product({index.data(), selection.shift, selection.count}, b, out, runtime);
  }

 private:
  Indices in_whole(const Selection& selection) const {
    Indices index(selection.count);
    for (Index k = 0; k < selection.count; ++k) index[k] = columns_[selection.index[k]];
    return index;
  }

  const Matrix& whole_;
  Indices columns_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_COLUMN_SUBSET_H_
