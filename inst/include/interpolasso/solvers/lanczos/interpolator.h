// Ridge's endpoint on a wide design: beta = S^2 A'z with A beta = y. That form is the optimality
// condition, with z as its dual, so what is left to show is that beta fits.
#ifndef INTERPOLASSO_SOLVERS_LANCZOS_INTERPOLATOR_H_
#define INTERPOLASSO_SOLVERS_LANCZOS_INTERPOLATOR_H_

#include <algorithm>
#include <optional>
#include <utility>

#include "interpolasso/model/endpoint.h"
#include "interpolasso/solvers/lanczos/krylov_space.h"

namespace interpolasso::lasso::lanczos {

// Gives nothing unless y is reproduced by a z so small that its rounding stays within tol. No weak
// direction of the design then has a say.
inline std::optional<Endpoint> interpolator(const Problem& problem) {
  if (!free_columns(problem.net()).empty()) return std::nullopt;
  const FreeColumns none(problem);
  ShortSide system(none);
  Vector z = Vector::Zero(system.size()), beta = Vector::Zero(problem.design.cols());
  Vector residual = problem.y;
  const double aim = rounding::kEndpointGap * problem.y_norm;
  for (int solves = 0; solves < rounding::kMostInterpolatingSolves; ++solves) {
    KrylovSpace space(system, residual, problem.runtime());
    const double zero = 0;
    space.grow(zero, rounding::kLanczosShare * aim);
    const Vector step = space.solve(&zero, 1);
    z += step;
    beta += system.coefficients(step);
    Solution solution{0, nonzeros(beta),
                      kRoundingLevel * z.norm() * system.violation_per_residual()};
    if (!(solution.kkt <= std::min(problem.tol, rounding::kLoosestPivotingTol))) break;
    compute_residuals(problem, {solution}, residual);
    solution.mean_square = residual.squaredNorm();
    if (residual.norm() <= aim) return Endpoint{std::move(solution), std::move(z), true};
  }
  return std::nullopt;
}

}  // namespace interpolasso::lasso::lanczos

#endif  // INTERPOLASSO_SOLVERS_LANCZOS_INTERPOLATOR_H_
