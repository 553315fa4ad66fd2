// Any number of ranges of another matrix's rows, one below the other. Each column is gathered as it
// is read, since products on many short chunks are slow.
#ifndef INTERPOLASSO_DESIGN_ROW_RANGES_H_
#define INTERPOLASSO_DESIGN_ROW_RANGES_H_

#include <algorithm>
#include <memory>
#include <utility>

#include "interpolasso/design/expanded_matrix.h"

namespace interpolasso {

class RowRanges final : public ExpandedMatrix {
 public:
  explicit RowRanges(std::unique_ptr<Matrix> whole) : whole_(std::move(whole)) {}

  // Appends `count` rows of the whole, from row `first` on.
  void append(Index first, Index count) {
    if (count == 0) return;
    source_.push_back(first);
    start_.push_back(rows() + count);
  }

  Index rows() const override { return start_.back(); }
  Index cols() const override { return whole_->cols(); }
  double stored() const override { return static_cast<double>(rows() * cols()); }

  double entry(Index row, Index column) const override {
    const Index k = range_of(row);
    return whole_->entry(source_[k] + row - start_[k], column);
  }

  void copy_column(Index column, double* out) const override {
    copy_segment(column, 0, rows(), out);
  }

  void copy_segment(Index column, Index first, Index count, double* out) const override {
    const Index end = first + count;
    for (Index row = first, k = range_of(first); row < end; row = start_[++k]) {
      whole_->copy_segment(column, source_[k] + row - start_[k], std::min(start_[k + 1], end) - row,
                           out + (row - first));
    }
  }

 private:
  Index range_of(Index row) const {
    return std::upper_bound(start_.begin(), start_.end(), row) - start_.begin() - 1;
  }

  std::unique_ptr<Matrix> whole_;
  // Where each range begins in the whole, and where here.
  Indices source_, start_{0};
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_ROW_RANGES_H_
