// The optimality conditions, from the data and over all columns. With r = y - A beta,
//
//   A_j'r - lambda ridge_j beta_j  must lie in  lambda slopes(j, beta_j),
//
// to within tol lambda yardstick_j, or the rounding level 10 eps |A_j| (|y| + sum_k |A_k|
// |beta_k|).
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

struct Violation {
  Index column;
  double size;
};
using Violations = std::vector<Violation>;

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
  constexpr double kLargestError = 0.02;
  const SparseVector& beta = solution.beta;
  double cancelled = 0;
  for (Index k = 0; k < size_of(beta.index); ++k) {
    cancelled += std::abs(problem.design.scaled_centre(beta.index[k]) * beta.value[k]);
  }
  return kEpsilon * cancelled <= kLargestError * problem.y_norm ||
         cancelled <=
             rounding::kOrdinaryMean * (residual_scale(problem, beta) + std::abs(problem.y_centre));
}

inline constexpr double kRoundingLevel = 10 * kEpsilon;
// A solution leaves this share of the rounding level to the rounding of whoever checks it.
inline constexpr double kCheckerMargin = 0.25;

// Column k of `out` becomes the residual of solutions[k].
inline void compute_residuals(const Problem& problem, const std::vector<Solution>& solutions,
                              BlockSpan out) {
  std::vector<const SparseVector*> betas;
  betas.reserve(solutions.size());
  for (const Solution& solution : solutions) betas.push_back(&solution.beta);
  out.colwise() = problem.y;
  subtract_fits(problem.design, betas, out);
}

// Sets the kkt and mean_square of a solution with lambda > 0, given its residual r and A'r.
// It is certified if no violation is returned.
inline Violations judge(const Problem& problem, Solution& solution, const VectorView& residual,
                        const VectorView& correlation) {
  const double lambda = solution.lambda;
  const double rounding = kRoundingLevel * residual_scale(problem, solution.beta);
  solution.mean_square = residual.squaredNorm();
  if (!std::isfinite(solution.mean_square + rounding)) {
    solution.kkt = kInfinity;
    return {{solution.beta.index.at(0), kInfinity}};
  }
  Violations violations;
  double worst = 0;
  const auto weigh = [&](Index j, double beta) {
    const Interval slopes = problem.slopes(j, beta);
    const double shrinkage = problem.has_ridge() ? lambda * problem.ridge[j] * beta : 0;
    const double size =
        Interval{lambda * slopes.low, lambda * slopes.high}.distance(correlation[j] - shrinkage);
    worst = std::max(worst, size / problem.yardstick[j]);
    const double noise = rounding * problem.design.norm()[j];
    if (size >
        std::max(problem.tol * lambda * problem.yardstick[j], noise) - kCheckerMargin * noise) {
      violations.push_back({j, size});
    }
  };
  const SparseVector& beta = solution.beta;
  for (Index k = 0; k < size_of(beta.index); ++k) weigh(beta.index[k], beta.value[k]);
  auto support = beta.index.begin();
  for_each_outside(correlation.size(), correlation.data(), lambda, problem.fall.data(),
                   problem.rise.data(), [&](Index j) {
                     while (support != beta.index.end() && *support < j) ++support;
                     if (support == beta.index.end() || *support != j) weigh(j, 0);
                   });
  solution.kkt = worst / lambda;
  return violations;
}

// A solution with its residual r and with A'r, which an engine can start from.
struct Iterate {
  Solution solution;
  Vector residual, correlation;
};

inline Iterate evaluate(const Problem& problem, const Solution& solution) {
  Iterate iterate{solution, Vector(problem.design.rows()), Vector(problem.design.cols())};
  compute_residuals(problem, {solution}, iterate.residual);
  problem.design.cross(problem.design.all_columns(), iterate.residual, iterate.correlation);
  return iterate;
}

inline Violations judge(const Problem& problem, Iterate& iterate) {
  return judge(problem, iterate.solution, iterate.residual, iterate.correlation);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_MODEL_CERTIFICATE_H_
