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
#include "interpolasso/solvers/row_space/reduced_path.h"

namespace interpolasso::lasso {

// A start, with the exact solver's basis there if a snapshot gave one.
struct Opening {
  Start start;
  std::unique_ptr<active_set::Basis> basis{};
};

// Solves on the design as it is. Returns the endpoint where that is wanted and can be reached.
inline std::optional<Endpoint> solve_directly(const Problem& problem, Opening opening,
                                              PathProgress& path, RankFinder& ranks,
                                              Snapshot* snapshot) {
  const double highest = opening.start.iterate.solution.lambda;
  active_set::ActiveSet exact;
  exact.resumed = std::move(opening.basis);
  if (!follow_grid(problem, opening.start, path, exact)) return std::nullopt;
  const bool goes_on = path.ends_at_zero && !path.is_cut_short();
  if (problem.has_ridge()) return goes_on ? elastic_net_endpoint(problem, ranks) : std::nullopt;
  if (!exact.rounds) return std::nullopt;
  std::optional<Endpoint> endpoint;
  if (goes_on) {
    endpoint = follow_to_zero(*exact.rounds, ranks, path, highest);
    if (!endpoint) return std::nullopt;
  }
  if (snapshot == nullptr) return endpoint;
  // Renewing the pool from the last pass usually saves the next update a pass.
  if (!endpoint) exact.rounds->plan(exact.rounds->basis().lambda);
  *snapshot = take_snapshot(exact.rounds->basis());
  return endpoint;
}

// Whether least squares has one solution, and so leaves a tiny penalty no say.
inline bool is_determined(const Problem& problem, RankFinder& ranks) {
  return ranks.regular_rank() == size_of(used_columns(problem));
}

// The part of a path that is to be solved on the design as it is. A lambda that rounding hides can
// keep the direct engines busy for long, unless the design is well conditioned.
inline PathProgress direct_part(const Problem& problem, PathProgress path, RankFinder& ranks) {
  const double least = least_visible_lambda(problem);
  if (path.lambda.empty() || path.lambda.back() >= least || !ranks.is_affordable()) return path;
  if (!ranks.regular_rank() || ranks.regular_condition() > rounding::kLargestDirectCondition ||
      (problem.has_ridge() && !is_determined(problem, ranks))) {
    path.drop_lambdas_below(least);
  }
  return path;
}

// How many of the direct solutions stand. One that holds only to a rounding level which is large
// beside its penalty need not have the least penalty.
inline Index count_sharp(const Problem& problem, const std::vector<Solution>& solutions,
                         RankFinder& ranks) {
  const auto first = std::find_if(solutions.begin(), solutions.end(), [&](const Solution& found) {
    return found.kkt > std::max(problem.tol, rounding::kBlurredKkt);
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
inline std::optional<Endpoint> try_directly(const Problem& problem, Opening opening,
                                            PathProgress& path, RankFinder& ranks,
                                            Snapshot* snapshot) {
  std::optional<Endpoint> endpoint;
  try {
    endpoint = solve_directly(problem, std::move(opening), path, ranks, snapshot);
  } catch (const ConvergenceError&) {
    // The row space has the rest.
  }
  const Index count = count_representable(problem, path.solutions);
  if (count == size_of(path.solutions) &&
      (!endpoint || is_representable(problem, endpoint->solution))) {
    return endpoint;
  }
  path.solutions.resize(count);
  if (snapshot != nullptr) *snapshot = {};
  return std::nullopt;
}

// The direct engines' endpoint, if it is certified at a lambda that rounding hides. Unlike their
// solution at that lambda, it is sure to have the least penalty.
inline std::optional<Solution> endpoint_as_solution(const Problem& problem, double lambda,
                                                    RankFinder& ranks) {
  if (lambda >= least_visible_lambda(problem)) return std::nullopt;
  PathProgress end{{}, problem.design.cols(), true, {}};
  std::optional<Endpoint> endpoint =
      try_directly(problem, {start_from(problem, {})}, end, ranks, nullptr);
  if (!endpoint) return std::nullopt;
  endpoint->solution.lambda = lambda;
  Iterate on_data = evaluate(problem, endpoint->solution);
  if (!row_space::is_optimal(problem, on_data, true)) return std::nullopt;
  return std::move(endpoint->solution);
}

// Finishes the grid on the row space. Where that fails, the `direct` solution stands, or is sought.
inline void finish_grid(const Problem& problem, const std::vector<Solution>& direct,
                        PathProgress& path, RankFinder& ranks, row_space::ReducedPath& rest) {
  while (!path.is_done()) {
    const double lambda = path.next_lambda();
    std::optional<Solution> solution = rest.solve(lambda);
    if (!solution) solution = endpoint_as_solution(problem, lambda, ranks);
    if (solution) {
      path.solutions.push_back(std::move(*solution));
    } else if (path.solutions.size() < direct.size()) {
      path.solutions.push_back(direct[path.solutions.size()]);
    } else {
      PathProgress single{{lambda}, path.dfmax, false, {}};
      try_directly(problem, {start_from(problem, {})}, single, ranks, nullptr);
      if (single.solutions.empty()) row_space::refuse_singular();
      path.solutions.push_back(std::move(single.solutions[0]));
    }
    path.report(problem.runtime(), path.lambda.front(), lambda);
  }
}

// Whether the direct engines' endpoint stands without a second opinion from the row space.
inline bool is_final(const Problem& problem, const std::optional<Endpoint>& endpoint,
                     RankFinder& ranks) {
  return endpoint && (!endpoint->is_blurred || endpoint->rank == size_of(used_columns(problem)) ||
                      !ranks.is_affordable());
}

inline Endpoint finish_endpoint(std::optional<Endpoint> direct, row_space::ReducedPath& rest) {
  if (std::optional<Endpoint> endpoint = rest.endpoint(!direct)) return std::move(*endpoint);
  if (!direct) row_space::refuse_singular();
  return std::move(*direct);
}

// Solves the path, on the row space from wherever the direct engines leave off. Returns its
// endpoint where that is wanted.
inline std::optional<Endpoint> solve_path(const Problem& problem, Opening opening,
                                          PathProgress& path, RankFinder& ranks,
                                          Snapshot* snapshot) {
  std::optional<Endpoint> endpoint;
  std::vector<Solution> doubted;
  if (!problem.runtime().log().chooses("row_space", false)) {
    PathProgress direct = direct_part(problem, path, ranks);
    endpoint = try_directly(problem, std::move(opening), direct, ranks, snapshot);
    path.take_solutions(std::move(direct));
    const Index sharp = count_sharp(problem, path.solutions, ranks);
    if (sharp < size_of(path.solutions)) doubted = path.solutions;
    path.solutions.resize(sharp);
  }
  std::optional<row_space::ReducedPath> rest;
  if (!path.is_done()) {
    finish_grid(problem, doubted, path, ranks, rest.emplace(problem, ranks.row_space()));
  }
  if (!path.ends_at_zero || path.is_cut_short()) return std::nullopt;
  if (is_final(problem, endpoint, ranks)) return endpoint;
  return finish_endpoint(std::move(endpoint),
                         rest ? *rest : rest.emplace(problem, ranks.row_space()));
}

// The endpoint at 0 of a problem with no ridge term.
inline Endpoint solve_endpoint(const Problem& problem) {
  RankFinder ranks(problem);
  PathProgress path{{}, problem.design.cols(), true, {}};
  return *solve_path(problem, {start_from(problem, {})}, path, ranks, nullptr);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_HANDOVER_H_
