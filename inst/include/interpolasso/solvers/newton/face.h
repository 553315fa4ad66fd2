// Newton's steps on a face: the slots that are off their kinks and limits, where the penalty is
// smooth.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_FACE_H_
#define INTERPOLASSO_SOLVERS_NEWTON_FACE_H_

#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/model/penalty.h"

namespace interpolasso::lasso::newton {

// Factorises a matrix in place, with the least share added to its diagonal that lets it. Rounding
// can make a singular matrix look indefinite.
inline bool factorise_damped(Block& matrix, Runtime& runtime) {
  const Block given = matrix;
  for (double share = rounding::kLeastPivot; share < 1; share *= rounding::kDampingGrowth) {
    matrix.diagonal() *= 1 + share;
    if (cholesky::factorise(matrix, 0, runtime)) return true;
    matrix = given;
  }
  return false;
}

inline Block submatrix(const Block& matrix, const Indices& slots) {
  return Block::NullaryExpr(size_of(slots), size_of(slots),
                            [&](Index i, Index k) { return matrix(slots[i], slots[k]); });
}

// The penalty at one lambda, seen from some coefficients.
struct Face {
  const Penalty& penalty;
  double lambda;
  const Vector& beta;

  bool has_kink(Index block) const { return lambda * penalty.weight[block] > 0; }
  bool rests_at_kink(Index block) const {
    return has_kink(block) && beta.segment(penalty.start(block), penalty.size(block)).isZero(0);
  }
  double limit_toward(Index j, double move) const {
    return move > 0 ? penalty.upper[j] : penalty.lower[j];
  }

  Indices slots() const {
    Indices moving;
    penalty.for_each_block([&](Index b, Index first, Index count) {
      if (rests_at_kink(b)) return;
      for (Index j = first; j < first + count; ++j) {
        if (beta[j] > penalty.lower[j] && beta[j] < penalty.upper[j]) moving.push_back(j);
      }
    });
    return moving;
  }

  // The loss's Hessian plus the penalty's, in those slots.
  Block curvature(const Block& hessian, const Indices& moving) const {
    Block sum = submatrix(hessian, moving), own;
    Index end = 0;
    penalty.for_each_block([&](Index b, Index first, Index count) {
      const Index begin = end;
      while (end < size_of(moving) && moving[end] < first + count) ++end;
      if (end == begin) return;
      own.setZero(count, count);
      penalty.add_curvature(b, lambda, beta, own);
      for (Index k = begin; k < end; ++k) {
        for (Index i = begin; i < end; ++i) sum(i, k) += own(moving[i] - first, moving[k] - first);
      }
    });
    return sum;
  }

  // For each slot, the share of a move at which it meets a limit, and at which its block turns
  // round.
  std::pair<Vector, Vector> stops_of(const Vector& move) const {
    Vector limited = Vector::Constant(move.size(), kInfinity), turned = limited;
    penalty.for_each_block([&](Index b, Index first, Index count) {
      const auto own = beta.segment(first, count);
      const double inward = -own.dot(move.segment(first, count));
      for (Index j = first; j < first + count; ++j) {
        if (inward > 0 && has_kink(b)) turned[j] = own.squaredNorm() / inward;
        if (move[j] != 0) limited[j] = (limit_toward(j, move[j]) - beta[j]) / move[j];
      }
    });
    return {limited, turned};
  }
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_FACE_H_
