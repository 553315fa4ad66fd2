// A column-major array of doubles that someone else owns, in memory or mapped from a file.
#ifndef INTERPOLASSO_DESIGN_DENSE_MATRIX_H_
#define INTERPOLASSO_DESIGN_DENSE_MATRIX_H_

#include <algorithm>

#include "interpolasso/design/matrix.h"
#include "interpolasso/support/products.h"

namespace interpolasso {

class DenseMatrix : public Matrix {
 public:
  DenseMatrix(const double* data, Index rows, Index cols, Index stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  DenseMatrix(const double* data, Index rows, Index cols) : DenseMatrix(data, rows, cols, rows) {}

  Index rows() const override { return rows_; }
  Index cols() const override { return cols_; }
  double stored() const override { return static_cast<double>(rows_ * cols_); }

  double entry(Index row, Index column) const override { return data_[row + column * stride_]; }

  void copy_column(Index column, double* out) const override {
    std::copy_n(data_ + column * stride_, rows_, out);
  }

  void copy_segment(Index column, Index first, Index count, double* out) const override {
    std::copy_n(data_ + first + column * stride_, count, out);
  }

  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    return kernels::active().sums(rows_, data_ + column * stride_, shift, weights.values);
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
  kernels::Columns columns(const Selection& selection) const {
    return {data_, stride_, selection.count, selection.index, selection.shift};
  }

  const double* data_;
  Index rows_, cols_, stride_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_DENSE_MATRIX_H_
