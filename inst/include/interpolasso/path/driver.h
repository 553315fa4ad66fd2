// The path driver: chooses the start and the grid, and whether to condense the rows.
#ifndef INTERPOLASSO_PATH_DRIVER_H_
#define INTERPOLASSO_PATH_DRIVER_H_

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "interpolasso/path/condensed.h"
#include "interpolasso/path/handover.h"

namespace interpolasso::lasso {

// The solution at lambda = infinity.
inline Solution fit_unpenalised(const Problem& problem) {
  const Indices& all = problem.design.all_columns();
  const auto is_free = [&](Index j) { return problem.net().is_unpenalised(j); };
  if (std::none_of(all.begin(), all.end(), is_free)) return {};
  ElasticNet net = problem.net();
  for (const Index j : all) {
    if (!is_free(j)) net.exclude(j);
  }
  net.ridge.setZero();
  return solve_endpoint(problem.with(std::move(net))).solution;
}

inline bool has_useful_start(const Problem& problem, const LassoOptions& options) {
  const Index support = size_of(options.start.beta.index);
  return support > 0 && problem.y_norm > 0 && options.lambda.size() > 0 &&
         support <= 2 * (problem.rank_bound() + 1);
}

inline Opening warm_start(const Problem& problem, const WarmStart& given) {
  const Solution solution = rescale_start(problem, given);
  Opening opening{{}, active_set::resume(problem, given, solution)};
  opening.start = opening.basis ? Start{evaluate_on(*opening.basis, solution), {}}
                                : make_start(problem, solution);
  Iterate& iterate = opening.start.iterate;
  // Close to 0 every move is an exchange, and many are undone. Backing up takes fewer pivots, and
  // keeps the penalty minimal where rounding hides it from the certificate.
  if (!(given.lambda > least_visible_lambda(problem))) {
    iterate.solution.lambda = starting_lambda(problem, iterate, tuning::kBackedUpLambda);
  }
  return opening;
}

struct Solved {
  PathProgress progress;
  std::optional<Endpoint> endpoint;
  // How many values of the grid are 0.
  Index zeros;
  Snapshot snapshot;
};

// `rows` counts all of X's, as glmnet's default grid does.
inline Solved lay_out_grid(const Problem& problem, const LassoOptions& options, const Start& start,
                           Index rows) {
  const Vector grid = options.lambda.size() > 0
                          ? options.lambda
                          : default_grid(problem, options, start.iterate, rows);
  const Index positive = (grid.array() > 0).count(), zeros = grid.size() - positive;
  return {{{grid.data(), grid.data() + positive}, options.dfmax, zeros > 0, {}}, {}, zeros, {}};
}

inline bool chooses_condensing(const Problem& problem, const LassoOptions& options) {
  const Index given = options.lambda.size();
  const bool ends_at_zero =
      given > 0 ? options.lambda[given - 1] == 0 : options.lambda_min_ratio == 0;
  const Index count = given > 0 ? given : options.nlambda;
  const double ratio = options.lambda_min_ratio < 0 ? kTallLambdaRatio : options.lambda_min_ratio;
  const double depth =
      given > 0 ? options.lambda[given - 1] / options.lambda[0] : (count > 1 ? ratio : 1);
  const bool pays = is_worth_condensing(problem.design, count, depth);
  return !ends_at_zero && problem.y_norm > 0 && !is_wide(problem.design) &&
         problem.runtime().log().chooses("condensed", pays);
}

// As much of the path as the cross products can solve, and the rows confirm.
inline Solved solve_condensed(const Problem& on_rows, const LassoOptions& options, Index rows) {
  const Problem problem = on_rows.with(std::make_shared<GramQuadratic>(*on_rows.quadratic));
  Start start = start_from(problem, fit_unpenalised(on_rows));
  Solved solved = lay_out_grid(problem, options, start, rows);
  PathProgress visible = solved.progress;
  visible.drop_lambdas_below(least_visible_lambda(problem));
  active_set::ActiveSet exact;
  follow_grid(problem, start, visible, exact);
  visible.solutions.resize(count_confirmed(on_rows, visible.solutions));
  solved.progress.take_solutions(std::move(visible));
  return solved;
}

inline Solved solve(const Problem& problem, const LassoOptions& options, Index rows) {
  std::optional<Solved> solved;
  Opening opening;
  if (chooses_condensing(problem, options)) {
    solved = solve_condensed(problem, options, rows);
    if (solved->progress.is_done() && solved->zeros == 0) return std::move(*solved);
  }
  if (solved && !solved->progress.solutions.empty()) {
    opening.start = make_start(problem, solved->progress.solutions.back());
  } else if (has_useful_start(problem, options)) {
    opening = warm_start(problem, options.start);
  } else {
    opening.start = start_from(problem, fit_unpenalised(problem));
  }
  if (!solved) solved = lay_out_grid(problem, options, opening.start, rows);
  RankFinder ranks(problem);
  std::optional<Endpoint>& endpoint = solved->endpoint;
  endpoint = solve_path(problem, std::move(opening), solved->progress, ranks,
                        options.keep_snapshot ? &solved->snapshot : nullptr);
  if (endpoint && !endpoint->rank && options.find_rank && ranks.is_affordable()) {
    endpoint->rank = ranks.rank();
  }
  return std::move(*solved);
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_DRIVER_H_
