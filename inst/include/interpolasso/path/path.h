// The entry points: from the data's scale to the design's, through an engine, and back.
#ifndef INTERPOLASSO_PATH_PATH_H_
#define INTERPOLASSO_PATH_PATH_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/design/data_scale.h"
#include "interpolasso/path/driver.h"
#include "interpolasso/solvers/active_set/knots.h"

namespace interpolasso::lasso {

// `centre` is the intercept on the design's scale.
inline void append_solution(const Design& design, const ElasticNet& net,
                            const LassoOptions& options, double centre, Solution solution,
                            LassoPath& path) {
  const auto at_limit = [&](Index j, double value) -> std::optional<double> {
    if (value == net.lower[j]) return options.lower_limits[j];
    if (value == net.upper[j]) return options.upper_limits[j];
    return std::nullopt;
  };
  const double intercept = unscale(design, centre, solution.beta, at_limit);
  path.lambda.push_back(solution.lambda);
  path.intercept.push_back(intercept);
  path.kkt.push_back(solution.kkt);
  path.mean_square.push_back(solution.mean_square);
  path.beta.push_back(std::move(solution.beta));
}

inline LassoPath least_squares_path(const Design& design, const VectorView& y,
                                    const LassoOptions& options) {
  const Problem problem = make_problem(design, y, options);
  auto [progress, endpoint, zeros, snapshot] = solve(problem, options, y.size());
  LassoPath path;
  path.snapshot = std::move(snapshot);
  path.swept = progress.by_coordinates;
  path.null_mean_square = problem.y_norm * problem.y_norm;
  const auto append = [&, centre = problem.quadratic->y_centre](Solution solution) {
    append_solution(design, problem.net(), options, centre, std::move(solution), path);
  };
  for (Solution& solution : progress.solutions) append(std::move(solution));
  if (!endpoint) return path;
  for (Index k = 0; k < zeros; ++k) append(endpoint->solution);
  path.dual = design.weigh_and_spread(endpoint->dual);
  path.interpolates = endpoint->interpolates;
  path.rank = endpoint->rank;
  return path;
}

}  // namespace interpolasso::lasso

namespace interpolasso {

// Certified solutions at each lambda. Throws InputError, LimitError or ConvergenceError.
inline LassoPath lasso_path(const Matrix& x, const VectorView& y, const LassoOptions& options,
                            Runtime& runtime) {
  lasso::check_options(options, x.rows(), x.cols(), y.size());
  return lasso::least_squares_path(lasso::make_design(x, options, runtime), y, options);
}

// Every knot of the path at or above `lowest`, in order of falling lambda.
inline std::vector<Knot> lasso_knots(const Matrix& x, const VectorView& y,
                                     const LassoOptions& options, double lowest, Runtime& runtime) {
  lasso::check_options(options, x.rows(), x.cols(), y.size());
  if (options.alpha < 1) throw InputError("Only a path with `alpha` = 1 is linear between knots.");
  const Design design = lasso::make_design(x, options, runtime);
  lasso::Problem problem = lasso::make_problem(design, y, options);
  problem.tol = std::min(problem.tol, rounding::kLoosestPivotingTol);
  lasso::Start start = lasso::start_from(problem, lasso::fit_unpenalised(problem));
  const double highest = start.iterate.solution.lambda *= rounding::kAboveFirstKnot;
  // Below the last knot there are only those of rounding errors.
  if (lowest < rounding::kDeepKnots * highest) {
    lowest = std::max(lowest, lasso::solve_endpoint(problem).last_segment);
  }
  lasso::active_set::Rounds rounds(problem, start, lowest);
  return trace_knots(rounds, lowest);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_PATH_H_
