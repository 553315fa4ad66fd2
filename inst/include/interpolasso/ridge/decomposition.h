// The singular value decomposition U diag(d) V' of a design A, cut to its numerical rank.
//
// Only the vectors of the shorter side are kept, so memory is O(min(n, p)^2). Products with A give
// the others: V = A'U diag(1 / d) and U = AV diag(1 / d). The first of these fails where columns
// differ by many orders of magnitude, so there V is kept whatever the shape.
#ifndef INTERPOLASSO_RIDGE_DECOMPOSITION_H_
#define INTERPOLASSO_RIDGE_DECOMPOSITION_H_

#include <algorithm>
#include <functional>

#include "interpolasso/design/blocks.h"
#include "interpolasso/design/design.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {

struct Decomposition {
  // d, positive and falling. The eigenvalues of A'A are its squares, and zeros.
  Vector singular;
  // U if it has fewer rows than the design has columns, and otherwise V.
  Block vectors;
  // U'b, for the response b that was given.
  Vector rotated;
  // About how far the implied vectors are from orthonormal.
  double error = 0;
  // Where the rank is numerical (numerical_rank.h): a bound on the singular values that were cut,
  // and how much more of |b|^2 least squares explains here than at the reference cut.
  double cut = 0, lead = 0;
  // Only from damped.h, where U is not orthonormal: a matrix with the same Gram matrix as U.
  Block damping{};

  // The rest is not stored with a fit, and all but damped.h's tau serves the leave-one-out error.
  double tau = 0;
  // Where `vectors` is V and the cut would spoil AV diag(1 / d): U itself, or else U = A preimage.
  Block left{}, preimage{};
  // Only from graded.h: the columns that span A, with A[, independent] basic = U diag(d).
  Indices independent{};
  Block basic{};

  Index rank() const { return singular.size(); }
  bool is_damped() const { return damping.size() > 0; }
  bool always_interpolates(const Design& design) const {
    return rank() == design.rank_bound() && !is_damped();
  }
  bool holds_u(const Design& design) const { return vectors.rows() < design.cols(); }
};

using DecompositionCheck = std::function<bool(const Decomposition&)>;

// The least share of the largest singular value that a well-conditioned direction has.
inline constexpr double kWellConditioned = 1e-3;

// The rank that the design has unless its rows or columns are dependent.
inline Index generic_rank(const Design& design) {
  return std::min<Index>(design.rank_bound(), (design.norm().array() > 0).count());
}

inline bool is_well_conditioned(const Design& design, const Decomposition& svd) {
  return !svd.is_damped() && svd.rank() == generic_rank(design) &&
         (svd.rank() == 0 || svd.singular[svd.rank() - 1] > kWellConditioned * svd.singular[0]);
}

// Rounding mixes the null direction of centring into the columns of U with small singular values.
inline void remove_mean_direction(const Design& design, Block& u) {
  if (!design.is_centred()) return;
  const Vector& null = design.root_weight();
  add_product(columns_of(null), as_is(cross(null, u, design.runtime())), -1, u, design.runtime());
}

// V'v, for v of p rows.
inline Block to_singular_basis(const Design& design, const Decomposition& svd, const BlockView& v) {
  if (!svd.holds_u(design)) return cross(svd.vectors, v, design.runtime());
  return svd.singular.cwiseInverse().asDiagonal() *
         cross(svd.vectors, product(design, v), design.runtime());
}

// Vc, for c of rank() rows.
inline Block from_singular_basis(const Design& design, const Decomposition& svd,
                                 const BlockView& c) {
  if (!svd.holds_u(design)) return product(svd.vectors, c, design.runtime());
  const Block scaled = svd.singular.cwiseInverse().asDiagonal() * c;
  return cross(design, product(svd.vectors, scaled, design.runtime()));
}

// Uc, for c of rank() rows.
inline Block left_product(const Design& design, const Decomposition& svd, const BlockView& c) {
  if (svd.holds_u(design)) return product(svd.vectors, c, design.runtime());
  if (svd.left.size() > 0) return product(svd.left, c, design.runtime());
  if (svd.preimage.size() > 0) return product(design, product(svd.preimage, c, design.runtime()));
  const Block scaled = svd.singular.cwiseInverse().asDiagonal() * c;
  return product(design, product(svd.vectors, scaled, design.runtime()));
}

// The residual of least squares, b - UU'b.
inline Vector unexplained(const Design& design, const Decomposition& svd, const VectorView& b) {
  if (svd.always_interpolates(design)) return Vector::Zero(design.rows());
  return b - left_product(design, svd, svd.rotated);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_DECOMPOSITION_H_
