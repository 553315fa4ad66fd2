// A matrix of a few columns stored row by row, so that a row is one or two cache lines. Sparse
// columns reach rows at random, and this serves 8 or 16 vectors in each visit.
#ifndef INTERPOLASSO_LINALG_PANEL_H_
#define INTERPOLASSO_LINALG_PANEL_H_

#include <algorithm>

#include "interpolasso/base/scratch.h"
#include "interpolasso/base/types.h"
#include "interpolasso/kernels/table.h"

namespace interpolasso {

class Panel {
 public:
  // Zeros, with room for up to kernels::kWidePanel columns.
  Panel(Index rows, Index cols)
      : width_(cols <= kernels::kNarrowPanel ? kernels::kNarrowPanel : kernels::kWidePanel),
        values_(rows * width_) {
    std::fill_n(data(), rows * width_, 0.0);
  }

  Index width() const { return width_; }
  double* data() const { return values_.data(); }

  // The block becomes the rows from `first` on.
  void set(const BlockView& block, Index first = 0) {
    pair_with(block, first, [](double& own, double other) { own = other; });
  }

  // Adds the rows from `first` on to `block`.
  void add_to(BlockSpan block, Index first = 0) const {
    pair_with(block, first, [](double own, double& other) { other += own; });
  }

 private:
  // A few rows at a time, so that whole cache lines of both are used while they are near.
  template <typename View, typename Visit>
  void pair_with(View& block, Index first, const Visit& visit) const {
    constexpr Index kStretch = 64;
    for (Index begin = 0; begin < block.rows(); begin += kStretch) {
      const Index count = std::min(kStretch, block.rows() - begin), width = width_;
      for (Index k = 0; k < block.cols(); ++k) {
        double* own = data() + (first + begin) * width + k;
        auto* other = block.col(k).data() + begin;
        for (Index i = 0; i < count; ++i) visit(own[i * width], other[i]);
      }
    }
  }

  Index width_;
  Scratch values_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_PANEL_H_
