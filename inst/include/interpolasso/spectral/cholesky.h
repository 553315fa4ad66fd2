// Ridge at one lambda, 0 included, without a decomposition: the normal equations of the shorter
// side, (T'T + lambda I) z = A'b or b, by Cholesky's method and refinement against the data.
#ifndef INTERPOLASSO_SPECTRAL_CHOLESKY_H_
#define INTERPOLASSO_SPECTRAL_CHOLESKY_H_

#include <algorithm>
#include <cmath>
#include <optional>

#include "interpolasso/spectral/decomposition.h"
#include "interpolasso/support/triangular.h"

namespace interpolasso {
namespace cholesky {

// b <- (R'R)^-1 b.
inline void solve(const BlockView& r, Vector& b) {
  solve_transposed(r, b.data());
  solve_upper(r, b.data());
}

// Overwrites the upper triangle of G with R, where G = R'R. Fails on a pivot below `least`.
inline bool factorise(BlockSpan g, double least, Runtime& runtime) {
  constexpr Index kRun = 8;
  for (Index first = 0; first < g.cols(); first += kRun) {
    runtime.poll();
    const Index height = std::min(kRun, g.cols() - first), width = g.cols() - first;
    Block rows = g.block(first, first, height, width).transpose();
    add_cross(columns_of(g.block(0, first, first, width)), g.block(0, first, first, height), -1,
              rows, runtime);
    for (Index j = 0; j < height; ++j) {
      for (Index k = 0; k < j; ++k) {
        kernels::active().axpy(width - j, -rows(j, k), &rows(j, k), 0, &rows(j, j));
      }
      if (!(rows(j, j) > least)) return false;
      rows.col(j).tail(width - j) *= 1 / std::sqrt(rows(j, j));
    }
    g.block(first, first, height, width) = rows.transpose();
  }
  return true;
}

// An estimate from above, by inverse iteration. Pivots alone can miss a small eigenvalue.
inline double least_eigenvalue(const BlockView& r) {
  Vector v(r.cols());
  for (Index j = 0; j < v.size(); ++j) v[j] = std::sin(static_cast<double>((j + 1) * (j + 1)));
  for (int pass = 0; pass < 2; ++pass) {
    v.normalize();
    solve(r, v);
  }
  return 1 / v.norm();
}

}  // namespace cholesky

// Gives nothing where the equations are too ill-conditioned for refinement to converge.
inline std::optional<Vector> ridge_by_cholesky(const Design& design, const VectorView& b,
                                               double lambda) {
  constexpr double kLeastEigenvalue = 1e-9, kSettled = 1e-7;
  constexpr int kMostPasses = 5;
  const bool wide = is_wide(design);
  Block gram = upper_gram(design);
  gram.diagonal().array() += lambda;
  const double typical = gram.diagonal().mean();
  if (typical == 0) return std::nullopt;
  if (wide && design.rank_bound() < design.rows()) {
    // Centring leaves one null direction, in which b has no part. Any curvature there will do.
    const Vector& null = design.root_weight();
    for (Index j = 0; j < gram.cols(); ++j) gram.col(j) += typical * null[j] * null;
  }
  Vector scale = Vector::Constant(gram.cols(), 1 / std::sqrt(typical));
  for (Index j = 0; j < gram.cols() && !wide; ++j) {
    if (design.norm()[j] == 0) gram(j, j) = typical;
    scale[j] = 1 / std::sqrt(gram(j, j));
  }
  for (Index j = 0; j < gram.cols(); ++j) gram.col(j).array() *= scale[j] * scale.array();
  if (!cholesky::factorise(gram, kLeastEigenvalue, design.runtime()) ||
      !(cholesky::least_eigenvalue(gram) > kLeastEigenvalue)) {
    return std::nullopt;
  }

  Vector beta = Vector::Zero(design.cols()), z = Vector::Zero(gram.cols()), residual = b;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    Vector step = (wide ? residual : Vector(cross(design, residual))) - lambda * z;
    step.array() *= scale.array();
    cholesky::solve(gram, step);
    const double length = step.norm();
    step.array() *= scale.array();
    z += step;
    beta += wide ? Vector(cross(design, step)) : step;
    // The error falls by the same factor in each pass, so what is left is far below this step.
    if (length <= kSettled * z.cwiseQuotient(scale).norm()) return beta;
    residual = b - product(design, beta);
  }
  return std::nullopt;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_CHOLESKY_H_
