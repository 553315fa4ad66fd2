// Uninitialised storage whose columns start on cache lines, which the kernels read fastest.
#ifndef INTERPOLASSO_SUPPORT_ALIGNED_BLOCK_H_
#define INTERPOLASSO_SUPPORT_ALIGNED_BLOCK_H_

#include <memory>

#include "interpolasso/support/memory.h"
#include "interpolasso/support/types.h"

namespace interpolasso {

class AlignedBlock {
 public:
  using View = Eigen::Map<Block, Eigen::Unaligned, Eigen::OuterStride<>>;

  AlignedBlock() = default;

  // An odd number of lines in a column spreads a row over all the cache's sets.
  AlignedBlock(Index rows, Index cols, const char* what)
      : stride_((ceil_divide(rows, kLine) | 1) * kLine), cols_(cols) {
    require_memory(static_cast<double>(stride_) * static_cast<double>(cols), what);
    const std::size_t used = stride_ * cols * sizeof(double);
    std::size_t space = used + kLine * sizeof(double);
    storage_.reset(new double[space / sizeof(double)]);
    void* start = storage_.get();
    data_ = static_cast<double*>(std::align(kLine * sizeof(double), used, start, space));
  }

  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  double* col(Index j) const { return data_ + j * stride_; }
  View view(Index rows, Index cols) const {
    return {data_, rows, cols, Eigen::OuterStride<>(stride_)};
  }

 private:
  static constexpr Index kLine = 8;

  std::unique_ptr<double[]> storage_;
  double* data_ = nullptr;
  Index stride_ = kLine, cols_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_SUPPORT_ALIGNED_BLOCK_H_
