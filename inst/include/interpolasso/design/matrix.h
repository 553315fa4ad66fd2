// How X is stored. Algorithms see it only through Design.
#ifndef INTERPOLASSO_DESIGN_MATRIX_H_
#define INTERPOLASSO_DESIGN_MATRIX_H_

#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"
#include "interpolasso/kernels/table.h"

namespace interpolasso {

// Column i of a selection is column index[i] of the matrix, less shift[i]. A null shift means 0.
// A shift other than 0 makes a sparse column as slow as a dense one.
struct Selection {
  const Index* index;
  const double* shift;
  Index count;
};

// Row weights, and their sum over the whole of X even where they are passed to one of its chunks.
// Null values mean ones.
struct RowWeights {
  const double* values;
  double total;
};

// Every method may be called from several threads at once.
class Matrix {
 public:
  virtual ~Matrix() = default;

  virtual Index rows() const = 0;
  virtual Index cols() const = 0;
  // How many entries a pass over the matrix reads.
  virtual double stored() const = 0;

  virtual double entry(Index row, Index column) const = 0;
  virtual void copy_column(Index column, double* out) const = 0;
  // Appends a column's nonzeros, in the order of their rows.
  virtual void append_nonzeros(Index column, SparseVector& out) const {
    Vector values(rows());
    copy_column(column, values.data());
    for (Index row = 0; row < values.size(); ++row) {
      if (values[row] == 0) continue;
      out.index.push_back(row);
      out.value.push_back(values[row]);
    }
  }

  // `count` entries of a column, from row `first` on.
  virtual void copy_segment(Index column, Index first, Index count, double* out) const {
    for (Index i = 0; i < count; ++i) out[i] = entry(first + i, column);
  }
  // The sums of w (x - shift) and w (x - shift)^2 down a column.
  virtual kernels::Sums sums(Index column, double shift, const RowWeights& weights) const = 0;
  // out += S'r for the selection S.
  virtual void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                         Runtime& runtime) const = 0;
  // out += S b.
  virtual void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                           Runtime& runtime) const = 0;

  // The mean that was taken from a column before it was stored. The column still has the rounding
  // errors of that size, and so will the predictions of a fit.
  double removed_mean(Index column) const {
    return column < removed_means_.size() ? removed_means_[column] : 0;
  }
  void set_removed_means(const VectorView& means) { removed_means_ = means; }

 private:
  Vector removed_means_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_MATRIX_H_
