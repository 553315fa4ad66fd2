// Columns of a numeric type narrower than double, or of doubles that lie apart, which someone
// else owns.
#ifndef INTERPOLASSO_DESIGN_NARROW_MATRIX_H_
#define INTERPOLASSO_DESIGN_NARROW_MATRIX_H_

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "interpolasso/design/expanded_matrix.h"

namespace interpolasso {

template <typename Value>
class NarrowMatrix : public ExpandedMatrix {
 public:
  // Entries equal to `missing` read as NaN, and so are refused by Design.
  NarrowMatrix(std::vector<const Value*> columns, Index rows,
               double missing = std::numeric_limits<double>::quiet_NaN())
      : columns_(std::move(columns)), rows_(rows), missing_(missing) {}

  Index rows() const override { return rows_; }
  Index cols() const override { return size_of(columns_); }
  double stored() const override { return static_cast<double>(rows_ * cols()); }

  double entry(Index row, Index column) const override {
    return widen(columns_[column][row], missing_);
  }

  void copy_column(Index column, double* out) const override {
    copy_segment(column, 0, rows_, out);
  }

  void copy_segment(Index column, Index first, Index count, double* out) const override {
    // Fixed-length runs, which compilers vectorise at -O2.
    constexpr Index kRun = 16;
    const Value* values = columns_[column] + first;
    const double missing = missing_;
    Index row = 0;
    for (; row + kRun <= count; row += kRun) {
      Value run[kRun];
      std::copy_n(values + row, kRun, run);
      for (Index i = 0; i < kRun; ++i) out[row + i] = widen(run[i], missing);
    }
    for (; row < count; ++row) out[row] = widen(values[row], missing);
  }

 private:
  static double widen(Value value, double missing) {
    const auto wide = static_cast<double>(value);
    return wide == missing ? std::numeric_limits<double>::quiet_NaN() : wide;
  }

  std::vector<const Value*> columns_;
  Index rows_;
  double missing_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_NARROW_MATRIX_H_
