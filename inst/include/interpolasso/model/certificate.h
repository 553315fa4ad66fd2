// The optimality conditions, from the quadratic and over all columns: the correlations must lie in
// lambda times the penalty's subdifferential, to within tol lambda yardstick_j, or the rounding
// level
//
//   10 eps |A_j| (|y| + sum_k |A_k| |beta_k|).
#ifndef INTERPOLASSO_MODEL_CERTIFICATE_H_
#define INTERPOLASSO_MODEL_CERTIFICATE_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/fitted_values.h"
#include "interpolasso/model/problem.h"

namespace interpolasso::lasso {

// Coefficients on the design's scale, with increasing indices and no zeros.
struct Solution {
  double lambda = 0;
  SparseVector beta;
  // The largest violation over lambda times its yardstick, and |r|^2.
  double kkt = kInfinity;
  double mean_square = 0;
};

// The size of the terms that cancel in a residual.
inline double residual_scale(const Problem& problem, const SparseVector& beta) {
  double scale = problem.y_norm;
  for (Index k = 0; k < size_of(beta.index); ++k) {
    scale += problem.design.norm()[beta.index[k]] * std::abs(beta.value[k]);
  }
  return scale;
}

// Whether doubles can hold the fit on the data as given. There the intercept cancels each column's
// mean times its coefficient, which is huge where a column is all but constant.
inline bool is_representable(const Problem& problem, const Solution& solution) {
  const SparseVector& beta = solution.beta;
  double cancelled = 0;
  for (Index k = 0; k < size_of(beta.index); ++k) {
    cancelled += std::abs(problem.design.scaled_centre(beta.index[k]) * beta.value[k]);
  }
  return kEpsilon * cancelled <= rounding::kLargestCancellation * problem.y_norm ||
         cancelled <= rounding::kOrdinaryMean *
                          (residual_scale(problem, beta) + std::abs(problem.quadratic->y_centre));
}

using rounding::kRoundingLevel;

// Column k of `out` becomes the residual of solutions[k].
inline void compute_residuals(const Problem& problem, const std::vector<Solution>& solutions,
                              BlockSpan out) {
  std::vector<const SparseVector*> betas;
  betas.reserve(solutions.size());
  for (const Solution& solution : solutions) betas.push_back(&solution.beta);
  out.colwise() = problem.y;
  subtract_fits(*problem.quadratic, betas, out);
}

// Sets the kkt and mean_square of a solution with lambda > 0, given its residual r and A'r.
// It is certified if no violation is returned.
inline Violations judge(const Problem& problem, Solution& solution, const VectorView& residual,
                        const VectorView& correlation) {
  const double lambda = solution.lambda;
  const double level = kRoundingLevel * residual_scale(problem, solution.beta);
  solution.mean_square = problem.quadratic->mean_square(solution.beta, residual);
  if (!std::isfinite(solution.mean_square + level)) {
    solution.kkt = kInfinity;
    return {{solution.beta.index.at(0), kInfinity}};
  }
  const Vector &yardstick = problem.penalty->yardstick, &norm = problem.design.norm();
  Violations beyond;
  double worst = 0;
  for (const auto& [j, size] : problem.penalty->violations(lambda, solution.beta, correlation)) {
    if (size > worst * yardstick[j]) worst = size / yardstick[j];
    const double noise = level * norm[j];
    const double allowed = std::max(problem.tol * lambda * yardstick[j], noise);
    if (size > allowed - rounding::kCheckersShare * noise) beyond.push_back({j, size});
  }
  solution.kkt = worst / lambda;
  return beyond;
}

// A solution with its residual r and with A'r, which an engine can start from.
struct Iterate {
  Solution solution;
  Vector residual, correlation;
};

inline Iterate evaluate(const Problem& problem, const Solution& solution) {
  Iterate iterate{solution, Vector(problem.y.size()), Vector(problem.design.cols())};
  compute_residuals(problem, {solution}, iterate.residual);
  problem.quadratic->cross(problem.design.all_columns(), iterate.residual, iterate.correlation);
  return iterate;
}

inline Violations judge(const Problem& problem, Iterate& iterate) {
  return judge(problem, iterate.solution, iterate.residual, iterate.correlation);
}

// The violations of each solution, given its residual, from one pass over the quadratic.
inline std::vector<Violations> judge_all(const Problem& problem, std::vector<Solution>& solutions,
                                         const BlockView& residuals) {
  Block correlations(problem.design.cols(), residuals.cols());
  problem.quadratic->cross(problem.design.all_columns(), residuals, correlations);
  std::vector<Violations> violations(solutions.size());
  for (Index k = 0; k < residuals.cols(); ++k) {
    violations[k] = judge(problem, solutions[k], residuals.col(k), correlations.col(k));
  }
  return violations;
}

// How many of the first solutions are certified.
inline Index count_certified(const Problem& problem, std::vector<Solution>& solutions,
                             const BlockView& residuals) {
  const std::vector<Violations> violations = judge_all(problem, solutions, residuals);
  const auto is_clear = [](const Violations& found) { return found.empty(); };
  return std::find_if_not(violations.begin(), violations.end(), is_clear) - violations.begin();
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_CERTIFICATE_H_
