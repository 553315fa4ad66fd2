// Runs coordinate descent over a grid of lambda, and says when it is the better engine.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/path/stacked.h"
#include "interpolasso/path/start.h"
#include "interpolasso/solvers/coordinate/batch.h"

namespace interpolasso::lasso::coordinate {

// For the plain Lasso. The exact solver's time grows with the cube of the support, and the sweeps'
// with its nonzeros and with the digits wanted. The constants mark where they were measured to tie.
inline bool suits(const Problem& problem, const PathProgress& path) {
  // The limit at 0 needs the exact solver, which gains little from a start.
  if (path.ends_at_zero) return false;
  const Design& design = problem.design;
  const auto support =
      static_cast<double>(std::min({design.rank_bound(), design.cols(), path.dfmax}));
  // A dense working set must not dwarf a sparse X.
  const double dense_entries = support * static_cast<double>(design.rows());
  if (is_sparse(design) && dense_entries > 4e6 + 4 * design.stored()) return true;
  const double entries = design.stored() / static_cast<double>(design.cols());
  const double digits = std::max(-std::log10(problem.tol), 1.0);
  return support * support > 3000 * digits * (entries + 25);
}

// The rest of the grid, with stops in each gap that is too wide for a good warm start.
inline std::vector<Stop> plan_stops(const PathProgress& path, double from) {
  constexpr double kWidestRatio = 1.3, kMostSteps = 32;
  std::vector<Stop> stops;
  for (Index k = size_of(path.solutions); k < size_of(path.lambda); from = path.lambda[k++]) {
    const double gap = std::log(from) - std::log(path.lambda[k]);
    const auto steps = static_cast<Index>(std::min(gap / std::log(kWidestRatio) + 1, kMostSteps));
    for (Index i = 1; i < steps; ++i) {
      stops.push_back(
          {from * std::exp(-gap * static_cast<double>(i) / static_cast<double>(steps)), false});
    }
    stops.push_back({path.lambda[k], true});
  }
  return stops;
}

// Finishes the grid of an elastic net, calling on the exact solver where sweeps are too slow. For
// the Lasso it stops there, and leaves in `start` the point from which that solver should go on.
inline void follow_grid(const Problem& problem, Start& start, PathProgress& path) {
  const double highest = start.iterate.solution.lambda;
  const std::vector<Stop> stops = plan_stops(path, highest);
  if (!stops.empty()) problem.design.runtime().log().note("coordinate_descent");
  Engine engine(problem, start.iterate, start.duplicate);
  Solution reached = start.iterate.solution;
  for (auto next = stops.begin(); next != stops.end() && !path.is_done();) {
    // The one short batch comes first, where batches are cheap.
    const std::vector<Stop> batch(next, next + (stops.end() - next - 1) % kPanelWidth + 1);
    next += size_of(batch);
    const bool solved =
        engine.solve(batch) &&
        !(problem.has_ridge() && problem.design.runtime().log().chooses("stacked_ridge", false));
    if (!solved && !problem.has_ridge()) {
      start.iterate = evaluate(problem, reached);
      return;
    }
    reached = engine.solutions().back();
    for (Index k = 0; k < size_of(batch) && !path.is_done(); ++k) {
      if (!batch[k].wanted) continue;
      Solution& solution = engine.solutions()[k];
      if (!solved) {
        start.iterate = evaluate(problem, solution);
        solve_exact_ridge(problem, batch[k].lambda, start.iterate);
        engine.restart(start.iterate);
        solution = start.iterate.solution;
      }
      path.solutions.push_back(std::move(solution));
      if (solved) ++path.swept;
    }
    path.report(problem.design.runtime(), highest, batch.back().lambda);
  }
}

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
