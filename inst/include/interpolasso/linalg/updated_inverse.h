// The inverse M of a positive definite matrix that changes by terms weight v v'. By Woodbury's
// formula, with U = MV,
//
//   M <- M - U inverse(diag(1 / weight) + V'U) U'.
#ifndef INTERPOLASSO_LINALG_UPDATED_INVERSE_H_
#define INTERPOLASSO_LINALG_UPDATED_INVERSE_H_

#include <algorithm>
#include <utility>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/symmetric.h"

namespace interpolasso {

// Combines the columns of U so that U inverse(C) U' becomes U diag(1 / pivot) U', and returns the
// pivots. Only the lower triangle of C is read.
inline Vector diagonalise(BlockSpan u, Block c) {
  const Index count = c.cols();
  Vector pivot(count), multiple(count);
  for (Index k = 0; k < count; ++k) {
    multiple.head(k) = c.row(k).head(k).transpose().cwiseQuotient(pivot.head(k));
    const kernels::Strided factors{multiple.data(), 1, count, 1};
    kernels::active().combine(count - k, {&c(k, 0), count, k}, factors, -1, &c(k, k), 0);
    kernels::active().combine(u.rows(), columns_of(u.leftCols(k)), factors, -1, &u(0, k), 0);
    pivot[k] = c(k, k);
  }
  return pivot;
}

class UpdatedInverse {
 public:
  static constexpr Index kMostTerms = 2 * tuning::kQueueLength;

  // The inverse of `diagonal` times the identity.
  UpdatedInverse(Index size, double diagonal, const char* what, Runtime& runtime)
      : runtime_(runtime), pending_(size, kMostTerms, what), weight_(kMostTerms) {
    stored_.resize(size, what);
    for (Index i = 0; i < size; ++i) stored_.set_diagonal(i, 1 / diagonal);
  }

  Block times(const BlockView& x) {
    Block result = stored_.times(x, runtime_);
    if (count_ == 0) return result;
    const Block along = weight_.head(count_).asDiagonal() * cross(pending(), x, runtime_);
    add_product(columns_of(pending()), as_is(along), 1, result, runtime_);
    return result;
  }

  // Takes up to kMostTerms terms. Those of negative weight must come last.
  void add(const BlockView& v, const VectorView& weight) {
    const Index count = v.cols();
    if (count_ + count > tuning::kQueueLength && count_ > 0) {
      stored_.add_outer(transposed(pending()), weight_.head(count_), runtime_);
      count_ = 0;
    }
    auto u = pending_.view(v.rows(), count_ + count).rightCols(count);
    u = times(v);
    Block c = cross(v, u, runtime_);
    c.diagonal() += weight.cwiseInverse();
    weight_.segment(count_, count) = -diagonalise(u, std::move(c)).cwiseInverse();
    count_ += count;
  }

 private:
  BlockView pending() const { return pending_.view(stored_.size(), count_); }

  Runtime& runtime_;
  // M is this matrix, and the first `count_` pending terms.
  SymmetricMatrix stored_;
  AlignedBlock pending_;
  Vector weight_;
  Index count_ = 0;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_UPDATED_INVERSE_H_
