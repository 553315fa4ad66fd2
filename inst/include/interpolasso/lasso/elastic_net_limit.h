// The elastic net's limit at lambda = 0: the smallest penalty among all beta with the fitted values
// f of least squares. The method of multipliers finds it. Each step solves the elastic net for the
// response f + lambda v, and takes its residual over lambda as the next dual v.
#ifndef INTERPOLASSO_LASSO_ELASTIC_NET_LIMIT_H_
#define INTERPOLASSO_LASSO_ELASTIC_NET_LIMIT_H_

#include <algorithm>
#include <cmath>
#include <map>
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

// A column that the residual pushes against a limit stays there in every least-squares solution.
// Such columns are excluded, and their coefficients taken out of the iterate and returned.
inline SparseVector take_pinned(Problem& problem, Iterate& iterate, bool interpolates) {
  const double zero = interpolates ? kInfinity : 1e-9 * iterate.residual.norm();
  for (const Index j : problem.design.all_columns()) {
    const double push = iterate.correlation[j];
    const bool bounded = std::isfinite(push > 0 ? problem.upper[j] : problem.lower[j]);
    if (bounded && std::abs(push) > zero * problem.design.norm()[j]) problem.exclude(j);
  }
  SparseVector pinned;
  const SparseVector beta = std::exchange(iterate.solution.beta, {});
  for (Index k = 0; k < size_of(beta.index); ++k) {
    SparseVector& part = problem.is_excluded(beta.index[k]) ? pinned : iterate.solution.beta;
    part.index.push_back(beta.index[k]);
    part.value.push_back(beta.value[k]);
  }
  return pinned;
}

inline SparseVector joined(const SparseVector& first, const SparseVector& second) {
  std::map<Index, double> entries;
  for (const SparseVector* part : {&first, &second}) {
    for (Index k = 0; k < size_of(part->index); ++k) entries[part->index[k]] = part->value[k];
  }
  return nonzeros_of(entries);
}

// At a tiny lambda the certificate's rounding level would accept a step that has not moved, so
// the exact solver, which resolves far finer, goes first.
inline Solution solve_step(const Problem& problem, Solution solution, bool is_tiny) {
  if (is_tiny) {
    const Indices& all = problem.design.all_columns();
    solution = solve_stacked(problem, size_of(all) <= 1000 ? all : solution.beta.index, solution);
  }
  Start start{evaluate(problem, solution), {}, nullptr};
  if (judge(problem, start.iterate).empty()) return std::move(start.iterate.solution);
  PathProgress path{{solution.lambda}, problem.design.cols(), false, {}};
  sweeps::follow_grid(problem, start, path);
  return std::move(path.solutions[0]);
}

inline Limit elastic_net_limit(const Problem& problem) {
  bool is_unique = false;
  Limit limit = least_squares_limit(problem, is_unique);
  limit.dual.setZero();
  if (is_unique) return limit;

  Problem shifted = problem;
  Iterate least_squares = evaluate(problem, limit.solution);
  const SparseVector pinned = take_pinned(shifted, least_squares, limit.interpolates);
  Solution solution = std::move(least_squares.solution);
  Vector fitted = Vector::Zero(problem.design.rows()), residual(fitted.size());
  problem.design.add_product(
      solution.beta.index,
      Eigen::Map<const Vector>(solution.beta.value.data(), size_of(solution.beta.value)), 1,
      fitted);
  const double column_norm = problem.design.norm().maxCoeff();
  const double first_lambda =
      1e-2 * problem.y_norm * std::min(column_norm, column_norm * column_norm);
  double lambda = first_lambda, gap = kInfinity;
  for (int steps = 0; steps < 300; ++steps) {
    shifted.y = fitted + lambda * limit.dual;
    shifted.y_norm = shifted.y.norm();
    solution.lambda = lambda;
    solution = solve_step(shifted, solution, lambda < 1e-4 * first_lambda);
    compute_residuals(shifted, {solution}, residual);
    const double earlier_gap = std::exchange(gap, (residual - lambda * limit.dual).norm());
    limit.dual = residual / lambda;
    if (gap <=
        std::max(1e-12 * problem.y_norm, kRoundingLevel * residual_scale(problem, solution.beta))) {
      limit.solution.beta = joined(solution.beta, pinned);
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
