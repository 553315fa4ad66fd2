// The elastic net's limit at lambda = 0: the smallest penalty among all beta with the fitted values
// f of least squares. The method of multipliers finds it. Each step solves the elastic net for the
// response f + lambda v, and takes its residual over lambda as the next dual v.
#ifndef INTERPOLASSO_LASSO_ELASTIC_NET_LIMIT_H_
#define INTERPOLASSO_LASSO_ELASTIC_NET_LIMIT_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/lasso/start.h"
#include "interpolasso/lasso/sweeps/sweep_path.h"

namespace interpolasso::lasso {

// Every least-squares solution has the same fitted values, so the plain Lasso's will do.
inline Limit least_squares_limit(const Problem& problem, bool& is_unique) {
  Problem plain = problem;
  plain.ridge.resize(0);
  Index columns = 0;
  for (const Index j : problem.design.all_columns()) {
    plain.set_column(j, 1, {problem.lower[j], problem.upper[j]});
    if (!problem.is_excluded(j)) ++columns;
  }
  Limit limit = find_limit(plain, make_start(plain, {}));
  const SparseVector& beta = limit.solution.beta;
  for (Index k = 0; k < size_of(beta.index); ++k) {
    if (beta.value[k] > plain.lower[beta.index[k]] && beta.value[k] < plain.upper[beta.index[k]]) {
      --columns;
    }
  }
  is_unique = columns == 0 || beta.index.empty();
  return limit;
}

inline Limit elastic_net_limit(const Problem& problem) {
  bool is_unique = false;
  Limit limit = least_squares_limit(problem, is_unique);
  limit.dual.setZero();
  if (is_unique) return limit;

  Vector residual(problem.design.rows());
  compute_residuals(problem, {limit.solution}, residual);
  const Vector fitted = problem.y - residual;
  Problem shifted = problem;
  Solution solution = limit.solution;
  const double column_norm = problem.design.norm().maxCoeff();
  double lambda = 1e-2 * problem.y_norm * std::min(column_norm, column_norm * column_norm);
  double gap = kInfinity;
  for (int steps = 0; steps < 300; ++steps) {
    shifted.y = fitted + lambda * limit.dual;
    shifted.y_norm = shifted.y.norm();
    solution.lambda = lambda;
    Start start{evaluate(shifted, solution), {}, nullptr};
    PathProgress path{{lambda}, problem.design.cols(), false, {}};
    sweeps::follow_grid(shifted, start, path);
    solution = std::move(path.solutions[0]);
    compute_residuals(shifted, {solution}, residual);
    const double earlier_gap = std::exchange(gap, (residual - lambda * limit.dual).norm());
    limit.dual = residual / lambda;
    if (gap <=
        std::max(5e-11 * problem.y_norm, kRoundingLevel * residual_scale(problem, solution.beta))) {
      limit.solution.beta = std::move(solution.beta);
      limit.solution.kkt = solution.kkt;
      return limit;
    }
    // A smaller lambda takes longer steps, though each is harder to solve.
    if (gap > 0.2 * earlier_gap) lambda /= 4;
  }
  throw ConvergenceError("The elastic net solver could not certify a solution at `lambda` = 0.");
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_LASSO_ELASTIC_NET_LIMIT_H_
