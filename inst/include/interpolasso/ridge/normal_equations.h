// Ridge at one lambda, 0 included, without a decomposition: the normal equations of the shorter
// side, (T'T + lambda I) z = A'b or b, by Cholesky's method and refinement against the data.
#ifndef INTERPOLASSO_RIDGE_NORMAL_EQUATIONS_H_
#define INTERPOLASSO_RIDGE_NORMAL_EQUATIONS_H_

#include <cmath>
#include <optional>

#include "interpolasso/design/regular.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/ridge/decomposition.h"

namespace interpolasso {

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
  if (wide && design.is_centred()) {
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
  if (!cholesky::factorise(gram, kLeastEigenvalue, design.runtime())) return std::nullopt;
  const double least = cholesky::least_eigenvalue(gram);
  const Vector unit = rank_units(design);
  const double largest_unit =
      wide ? unit.maxCoeff() * scale[0] : unit.cwiseProduct(scale).maxCoeff();
  if (!(least > kLeastEigenvalue && clears_rank_cut(design, std::sqrt(least) / largest_unit))) {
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

#endif  // INTERPOLASSO_RIDGE_NORMAL_EQUATIONS_H_
