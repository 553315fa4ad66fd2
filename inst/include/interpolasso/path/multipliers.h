// The elastic net's limit at lambda = 0: the smallest penalty among all beta with the fitted values
// f of least squares. The method of multipliers finds it. Each step solves the elastic net for the
// response f + lambda v, and takes its residual over lambda as the next dual v.
#ifndef INTERPOLASSO_PATH_MULTIPLIERS_H_
#define INTERPOLASSO_PATH_MULTIPLIERS_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "interpolasso/path/endpoint.h"
#include "interpolasso/solvers/coordinate/engine.h"

namespace interpolasso::lasso {

// Every least-squares solution has the same fitted values, so the plain Lasso's will do.
inline std::optional<Endpoint> least_squares_limit(const Problem& problem, RankFinder& ranks) {
  Problem plain = problem;
  plain.ridge.resize(0);
  plain.yardstick.setOnes();
  for (const Index j : problem.design.all_columns()) {
    plain.set_column(j, 1, {problem.lower[j], problem.upper[j]});
  }
  Rounds rounds(plain, start_from(plain, {}));
  return follow_to_zero(rounds, ranks, {{}, 0, true, {}}, rounds.basis().lambda);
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
  coordinate::follow_grid(problem, start, path);
  return std::move(path.solutions[0]);
}

// Gives nothing where the design is not regular, or the row space would be solved sooner.
inline std::optional<Endpoint> elastic_net_limit(const Problem& problem, RankFinder& ranks) {
  // With fewer rows or columns, or coupled ones, the row space is the quicker way.
  constexpr Index kLeastSide = 400;
  // A larger error means that rounding has hidden the penalty.
  constexpr double kLargestError = 1e-6;
  const Index columns = size_of(used_columns(problem));
  std::optional<Endpoint> found = least_squares_limit(problem, ranks);
  if (!found) return std::nullopt;
  Endpoint& limit = *found;
  limit.dual.setZero();
  limit.is_blurred = false;
  // Then there is no other least-squares solution to prefer.
  if (limit.rank == columns || limit.solution.beta.index.empty()) return found;
  if (!limit.rank && ranks.is_affordable() && !ranks.regular_rank()) return std::nullopt;
  const bool suits = std::min(problem.design.rows(), columns) >= kLeastSide &&
                     !coordinate::are_coupled(problem, limit.solution.beta.index, 0);
  if (!problem.design.runtime().log().chooses("multipliers", suits || !ranks.is_affordable())) {
    return std::nullopt;
  }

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
      // The step is certified, so whatever exceeds tol is within the rounding level.
      limit.solution.kkt = std::min(solution.kkt, problem.tol);
      return solution.kkt <= std::max(problem.tol, kLargestError) ? found : std::nullopt;
    }
    // A smaller lambda takes longer steps, though each is harder to solve.
    if (gap > 0.2 * earlier_gap) lambda /= 4;
  }
  return std::nullopt;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_MULTIPLIERS_H_
