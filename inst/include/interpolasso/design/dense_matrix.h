// A column-major array of doubles that someone else owns, in memory or mapped from a file.
#ifndef INTERPOLASSO_DESIGN_DENSE_MATRIX_H_
#define INTERPOLASSO_DESIGN_DENSE_MATRIX_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/design/matrix.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {

class DenseMatrix : public Matrix {
 public:
  DenseMatrix(const double* data, Index rows, Index cols, Index stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  DenseMatrix(const double* data, Index rows, Index cols) : DenseMatrix(data, rows, cols, rows) {}
  // Columns that lie apart, as a data frame's do.
  DenseMatrix(std::vector<const double*> starts, Index rows)
      : DenseMatrix(nullptr, rows, size_of(starts)) {
    starts_ = std::move(starts);
  }

  Index rows() const override { return rows_; }
  Index cols() const override { return cols_; }
  double stored() const override { return static_cast<double>(rows_ * cols_); }

  double entry(Index row, Index column) const override { return start(column)[row]; }

  void copy_column(Index column, double* out) const override {
    std::copy_n(start(column), rows_, out);
  }

  void copy_segment(Index column, Index first, Index count, double* out) const override {
    std::copy_n(start(column) + first, count, out);
  }

  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    return kernels::active().sums(rows_, start(column), shift, weights.values);
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    interpolasso::add_cross(columns(selection), r, 1, out, runtime);
  }

  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    interpolasso::add_product(columns(selection), as_is(b), 1, out, runtime);
  }

 private:
  const double* start(Index column) const {
    return starts_.empty() ? data_ + column * stride_ : starts_[column];
  }

  kernels::Columns columns(const Selection& selection) const {
    const double* const* starts = starts_.empty() ? nullptr : starts_.data();
    return {data_, stride_, selection.count, selection.index, selection.shift, starts};
  }

  const double* data_;
  Index rows_, cols_, stride_;
  std::vector<const double*> starts_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_DENSE_MATRIX_H_
