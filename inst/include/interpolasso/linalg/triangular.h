// Work on the upper triangular factor R of a QR or Cholesky factorisation.
#ifndef INTERPOLASSO_LINALG_TRIANGULAR_H_
#define INTERPOLASSO_LINALG_TRIANGULAR_H_

#include <Eigen/Jacobi>
#include <cmath>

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

// Leaves in all but the last columns of Q and R the factors of QR without its column `gap`. Each
// later column moves left, and a rotation clears the entry that falls below the diagonal.
inline void remove_qr_column(BlockSpan q, BlockSpan r, Index gap) {
  Vector cosine(r.cols()), sine(r.cols());
  for (Index k = gap; k + 1 < r.cols(); ++k) {
    auto column = r.col(k);
    column.head(k + 2) = r.col(k + 1).head(k + 2);
    for (Index i = gap; i < k; ++i) {
      const double rotated = cosine[i] * column[i] + sine[i] * column[i + 1];
      column[i + 1] = cosine[i] * column[i + 1] - sine[i] * column[i];
      column[i] = rotated;
    }
    const double length = std::hypot(column[k], column[k + 1]);
    cosine[k] = column[k] / length;
    sine[k] = column[k + 1] / length;
    column[k] = length;
    q.applyOnTheRight(k, k + 1, Eigen::JacobiRotation<double>(cosine[k], -sine[k]));
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_TRIANGULAR_H_
