// The path driver: chooses the start, the grid and the engine.
#ifndef INTERPOLASSO_LASSO_SOLVE_H_
#define INTERPOLASSO_LASSO_SOLVE_H_

#include <optional>
#include <utility>

#include "interpolasso/design/built_design.h"
#include "interpolasso/lasso/condensed.h"
#include "interpolasso/lasso/elastic_net_limit.h"
#include "interpolasso/lasso/snapshot.h"
#include "interpolasso/lasso/start.h"
#include "interpolasso/lasso/sweeps/sweep_path.h"
#include "interpolasso/spectral/numerical_rank.h"

namespace interpolasso::lasso {

// Solves the rest of the path. Returns its limit where that is wanted.
inline std::optional<Limit> solve_path(const Problem& problem, Start start, PathProgress& path,
                                       Snapshot* snapshot = nullptr) {
  const double highest = start.iterate.solution.lambda;
  if (problem.has_ridge() || (!start.basis && sweeps::suits(problem, path))) {
    sweeps::follow_grid(problem, start, path);
    if (path.is_cut_short() || (path.is_done() && !path.ends_at_zero)) return std::nullopt;
  }
  if (problem.has_ridge()) return elastic_net_limit(problem);
  Homotopy homotopy(problem, std::move(start));
  follow_grid(homotopy, path);
  std::optional<Limit> limit;
  if (path.ends_at_zero && !path.is_cut_short()) limit = follow_to_zero(homotopy, path, highest);
  if (snapshot == nullptr) return limit;
  // Renewing the pool from the last pass usually saves the next update a pass.
  if (!limit) homotopy.plan(homotopy.basis().lambda);
  *snapshot = take_snapshot(homotopy.basis());
  return limit;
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
  if (!(given.lambda > 1e-9 * largest_correlation(problem))) {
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
  solved.limit = solve_path(problem, std::move(start), solved.progress,
                            options.keep_snapshot ? &solved.snapshot : nullptr);
  return solved;
}

// Gives nothing where condensing would not pay, or would lose digits.
inline std::optional<Solved> solve_condensed(const Problem& problem, const LassoOptions& options,
                                             Index rows) {
  const Index given = options.lambda.size();
  const bool ends_at_zero =
      given > 0 ? options.lambda[given - 1] == 0 : options.lambda_min_ratio == 0;
  if (ends_at_zero || !is_worth_condensing(problem.design, given > 0 ? given : options.nlambda)) {
    return std::nullopt;
  }
  const std::optional<Block> factor = condensed_rows(problem);
  if (!factor) return std::nullopt;
  const Index p = problem.design.cols();
  const BuiltDesign built(factor->leftCols(p), problem.design.runtime());
  Problem condensed(built.design, {factor->col(p), 0}, problem.tol);
  condensed.ridge = problem.ridge;
  for (Index j = 0; j < p; ++j) {
    condensed.set_column(j, problem.weight[j], {problem.lower[j], problem.upper[j]});
  }
  LassoOptions cold = options;
  cold.start = {};
  Solved solved = solve(condensed, cold, rows);
  if (solved.limit || !holds_on_all_rows(problem, solved.progress.solutions)) return std::nullopt;
  return solved;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_LASSO_SOLVE_H_
