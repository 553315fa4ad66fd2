// Finds a design's Decomposition: from its Gram matrix where that keeps about ten digits, and
// otherwise from the SVD of its triangular QR factor, which is as accurate as an SVD of A.
#ifndef INTERPOLASSO_SPECTRAL_DECOMPOSE_H_
#define INTERPOLASSO_SPECTRAL_DECOMPOSE_H_

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/spectral/decomposition.h"
#include "interpolasso/spectral/triangle.h"
#include "interpolasso/support/memory.h"

namespace interpolasso {

// M = left diag(values) right', with values falling.
struct Factors {
  Vector values;
  Block left, right;
};

// The small dense problems that the core leaves to a library.
struct DenseSolvers {
  // Reads the upper triangle, and fills `right` only.
  Factors (*symmetric_eigen)(Block matrix, bool with_vectors);
  // A `graded` matrix needs a method that keeps the digits of its small singular values.
  Factors (*svd)(Block matrix, bool with_vectors, bool graded);
};

// The rank that the design has unless its rows or columns are dependent.
inline Index generic_rank(const Design& design) {
  return std::min<Index>(design.rank_bound(), (design.norm().array() > 0).count());
}

inline void require_decomposition_memory(const Design& design, double squares) {
  const auto side = static_cast<double>(short_side(design));
  require_memory(squares * side * side, "The decomposition of `x`");
}

namespace decomposing {

inline std::optional<Decomposition> from_gram(const Design& design, const VectorView& b,
                                              bool with_vectors, const DenseSolvers& solvers) {
  constexpr double kLargestCondition = 1e6;
  const Index rank = generic_rank(design);
  const Factors eigen = solvers.symmetric_eigen(upper_gram(design), with_vectors);
  const double largest = eigen.values[0], smallest = eigen.values[rank - 1];
  if (!(smallest * kLargestCondition > largest)) return std::nullopt;
  Decomposition svd{eigen.values.head(rank).cwiseSqrt(), {}, {}, kEpsilon * largest / smallest};
  if (!with_vectors) return svd;
  svd.vectors = eigen.right.leftCols(rank);
  if (is_wide(design)) return svd;
  svd.rotated = cross(svd.vectors, cross(design, b), design.runtime()).cwiseQuotient(svd.singular);
  return svd;
}

// The triangular factor of [T b], or of T alone where T is A'.
inline Block triangular_factor(const Design& design, const VectorView& b) {
  const Index spare = is_wide(design) || b.size() == 0 ? 0 : 1;
  Block r = Block::Zero(short_side(design) + spare, short_side(design) + spare);
  for_each_panel(design, spare, [&](Index first, BlockSpan panel) {
    if (spare > 0) panel.rightCols(1) = b.segment(first, panel.rows());
    absorb_rows(r, panel, design.runtime());
  });
  return r;
}

// R = Q core basis', where the core is square and of full rank, and Q and the basis are
// orthonormal.
struct Reduction {
  Block core, basis;
  Vector rotated;
  double condition;
};

// Judges rank with the columns scaled alike, so that one in small units is not taken for rounding
// error. The condition number is in the same terms.
inline Reduction reduce(const Block& r, const Vector& rotated, const Vector& norm, double tolerance,
                        Index most) {
  const Vector scale = (norm.array() > 0).select(norm, 1);
  const Eigen::ColPivHouseholderQR<Block> qr(r * scale.cwiseInverse().asDiagonal());
  const Vector pivots = qr.matrixQR().diagonal().cwiseAbs();
  const Vector ordered = qr.colsPermutation().transpose() * scale;
  const Index rank = std::min<Index>(most, (pivots.array() > tolerance).count());
  const Index extra = r.cols() - rank;
  const Block upper = qr.matrixQR().topLeftCorner(rank, rank).triangularView<Eigen::Upper>();
  // The dependent columns as sums of the others. Rounding error must not tie a large column to a
  // small one, whose coefficient it would swamp.
  Block sums = qr.matrixQR().topRightCorner(rank, extra);
  upper.triangularView<Eigen::Upper>().solveInPlace(sums);
  sums = (sums.array().abs() > tolerance / pivots[rank - 1]).select(sums, 0);
  Block span = Block::Identity(r.cols(), rank);
  span.bottomRows(extra) = ordered.tail(extra).asDiagonal() * sums.transpose() *
                           ordered.head(rank).cwiseInverse().asDiagonal();
  const Eigen::HouseholderQR<Block> rows(span);
  const Block mixing = rows.matrixQR().topRows(rank).triangularView<Eigen::Upper>();
  const Block basis = rows.householderQ() * Block::Identity(r.cols(), rank);
  return {Block(upper * ordered.head(rank).asDiagonal()) * mixing.transpose(),
          qr.colsPermutation() * basis, Vector(qr.householderQ().transpose() * rotated).head(rank),
          1 / pivots[rank - 1]};
}

// The SVD of a core whose columns differ widely in size. Pivoting orders its rows by size, and
// bidiagonal QR iteration then finds even the small singular values to high relative accuracy.
inline Decomposition from_graded(const Reduction& reduced, bool with_vectors,
                                 const DenseSolvers& solvers, Runtime& runtime) {
  runtime.poll();
  const Eigen::ColPivHouseholderQR<Block> qr(reduced.core);
  const Block upper = qr.matrixQR().triangularView<Eigen::Upper>();
  const Factors factors = solvers.svd(upper.transpose(), with_vectors, true);
  Decomposition svd{factors.values, {}, {}, kEpsilon * reduced.condition};
  if (!with_vectors) return svd;
  svd.vectors = product(reduced.basis, Block(qr.colsPermutation() * factors.left), runtime);
  svd.rotated =
      cross(factors.right, Vector(qr.householderQ().transpose() * reduced.rotated), runtime);
  return svd;
}

inline Decomposition from_triangle(const Design& design, const VectorView& b, bool with_vectors,
                                   const DenseSolvers& solvers) {
  constexpr double kWidestScales = 1e3;
  const Index side = short_side(design);
  const double tolerance = kEpsilon * static_cast<double>(std::max<Index>(long_side(design), 32));
  Block r = triangular_factor(design, b);
  Vector rotated = Vector::Zero(side);
  if (r.cols() > side) rotated = r.col(side).head(side);
  r.conservativeResize(side, side);

  const Vector& norm = design.norm();
  const double least_norm = (norm.array() > 0).select(norm, kInfinity).minCoeff();
  if (!is_wide(design) && norm.maxCoeff() > kWidestScales * least_norm) {
    return from_graded(reduce(r, rotated, norm, tolerance, generic_rank(design)), with_vectors,
                       solvers, design.runtime());
  }
  const Factors factors = solvers.svd(std::move(r), with_vectors, false);
  const Vector& values = factors.values;
  const Index rank =
      std::min<Index>(generic_rank(design), (values.array() > tolerance * values[0]).count());
  Decomposition svd{values.head(rank), {}, {}, kEpsilon * values[0] / values[rank - 1]};
  if (!with_vectors) return svd;
  svd.vectors = factors.right.leftCols(rank);
  svd.rotated = cross(factors.left.leftCols(rank), rotated, design.runtime());
  return svd;
}

}  // namespace decomposing

// With an empty response b, only the singular values are found.
inline Decomposition decompose(const Design& design, const VectorView& b,
                               const DenseSolvers& solvers) {
  if (generic_rank(design) == 0) return {{}, Block(short_side(design), 0), {}, 0};
  const bool with_vectors = b.size() > 0;
  require_decomposition_memory(design, with_vectors ? 7 : 3);
  std::optional<Decomposition> svd = decomposing::from_gram(design, b, with_vectors, solvers);
  if (!svd) svd = decomposing::from_triangle(design, b, with_vectors, solvers);
  if (with_vectors && is_wide(design)) svd->rotated = cross(svd->vectors, b, design.runtime());
  return std::move(*svd);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_DECOMPOSE_H_
