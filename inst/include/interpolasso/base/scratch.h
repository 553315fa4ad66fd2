// Uninitialised doubles that start on a cache line, which the kernels read fastest.
#ifndef INTERPOLASSO_BASE_SCRATCH_H_
#define INTERPOLASSO_BASE_SCRATCH_H_

#include <memory>

#include "interpolasso/base/index.h"

namespace interpolasso {

class Scratch {
 public:
  // Doubles in a cache line.
  static constexpr Index kLine = 8;

  Scratch() = default;
  explicit Scratch(Index count) : storage_(new double[count + kLine]) {
    const std::size_t used = count * sizeof(double);
    std::size_t space = used + kLine * sizeof(double);
    void* start = storage_.get();
    data_ = static_cast<double*>(std::align(kLine * sizeof(double), used, start, space));
  }

  double* data() const { return data_; }

 private:
  std::unique_ptr<double[]> storage_;
  double* data_ = nullptr;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_SCRATCH_H_
