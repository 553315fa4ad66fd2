// The entry points: from the data's scale to the design's, through an engine, and back.
#ifndef INTERPOLASSO_LASSO_PATH_H_
#define INTERPOLASSO_LASSO_PATH_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/lasso/elastic_net_limit.h"
#include "interpolasso/lasso/knots.h"
#include "interpolasso/lasso/snapshot.h"
#include "interpolasso/lasso/start.h"
#include "interpolasso/lasso/sweeps/sweep_path.h"

namespace interpolasso::lasso {

inline void append_solution(const Problem& problem, const LassoOptions& options, Solution solution,
                            LassoPath& path) {
  const Design& design = problem.design;
  double intercept = problem.y_centre;
  for (Index k = 0; k < size_of(solution.beta.index); ++k) {
    const Index j = solution.beta.index[k];
    double& value = solution.beta.value[k];
    // Scaling there and back must not move a coefficient off its limit.
    if (value == problem.lower[j]) {
      value = options.lower_limits[j];
    } else {
      value = value == problem.upper[j] ? options.upper_limits[j] : value * design.factor()[j];
    }
    intercept -= value * design.centre()[j];
  }
  path.lambda.push_back(solution.lambda);
  path.intercept.push_back(intercept);
  path.kkt.push_back(solution.kkt);
  path.mean_square.push_back(solution.mean_square);
  path.beta.push_back(std::move(solution.beta));
}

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

}  // namespace interpolasso::lasso

namespace interpolasso {

// Certified solutions at each lambda. Throws InputError, LimitError or ConvergenceError.
inline LassoPath lasso_path(const Matrix& x, const VectorView& y, const LassoOptions& options,
                            Runtime& runtime) {
  lasso::check_options(options, x.rows(), x.cols(), y.size());
  const Design design(x, {options.standardize, options.intercept}, options.weights, runtime);
  const lasso::Problem problem = lasso::make_problem(design, y, options);
  lasso::Start start = lasso::has_useful_start(problem, options)
                           ? lasso::warm_start(problem, options.start)
                           : lasso::cold_start(problem);
  const Vector grid = options.lambda.size() > 0
                          ? options.lambda
                          : lasso::default_grid(problem, options, start.iterate, x.rows());
  const Index positive = (grid.array() > 0).count();
  lasso::PathProgress progress{
      {grid.data(), grid.data() + positive}, options.dfmax, positive < grid.size(), {}};
  LassoPath path;
  const std::optional<lasso::Limit> limit = lasso::solve_path(
      problem, std::move(start), progress, options.keep_snapshot ? &path.snapshot : nullptr);
  path.swept = progress.swept;
  path.null_mean_square = problem.y_norm * problem.y_norm;
  for (lasso::Solution& solution : progress.solutions) {
    lasso::append_solution(problem, options, std::move(solution), path);
  }
  if (!limit) return path;
  for (Index k = positive; k < grid.size(); ++k) {
    lasso::append_solution(problem, options, limit->solution, path);
  }
  path.dual = design.weigh_and_spread(limit->dual);
  path.interpolates = limit->interpolates;
  return path;
}

// Every knot of the path at or above `lowest`, in order of falling lambda.
inline std::vector<Knot> lasso_knots(const Matrix& x, const VectorView& y,
                                     const LassoOptions& options, double lowest, Runtime& runtime) {
  lasso::check_options(options, x.rows(), x.cols(), y.size());
  if (options.alpha < 1) throw InputError("Only a path with `alpha` = 1 is linear between knots.");
  const Design design(x, {options.standardize, options.intercept}, options.weights, runtime);
  lasso::Problem problem = lasso::make_problem(design, y, options);
  problem.tol = std::min(problem.tol, 1e-8);
  lasso::Start start = lasso::cold_start(problem);
  const double highest = start.iterate.solution.lambda *= 1.01;
  // Below the last knot there are only those of rounding errors.
  if (lowest < 1e-6 * highest) {
    lowest = std::max(lowest, lasso::find_limit(problem, lasso::cold_start(problem)).last_segment);
  }
  lasso::Homotopy homotopy(problem, std::move(start));
  return lasso::trace_knots(homotopy, lowest);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_LASSO_PATH_H_
