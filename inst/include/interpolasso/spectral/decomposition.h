// The singular value decomposition A = U diag(d) V' of a design, cut to its numerical rank.
//
// Only the vectors of the shorter side are kept, so memory is O(min(n, p)^2). Products with A give
// the others: V = A'U diag(1 / d) and U = AV diag(1 / d). The first of these fails where columns
// differ by many orders of magnitude, so there V is kept whatever the shape.
#ifndef INTERPOLASSO_SPECTRAL_DECOMPOSITION_H_
#define INTERPOLASSO_SPECTRAL_DECOMPOSITION_H_

#include "interpolasso/design/design.h"
#include "interpolasso/spectral/panels.h"
#include "interpolasso/support/products.h"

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
  // Only from graded.h: the columns that span A, with A[, independent] basic = U diag(d).
  Indices independent{};
  Block basic{};

  Index rank() const { return singular.size(); }
  bool holds_u(const Design& design) const { return vectors.rows() < design.cols(); }
};

inline Block product(const Design& design, const BlockView& b) {
  Block result = Block::Zero(design.rows(), b.cols());
  design.add_product(design.all_columns(), b, 1, result);
  return result;
}

inline Block cross(const Design& design, const BlockView& r) {
  Block result(design.cols(), r.cols());
  design.cross(design.all_columns(), r, result);
  return result;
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
  const Block scaled = svd.singular.cwiseInverse().asDiagonal() * c;
  return product(design, product(svd.vectors, scaled, design.runtime()));
}

// The residual of least squares, b - UU'b.
inline Vector unexplained(const Design& design, const Decomposition& svd, const VectorView& b) {
  if (svd.rank() == design.rank_bound()) return Vector::Zero(design.rows());
  return b - left_product(design, svd, svd.rotated);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_DECOMPOSITION_H_
