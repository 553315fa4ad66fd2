// The path driver: chooses the start, the grid and the engine.
#ifndef INTERPOLASSO_LASSO_SOLVE_H_
#define INTERPOLASSO_LASSO_SOLVE_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/design/built_design.h"
#include "interpolasso/lasso/condensed.h"
#include "interpolasso/lasso/elastic_net_limit.h"
#include "interpolasso/lasso/reduced/reduced_path.h"
#include "interpolasso/lasso/snapshot.h"
#include "interpolasso/lasso/start.h"
#include "interpolasso/lasso/sweeps/sweep_path.h"

namespace interpolasso::lasso {

// Solves on the design as it is. Returns the limit where that is wanted and can be reached.
inline std::optional<Limit> solve_directly(const Problem& problem, Start start, PathProgress& path,
                                           RankFinder& ranks, Snapshot* snapshot) {
  const double highest = start.iterate.solution.lambda;
  WorkLog& log = problem.design.runtime().log();
  if (problem.has_ridge() ||
      (!start.basis && log.chooses("coordinate_descent", sweeps::suits(problem, path)))) {
    sweeps::follow_grid(problem, start, path);
    if (path.is_cut_short() || (path.is_done() && !path.ends_at_zero)) return std::nullopt;
  }
  if (problem.has_ridge()) return elastic_net_limit(problem, ranks);
  Homotopy homotopy(problem, std::move(start));
  follow_grid(homotopy, path);
  std::optional<Limit> limit;
  if (path.ends_at_zero && !path.is_cut_short()) {
    limit = follow_to_zero(homotopy, ranks, path, highest);
    if (!limit) return std::nullopt;
  }
  if (snapshot == nullptr) return limit;
  // Renewing the pool from the last pass usually saves the next update a pass.
  if (!limit) homotopy.plan(homotopy.basis().lambda);
  *snapshot = take_snapshot(homotopy.basis());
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

// The direct engines' solutions for as much of `path` as they can certify.
inline std::optional<Limit> try_directly(const Problem& problem, Start start, PathProgress& path,
                                         RankFinder& ranks, Snapshot* snapshot) {
  try {
    return solve_directly(problem, std::move(start), path, ranks, snapshot);
  } catch (const ConvergenceError&) {
    return std::nullopt;
  }
}

// Finishes the grid on the row space. Where that fails, the `direct` solution stands, or is sought.
inline void finish_grid(const Problem& problem, const std::vector<Solution>& direct,
                        PathProgress& path, RankFinder& ranks, reduced::ReducedPath& rest) {
  while (!path.is_done()) {
    const double lambda = path.next_lambda();
    if (std::optional<Solution> solution = rest.solve(lambda)) {
      path.solutions.push_back(std::move(*solution));
    } else if (path.solutions.size() < direct.size()) {
      path.solutions.push_back(direct[path.solutions.size()]);
    } else {
      PathProgress single{{lambda}, path.dfmax, false, {}};
      try_directly(problem, start_from(problem, {}), single, ranks, nullptr);
      if (single.solutions.empty()) reduced::refuse_singular();
      path.solutions.push_back(std::move(single.solutions[0]));
    }
    path.report(problem.design.runtime(), path.lambda.front(), lambda);
  }
}

// Whether the direct engines' limit stands without a second opinion from the row space.
inline bool is_final(const Problem& problem, const std::optional<Limit>& limit, RankFinder& ranks) {
  return limit && (!limit->is_blurred || limit->rank == size_of(used_columns(problem)) ||
                   !ranks.is_affordable());
}

inline Limit finish_limit(std::optional<Limit> direct, reduced::ReducedPath& rest) {
  if (std::optional<Limit> limit = rest.limit(!direct)) return std::move(*limit);
  if (!direct) reduced::refuse_singular();
  return std::move(*direct);
}

// Solves the path, on the row space from wherever the direct engines leave off. Returns its limit
// where that is wanted.
inline std::optional<Limit> solve_path(const Problem& problem, Start start, PathProgress& path,
                                       RankFinder& ranks, Snapshot* snapshot) {
  std::optional<Limit> limit;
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
  std::optional<reduced::ReducedPath> rest;
  if (!path.is_done()) {
    finish_grid(problem, doubted, path, ranks, rest.emplace(problem, ranks.row_space()));
  }
  if (!path.ends_at_zero || path.is_cut_short()) return std::nullopt;
  if (is_final(problem, limit, ranks)) return limit;
  return finish_limit(std::move(limit), rest ? *rest : rest.emplace(problem, ranks.row_space()));
}

// The limit at 0 of a problem with no ridge term.
inline Limit solve_limit(const Problem& problem) {
  RankFinder ranks(problem);
  PathProgress path{{}, problem.design.cols(), true, {}};
  return *solve_path(problem, start_from(problem, {}), path, ranks, nullptr);
}

// The solution at lambda = infinity.
inline Solution fit_unpenalised(const Problem& problem) {
  const auto is_free = [&](Index j) {
    return problem.weight[j] == 0 && (!problem.has_ridge() || problem.ridge[j] == 0);
  };
  const Indices& all = problem.design.all_columns();
  if (std::none_of(all.begin(), all.end(), is_free)) return {};
  Problem restricted = problem;
  restricted.ridge.resize(0);
  for (const Index j : all) {
    if (!is_free(j)) restricted.exclude(j);
  }
  return solve_limit(restricted).solution;
}

inline Start cold_start(const Problem& problem) {
  return start_from(problem, fit_unpenalised(problem));
}

inline bool has_useful_start(const Problem& problem, const LassoOptions& options) {
  const Index support = size_of(options.start.beta.index);
  return support > 0 && problem.y_norm > 0 && options.lambda.size() > 0 &&
         (problem.has_ridge() || support <= 2 * problem.design.rows());
}

inline Start warm_start(const Problem& problem, const WarmStart& given) {
  const Solution solution = rescale_start(problem, given);
  Start start = resume(problem, given, solution);
  if (!start.basis) start = make_start(problem, solution);
  // Close to 0 every move is an exchange, and many are undone. Backing up takes fewer pivots, and
  // keeps the penalty minimal where rounding hides it from the certificate.
  if (!(given.lambda > least_visible_lambda(problem))) {
    start.iterate.solution.lambda = starting_lambda(problem, start.iterate, 1e-3);
  }
  return start;
}

struct Solved {
  PathProgress progress;
  std::optional<Limit> limit;
  // How many values of the grid are 0.
  Index zeros;
  Snapshot snapshot;
};

// `rows` counts all of X's, as glmnet's default grid does.
inline Solved solve(const Problem& problem, const LassoOptions& options, Index rows) {
  Start start =
      has_useful_start(problem, options) ? warm_start(problem, options.start) : cold_start(problem);
  const Vector grid = options.lambda.size() > 0
                          ? options.lambda
                          : default_grid(problem, options, start.iterate, rows);
  const Index positive = (grid.array() > 0).count(), zeros = grid.size() - positive;
  Solved solved{
      {{grid.data(), grid.data() + positive}, options.dfmax, zeros > 0, {}}, {}, zeros, {}};
  RankFinder ranks(problem);
  solved.limit = solve_path(problem, std::move(start), solved.progress, ranks,
                            options.keep_snapshot ? &solved.snapshot : nullptr);
  if (solved.limit && !solved.limit->rank && options.find_rank && ranks.is_affordable()) {
    solved.limit->rank = ranks.rank();
  }
  return solved;
}

// Gives nothing where condensing would not pay, or would lose digits.
inline std::optional<Solved> solve_condensed(const Problem& problem, const LassoOptions& options,
                                             Index rows) {
  const Index given = options.lambda.size();
  const bool ends_at_zero =
      given > 0 ? options.lambda[given - 1] == 0 : options.lambda_min_ratio == 0;
  const bool pays = is_worth_condensing(problem.design, given > 0 ? given : options.nlambda);
  if (ends_at_zero || !problem.design.runtime().log().chooses("condensed", pays)) {
    return std::nullopt;
  }
  const std::optional<Block> factor = condensed_rows(problem);
  if (!factor) return std::nullopt;
  const Index p = problem.design.cols();
  const BuiltDesign built(factor->leftCols(p), problem.design.runtime());
  Problem condensed(built.design, {factor->col(p), 0}, problem.tol);
  condensed.ridge = problem.ridge;
  condensed.copy_columns(problem, problem.design.all_columns());
  LassoOptions cold = options;
  cold.start = {};
  Solved solved = solve(condensed, cold, rows);
  if (solved.limit || !holds_on_all_rows(problem, solved.progress.solutions)) return std::nullopt;
  return solved;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_LASSO_SOLVE_H_
