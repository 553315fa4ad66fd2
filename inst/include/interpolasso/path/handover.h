// Runs the direct engines, which work on the design as it is, and hands what they cannot certify
// sharply to the row space.
#ifndef INTERPOLASSO_PATH_HANDOVER_H_
#define INTERPOLASSO_PATH_HANDOVER_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/path/multipliers.h"
#include "interpolasso/solvers/active_set/snapshot.h"
#include "interpolasso/solvers/coordinate/engine.h"
#include "interpolasso/solvers/row_space/reduced_path.h"

namespace interpolasso::lasso {

// Solves on the design as it is. Returns the limit where that is wanted and can be reached.
inline std::optional<Endpoint> solve_directly(const Problem& problem, Start start,
                                              PathProgress& path, RankFinder& ranks,
                                              Snapshot* snapshot) {
  const double highest = start.iterate.solution.lambda;
  WorkLog& log = problem.design.runtime().log();
  if (problem.has_ridge() ||
      (!start.basis && log.chooses("coordinate_descent", coordinate::suits(problem, path)))) {
    coordinate::follow_grid(problem, start, path);
    if (path.is_cut_short() || (path.is_done() && !path.ends_at_zero)) return std::nullopt;
  }
  if (problem.has_ridge()) return elastic_net_limit(problem, ranks);
  Rounds rounds(problem, std::move(start));
  follow_grid(rounds, path);
  std::optional<Endpoint> limit;
  if (path.ends_at_zero && !path.is_cut_short()) {
    limit = follow_to_zero(rounds, ranks, path, highest);
    if (!limit) return std::nullopt;
  }
  if (snapshot == nullptr) return limit;
  // Renewing the pool from the last pass usually saves the next update a pass.
  if (!limit) rounds.plan(rounds.basis().lambda);
  *snapshot = take_snapshot(rounds.basis());
  return limit;
}

// Whether least squares has one solution, and so leaves a tiny penalty no say.
inline bool is_determined(const Problem& problem, RankFinder& ranks) {
  return ranks.regular_rank() == size_of(used_columns(problem));
}

// The part of a path that is to be solved on the design as it is. A lambda that rounding hides can
// keep the direct engines busy for long, unless the design is well conditioned.
inline PathProgress direct_part(const Problem& problem, PathProgress path, RankFinder& ranks) {
  constexpr double kLargestCondition = 1e5;
  const double least = least_visible_lambda(problem);
  const auto hidden = std::find_if(path.lambda.begin(), path.lambda.end(),
                                   [least](double lambda) { return lambda < least; });
  if (hidden == path.lambda.end() || !ranks.is_affordable()) return path;
  if (!ranks.regular_rank() || ranks.regular_condition() > kLargestCondition ||
      (problem.has_ridge() && !is_determined(problem, ranks))) {
    path.lambda.erase(hidden, path.lambda.end());
    path.ends_at_zero = false;
  }
  return path;
}

// How many of the direct solutions stand. One that holds only to a rounding level which is large
// beside its penalty need not have the least penalty.
inline Index count_sharp(const Problem& problem, const std::vector<Solution>& solutions,
                         RankFinder& ranks) {
  constexpr double kBlurred = 1e-4;
  const auto first = std::find_if(solutions.begin(), solutions.end(), [&](const Solution& found) {
    return found.kkt > std::max(problem.tol, kBlurred);
  });
  const bool doubtful =
      first != solutions.end() &&
      (solutions.back().lambda < least_visible_lambda(problem) || ranks.is_affordable()) &&
      !is_determined(problem, ranks);
  return doubtful ? first - solutions.begin() : size_of(solutions);
}

inline Index count_representable(const Problem& problem, const std::vector<Solution>& solutions) {
  const auto holds = [&](const Solution& found) { return is_representable(problem, found); };
  return std::find_if_not(solutions.begin(), solutions.end(), holds) - solutions.begin();
}

// The direct engines' solutions for as much of `path` as they can certify.
inline std::optional<Endpoint> try_directly(const Problem& problem, Start start, PathProgress& path,
                                            RankFinder& ranks, Snapshot* snapshot) {
  std::optional<Endpoint> limit;
  try {
    limit = solve_directly(problem, std::move(start), path, ranks, snapshot);
  } catch (const ConvergenceError&) {
    // The row space has the rest.
  }
  const Index count = count_representable(problem, path.solutions);
  if (count == size_of(path.solutions) && (!limit || is_representable(problem, limit->solution))) {
    return limit;
  }
  path.solutions.resize(count);
  if (snapshot != nullptr) *snapshot = {};
  return std::nullopt;
}

// The direct engines' limit, if it is certified at a lambda that rounding hides. Unlike their
// solution at that lambda, it is sure to have the least penalty.
inline std::optional<Solution> limit_as_solution(const Problem& problem, double lambda,
                                                 RankFinder& ranks) {
  if (lambda >= least_visible_lambda(problem)) return std::nullopt;
  PathProgress end{{}, problem.design.cols(), true, {}};
  std::optional<Endpoint> limit =
      try_directly(problem, start_from(problem, {}), end, ranks, nullptr);
  if (!limit) return std::nullopt;
  limit->solution.lambda = lambda;
  Iterate on_data = evaluate(problem, limit->solution);
  if (!row_space::is_optimal(problem, on_data, true)) return std::nullopt;
  return std::move(limit->solution);
}

// Finishes the grid on the row space. Where that fails, the `direct` solution stands, or is sought.
inline void finish_grid(const Problem& problem, const std::vector<Solution>& direct,
                        PathProgress& path, RankFinder& ranks, row_space::ReducedPath& rest) {
  while (!path.is_done()) {
    const double lambda = path.next_lambda();
    std::optional<Solution> solution = rest.solve(lambda);
    if (!solution) solution = limit_as_solution(problem, lambda, ranks);
    if (solution) {
      path.solutions.push_back(std::move(*solution));
    } else if (path.solutions.size() < direct.size()) {
      path.solutions.push_back(direct[path.solutions.size()]);
    } else {
      PathProgress single{{lambda}, path.dfmax, false, {}};
      try_directly(problem, start_from(problem, {}), single, ranks, nullptr);
      if (single.solutions.empty()) row_space::refuse_singular();
      path.solutions.push_back(std::move(single.solutions[0]));
    }
    path.report(problem.design.runtime(), path.lambda.front(), lambda);
  }
}

// Whether the direct engines' limit stands without a second opinion from the row space.
inline bool is_final(const Problem& problem, const std::optional<Endpoint>& limit,
                     RankFinder& ranks) {
  return limit && (!limit->is_blurred || limit->rank == size_of(used_columns(problem)) ||
                   !ranks.is_affordable());
}

inline Endpoint finish_limit(std::optional<Endpoint> direct, row_space::ReducedPath& rest) {
  if (std::optional<Endpoint> limit = rest.endpoint(!direct)) return std::move(*limit);
  if (!direct) row_space::refuse_singular();
  return std::move(*direct);
}

// Solves the path, on the row space from wherever the direct engines leave off. Returns its limit
// where that is wanted.
inline std::optional<Endpoint> solve_path(const Problem& problem, Start start, PathProgress& path,
                                          RankFinder& ranks, Snapshot* snapshot) {
  std::optional<Endpoint> limit;
  std::vector<Solution> doubted;
  if (!problem.design.runtime().log().chooses("row_space", false)) {
    PathProgress direct = direct_part(problem, path, ranks);
    limit = try_directly(problem, std::move(start), direct, ranks, snapshot);
    path.solutions = std::move(direct.solutions);
    path.swept = direct.swept;
    const Index sharp = count_sharp(problem, path.solutions, ranks);
    if (sharp < size_of(path.solutions)) doubted = path.solutions;
    path.solutions.resize(sharp);
  }
  std::optional<row_space::ReducedPath> rest;
  if (!path.is_done()) {
    finish_grid(problem, doubted, path, ranks, rest.emplace(problem, ranks.row_space()));
  }
  if (!path.ends_at_zero || path.is_cut_short()) return std::nullopt;
  if (is_final(problem, limit, ranks)) return limit;
  return finish_limit(std::move(limit), rest ? *rest : rest.emplace(problem, ranks.row_space()));
}

// The limit at 0 of a problem with no ridge term.
inline Endpoint solve_limit(const Problem& problem) {
  RankFinder ranks(problem);
  PathProgress path{{}, problem.design.cols(), true, {}};
  return *solve_path(problem, start_from(problem, {}), path, ranks, nullptr);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_HANDOVER_H_
