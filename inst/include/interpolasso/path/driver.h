// The path driver: chooses the start and the grid, and whether to condense the rows.
#ifndef INTERPOLASSO_PATH_DRIVER_H_
#define INTERPOLASSO_PATH_DRIVER_H_

#include <algorithm>
#include <optional>
#include <utility>

#include "interpolasso/design/built_design.h"
#include "interpolasso/path/condensed.h"
#include "interpolasso/path/handover.h"

namespace interpolasso::lasso {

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
  std::optional<Endpoint> limit;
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
  const std::vector<Solution>& solutions = solved.progress.solutions;
  if (solved.limit || count_representable(problem, solutions) < size_of(solutions) ||
      !holds_on_all_rows(problem, solutions)) {
    return std::nullopt;
  }
  return solved;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_DRIVER_H_
