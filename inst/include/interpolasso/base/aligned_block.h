// An uninitialised matrix whose columns start on cache lines.
#ifndef INTERPOLASSO_BASE_ALIGNED_BLOCK_H_
#define INTERPOLASSO_BASE_ALIGNED_BLOCK_H_

#include "interpolasso/base/memory.h"
#include "interpolasso/base/scratch.h"
#include "interpolasso/base/types.h"

namespace interpolasso {

class AlignedBlock {
 public:
  using View = Eigen::Map<Block, Eigen::Unaligned, Eigen::OuterStride<>>;

  AlignedBlock() = default;

  // An odd number of lines in a column spreads a row over all the cache's sets.
  AlignedBlock(Index rows, Index cols, const char* what)
      : stride_((ceil_divide(rows, kLine) | 1) * kLine), cols_(cols) {
    require_memory(static_cast<double>(stride_) * static_cast<double>(cols), what);
    storage_ = Scratch(stride_ * cols);
  }

  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  double* col(Index j) const { return storage_.data() + j * stride_; }
  View view(Index rows, Index cols) const {
    return {storage_.data(), rows, cols, Eigen::OuterStride<>(stride_)};
  }

 private:
  static constexpr Index kLine = Scratch::kLine;

  Scratch storage_;
  Index stride_ = kLine, cols_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_ALIGNED_BLOCK_H_
