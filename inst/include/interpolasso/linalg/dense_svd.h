// The thin SVD of a dense matrix, M = U diag(d) V', with errors of a few eps d_0. Reflections give
// M = Q B P' with B bidiagonal, and bidiagonal.h does the rest.
#ifndef INTERPOLASSO_LINALG_DENSE_SVD_H_
#define INTERPOLASSO_LINALG_DENSE_SVD_H_

#include <utility>

#include "interpolasso/linalg/bidiagonal.h"
#include "interpolasso/linalg/reflectors.h"

namespace interpolasso {
namespace bidiagonal {

// For M with at least as many rows as columns.
class Reduction {
 public:
  Reduction(Block matrix, Runtime& runtime)
      : q_(std::move(matrix)),
        p_(q_.cols(), q_.cols()),
        q_tau_(q_.cols()),
        p_tau_(q_.cols() - 1),
        b_{Vector(q_.cols()), Vector::Zero(q_.cols())},
        runtime_(runtime) {
    DelayedUpdate delayed(q_.rows(), q_.cols(), runtime);
    for (Index k = 0; k < q_.cols(); ++k) {
      runtime.poll();
      if (delayed.is_full()) {
        delayed.correct_block(k, q_.bottomRightCorner(q_.rows() - k, q_.cols() - k));
        delayed.clear();
      }
      clear_column(k, delayed);
      if (k + 1 < q_.cols()) clear_row(k, delayed);
    }
  }

  Factors svd(Sides sides) const {
    Factors svd = bidiagonal_svd(b_, sides, runtime_);
    const Index rest = p_tau_.size();
    if (sides == Sides::kNone) return svd;
    apply_reflectors(p_.bottomRows(rest), p_tau_, svd.right.bottomRows(rest), runtime_);
    if (sides == Sides::kRight) return svd;
    svd.left.conservativeResize(q_.rows(), q_.cols());
    svd.left.bottomRows(q_.rows() - q_.cols()).setZero();
    apply_reflectors(q_, q_tau_, svd.left, runtime_);
    return svd;
  }

 private:
  void clear_column(Index k, DelayedUpdate& delayed) {
    auto u = q_.col(k).tail(q_.rows() - k);
    delayed.correct_column(k, u);
    q_tau_[k] = triangle::make_reflector(u[0], u.size() - 1, u.data() + 1);
    b_.diagonal[k] = std::exchange(u[0], 1);
    if (k + 1 == q_.cols()) return;
    Block along = cross(q_.bottomRightCorner(u.size(), q_.cols() - k - 1), u, runtime_);
    delayed.correct_cross(u, along);
    along *= q_tau_[k];
    delayed.add(u, along.col(0));
  }

  void clear_row(Index k, DelayedUpdate& delayed) {
    auto v = p_.col(k).tail(q_.cols() - k - 1);
    v = q_.row(k).tail(v.size());
    delayed.correct_row(k, v);
    p_tau_[k] = triangle::make_reflector(v[0], v.size() - 1, v.data() + 1);
    b_.above[k] = std::exchange(v[0], 1);
    Block along = product(q_.bottomRightCorner(q_.rows() - k - 1, v.size()), v, runtime_);
    delayed.correct_product(v, along);
    along *= p_tau_[k];
    delayed.add(along.col(0), v);
  }

  // The reflectors of Q, which take the place of M, and those of P.
  Block q_, p_;
  Vector q_tau_, p_tau_;
  Bidiagonal b_;
  Runtime& runtime_;
};

}  // namespace bidiagonal

// The values fall. Where M is far from square, its QR factor is quicker to decompose.
inline Factors dense_svd(Block matrix, Sides sides, Runtime& runtime) {
  if (matrix.size() == 0) return {{}, Block(matrix.rows(), 0), Block(matrix.cols(), 0)};
  if (matrix.rows() >= matrix.cols()) {
    return bidiagonal::Reduction(std::move(matrix), runtime).svd(sides);
  }
  matrix.transposeInPlace();
  Factors svd = dense_svd(std::move(matrix), sides == Sides::kNone ? sides : Sides::kBoth, runtime);
  svd.left.swap(svd.right);
  return svd;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_DENSE_SVD_H_
