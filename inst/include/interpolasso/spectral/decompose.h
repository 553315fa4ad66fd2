// Finds a design's Decomposition: from its Gram matrix where that keeps about ten digits, and
// otherwise from the SVD of its triangular QR factor, which is as accurate as an SVD of A.
#ifndef INTERPOLASSO_SPECTRAL_DECOMPOSE_H_
#define INTERPOLASSO_SPECTRAL_DECOMPOSE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/spectral/decomposition.h"
#include "interpolasso/spectral/dense_svd.h"
#include "interpolasso/spectral/graded.h"
#include "interpolasso/spectral/triangle.h"
#include "interpolasso/spectral/tridiagonal.h"
#include "interpolasso/support/memory.h"

namespace interpolasso {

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
                                              bool with_vectors) {
  constexpr double kLargestCondition = 1e6;
  const Index rank = generic_rank(design);
  const Factors eigen = Tridiagonal(upper_gram(design), design.runtime()).eigen(with_vectors);
  const double largest = eigen.values[0], smallest = eigen.values[rank - 1];
  if (!(smallest * kLargestCondition > largest)) return std::nullopt;
  Decomposition svd{eigen.values.head(rank).cwiseSqrt(), {}, {}, kEpsilon * largest / smallest};
  if (!with_vectors) return svd;
  svd.vectors = eigen.right.leftCols(rank);
  if (is_wide(design)) return svd;
  const auto rotate = [&](const VectorView& values) -> Vector {
    return cross(svd.vectors, cross(design, values), design.runtime()).cwiseQuotient(svd.singular);
  };
  svd.rotated = rotate(b);
  // The implied U is only nearly orthonormal, which would show in the residual of least squares.
  if (svd.error > 1e-13) svd.rotated += rotate(b - left_product(design, svd, svd.rotated));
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

// The rows of a wide design cannot be reduced without mixing its columns, so all of it is held.
inline Decomposition from_wide_graded(const Design& design, const VectorView& b,
                                      const Vector& noise) {
  require_memory(8 * static_cast<double>(design.rows()) * static_cast<double>(design.cols()),
                 "Decomposing a wide `x` whose columns differ this much in scale");
  Block whole(design.rows(), design.cols());
  design.copy_columns(design.all_columns(), whole);
  const Vector response = b.size() > 0 ? Vector(b) : Vector(Vector::Zero(design.rows()));
  return graded::decompose(std::move(whole), response, noise, generic_rank(design),
                           design.runtime());
}

inline Decomposition from_triangle(const Design& design, const VectorView& b, bool with_vectors) {
  // The leave-one-out error at lambda = 0 can lose the square of the condition number.
  constexpr double kWidestScales = 1e3, kLargestWideCondition = 2e4;
  const Index side = short_side(design);
  const double tolerance = kEpsilon * static_cast<double>(std::max<Index>(long_side(design), 32));
  Block r = triangular_factor(design, b);
  Vector rotated = Vector::Zero(side);
  if (r.cols() > side) rotated = r.col(side).head(side);
  r.conservativeResize(side, side);

  // Centring cannot remove the error with which a column of large mean was rounded.
  const Vector rounded = 2 * kEpsilon * design.centre().cwiseProduct(design.factor()).cwiseAbs();
  const Vector noise = rounded.cwiseMax(tolerance * design.norm());
  const double least_norm = (design.norm().array() > 0).select(design.norm(), kInfinity).minCoeff();
  const bool uneven = design.norm().maxCoeff() > kWidestScales * least_norm;
  if (!is_wide(design) && (uneven || (rounded.array() > tolerance * design.norm().array()).any())) {
    return graded::decompose(std::move(r), rotated, noise, generic_rank(design), design.runtime());
  }
  const Factors factors =
      dense_svd(std::move(r), with_vectors ? Sides::kBoth : Sides::kNone, design.runtime());
  const Vector& values = factors.values;
  const double spread_out = rounded.norm() / std::sqrt(static_cast<double>(side));
  const double least = std::max(tolerance * values[0], spread_out);
  const Index rank = std::clamp<Index>((values.array() > least).count(), 1, generic_rank(design));
  const double condition = values[0] / values[rank - 1];
  const bool may_hide_columns =
      rank < generic_rank(design) && tolerance * values[0] > 1e-6 * least_norm;
  if (uneven && (condition > kLargestWideCondition || may_hide_columns)) {
    return from_wide_graded(design, b, noise);
  }
  Decomposition svd{values.head(rank), {}, {}, kEpsilon * condition};
  if (!with_vectors) return svd;
  svd.vectors = factors.right.leftCols(rank);
  svd.rotated = cross(factors.left.leftCols(rank), rotated, design.runtime());
  return svd;
}

}  // namespace decomposing

// With an empty response b, only the singular values are found.
inline Decomposition decompose(const Design& design, const VectorView& b) {
  if (generic_rank(design) == 0) return {{}, Block(short_side(design), 0), {}, 0};
  const bool with_vectors = b.size() > 0;
  require_decomposition_memory(design, with_vectors ? 8 : 4);
  std::optional<Decomposition> svd = decomposing::from_gram(design, b, with_vectors);
  if (!svd) svd = decomposing::from_triangle(design, b, with_vectors);
  if (!with_vectors || !svd->holds_u(design)) return std::move(*svd);
  if (design.rank_bound() < design.rows()) {
    // Rounding mixes the null direction of centring into the vectors of small singular values.
    const Vector& null = design.root_weight();
    add_product(columns_of(null), as_is(cross(null, svd->vectors, design.runtime())), -1,
                svd->vectors, design.runtime());
  }
  svd->rotated = cross(svd->vectors, b, design.runtime());
  return std::move(*svd);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_DECOMPOSE_H_
