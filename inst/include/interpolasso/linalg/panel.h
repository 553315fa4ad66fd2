// A matrix of kPanelWidth columns stored row by row, so that a row is one cache line and one
// vector operation. Sparse columns reach rows at random, and this serves eight vectors per visit.
#ifndef INTERPOLASSO_LINALG_PANEL_H_
#define INTERPOLASSO_LINALG_PANEL_H_

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "interpolasso/base/types.h"
#include "interpolasso/kernels/table.h"

namespace interpolasso {

using kernels::kPanelWidth;
using PanelRow = Eigen::Array<double, kPanelWidth, 1>;

class Panel {
 public:
  explicit Panel(Index rows = 0) : values_(rows * kPanelWidth) {}
  // The block fills the rows from `first` on, and the rest is 0.
  explicit Panel(const BlockView& block, Index first = 0) : Panel(first + block.rows()) {
    add(block, first);
  }

  Index rows() const { return size_of(values_) / kPanelWidth; }
  double* data() { return values_.data(); }
  const double* data() const { return values_.data(); }

  Eigen::Map<PanelRow, Eigen::Aligned64> operator[](Index i) {
    return Eigen::Map<PanelRow, Eigen::Aligned64>(data() + i * kPanelWidth);
  }
  Eigen::Map<const PanelRow, Eigen::Aligned64> operator[](Index i) const {
    return Eigen::Map<const PanelRow, Eigen::Aligned64>(data() + i * kPanelWidth);
  }

  // New rows are 0.
  void resize(Index rows) { values_.resize(rows * kPanelWidth); }
  void set_zero() { std::fill(values_.begin(), values_.end(), 0.0); }

  void add(const BlockView& block, Index first = 0) {
    for (Index i = 0; i < block.rows(); ++i) {
      double* row = data() + (first + i) * kPanelWidth;
      for (Index k = 0; k < block.cols(); ++k) row[k] += block(i, k);
    }
  }

  // Adds the rows from `first` on, and as many columns as `block` has, to `block`.
  void add_to(BlockSpan block, Index first = 0) const {
    for (Index i = 0; i < block.rows(); ++i) {
      for (Index k = 0; k < block.cols(); ++k)
        block(i, k) += values_[(first + i) * kPanelWidth + k];
    }
  }

 private:
  std::vector<double, boost::alignment::aligned_allocator<double, 64>> values_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_PANEL_H_
