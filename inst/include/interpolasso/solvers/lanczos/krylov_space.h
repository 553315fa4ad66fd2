// Solves (M + lambda I) z = b for every lambda from one Krylov space. Lanczos's method finds an
// orthonormal V with V'MV = T tridiagonal, and then z = |b| V inverse(T + lambda I) e_1.
#ifndef INTERPOLASSO_SOLVERS_LANCZOS_KRYLOV_SPACE_H_
#define INTERPOLASSO_SOLVERS_LANCZOS_KRYLOV_SPACE_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/solvers/lanczos/short_side.h"

namespace interpolasso::lasso::lanczos {

class KrylovSpace {
 public:
  KrylovSpace(ShortSide& system, Vector b, Runtime& runtime)
      : system_(system), runtime_(runtime), next_(std::move(b)), beside_{next_.norm()} {}

  // Grows until the residual at `lambda` is at most `aim`, or the space has no more room.
  void grow(double lambda, double aim) {
    double residual = beside_[0], pivot = 0;
    for (Index k = 0;; ++k) {
      if (k == size()) {
        if (!(residual > aim) || k == system_.most_vectors()) return;
        extend();
      }
      pivot = next_pivot(k, lambda, pivot);
      residual *= beside_[k + 1] / std::abs(pivot);
    }
  }

  // The z of each lambda.
  Block solve(const double* lambda, Index count) const {
    Block c(size(), count);
    Vector pivot(size());
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < size(); ++k) {
        pivot[k] = next_pivot(k, lambda[i], k == 0 ? 0 : pivot[k - 1]);
        c(k, i) = (k == 0 ? beside_[0] : -beside_[k] * c(k - 1, i)) / pivot[k];
      }
      for (Index k = size() - 2; k >= 0; --k) c(k, i) -= beside_[k + 1] / pivot[k] * c(k + 1, i);
    }
    return product(basis(), c, runtime_);
  }

 private:
  Index size() const { return size_of(diagonal_); }
  BlockView basis() const { return vectors_.view(system_.size(), size()); }

  // Of the factorisation of T + lambda I.
  double next_pivot(Index k, double lambda, double earlier) const {
    return diagonal_[k] + lambda - (k == 0 ? 0 : beside_[k] * beside_[k] / earlier);
  }

  void extend() {
    runtime_.poll();
    const Index k = size(), rows = system_.size();
    if (k == vectors_.cols()) {
      AlignedBlock larger(rows, std::min(rows, 2 * k + tuning::kFirstKrylovVectors), "Ridge");
      larger.view(rows, k) = basis();
      vectors_ = std::move(larger);
    }
    auto vectors = vectors_.view(rows, k + 1);
    vectors.col(k) = next_ / beside_[k];
    next_ = system_.times(vectors.col(k));
    diagonal_.push_back(next_.dot(vectors.col(k)));
    next_ -= diagonal_[k] * vectors.col(k);
    if (k > 0) next_ -= beside_[k] * vectors.col(k - 1);
    // Rounding brings back the directions that have converged, which would be found again and
    // again.
    add_product(columns_of(vectors), as_is(cross(vectors, next_, runtime_)), -1, next_, runtime_);
    beside_.push_back(next_.norm());
  }

  ShortSide& system_;
  Runtime& runtime_;
  AlignedBlock vectors_;
  // The next vector of V, times the last of `beside_`.
  Vector next_;
  // T's diagonal; and |b|, followed by the entries beside that diagonal.
  std::vector<double> diagonal_, beside_;
};

}  // namespace interpolasso::lasso::lanczos

#endif  // INTERPOLASSO_SOLVERS_LANCZOS_KRYLOV_SPACE_H_
