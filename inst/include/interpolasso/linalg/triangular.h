// Work on the upper triangular factor R of a QR or Cholesky factorisation.
#ifndef INTERPOLASSO_LINALG_TRIANGULAR_H_
#define INTERPOLASSO_LINALG_TRIANGULAR_H_

#include "interpolasso/base/types.h"
#include "interpolasso/kernels/kernels.h"

namespace interpolasso {

// b <- inverse(R) b.
inline void solve_upper(const BlockView& r, double* b) {
  for (Index j = r.cols() - 1; j >= 0; --j) {
    b[j] /= r(j, j);
    kernels::active().axpy(j, -b[j], r.col(j).data(), 0, b);
  }
}

// b <- inverse(R') b.
inline void solve_transposed(const BlockView& r, double* b) {
  for (Index j = 0; j < r.cols(); ++j) {
    b[j] = (b[j] - kernels::active().dot(j, r.col(j).data(), 0, b)) / r(j, j);
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_TRIANGULAR_H_
