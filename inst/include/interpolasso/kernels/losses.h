// The kernels of the losses. Each finds a weighted sum of the rows' losses and its negative
// gradient in one pass. A row of weight 0 adds nothing to either, whatever its eta.
#ifndef INTERPOLASSO_KERNELS_LOSSES_H_
#define INTERPOLASSO_KERNELS_LOSSES_H_

#include "interpolasso/base/index.h"

namespace interpolasso::kernels {

// Below this, exp() gives 0. Its products with weights then stay clear of subnormal numbers, which
// are slow on many processors.
inline constexpr double kLeastExponent = -650;

struct Responses {
  Index rows;
  const double *weight, *y;
  // log(y) and log(1 - y), with 0 for the logarithm of 0. They are null where y has only 0 and 1,
  // in a kernel that can do without them.
  const double *log_y = nullptr, *log_rest = nullptr;
};

struct LossTable {
  // out = exp(x - shift) and out = log(x), to about one unit in the last place. `out` may be x.
  void (*exp)(Index rows, const double* x, double shift, double* out);
  void (*log)(Index rows, const double* x, double* out);
  // An infinite k gives the squared loss.
  double (*huber)(const Responses& data, double k, const double* eta, double* residual);
  double (*logistic)(const Responses& data, const double* eta, double* residual);
  double (*poisson)(const Responses& data, const double* eta, double* residual);
  // The columns of y and of log_y follow each other with no gap.
  double (*softmax)(const Responses& data, Index classes, const double* eta, Index eta_stride,
                    double* residual, Index residual_stride);
};

}  // namespace interpolasso::kernels

#endif  // INTERPOLASSO_KERNELS_LOSSES_H_
