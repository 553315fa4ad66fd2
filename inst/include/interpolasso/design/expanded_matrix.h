// A matrix whose columns are not arrays of doubles. It needs only copy_column(): the rest expands
// a few columns at a time and runs the dense kernels on them.
#ifndef INTERPOLASSO_DESIGN_EXPANDED_MATRIX_H_
#define INTERPOLASSO_DESIGN_EXPANDED_MATRIX_H_

#include <algorithm>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/matrix.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {

class ExpandedMatrix : public Matrix {
 public:
  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    Vector values(rows());
    copy_column(column, values.data());
    return kernels::active().sums(rows(), values.data(), shift, weights.values);
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    const double cost = product_cost(static_cast<double>(rows() * selection.count), r.cols());
    runtime.split(selection.count, kSplitUnit, cost, [&](Index begin, Index end) {
      expand(selection, begin, end, [&](Index first, const kernels::Columns& block) {
        kernels::active().cross(rows(), block, columns_of(r), 1, out.data() + first,
                                out.outerStride());
      });
    });
  }

  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    expand(selection, 0, selection.count, [&](Index first, const kernels::Columns& block) {
      runtime.poll();
      interpolasso::add_product(block, as_is(b.middleRows(first, block.count)), 1, out, runtime);
    });
  }

 private:
  // Calls use(first, block) on consecutive blocks of the selection, each small enough for a cache.
  template <typename Use>
  void expand(const Selection& selection, Index begin, Index end, const Use& use) const {
    // The kernels take this many columns at a time.
    constexpr Index kTile = 4;
    const Index width =
        std::min(end - begin, round_up(ceil_divide(tuning::kExpandedEntries, rows() + 1), kTile));
    Block block(rows(), width);
    for (Index first = begin; first < end; first += width) {
      const Index count = std::min(width, end - first);
      for (Index i = 0; i < count; ++i)
        copy_column(selection.index[first + i], block.col(i).data());
      use(first, kernels::Columns{block.data(), rows(), count, nullptr,
                                  selection.shift != nullptr ? selection.shift + first : nullptr});
    }
  }
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_EXPANDED_MATRIX_H_
