// Runs coordinate descent over a grid of lambda.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/coordinate/batch.h"
#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso::coordinate {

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

// Gives up once it has taken longer than the exact solver would.
class CoordinateDescent final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const double highest = start.iterate.solution.lambda;
    const std::vector<Stop> stops = plan_stops(path, highest);
    Batch solver(problem, start.iterate, start.duplicate);
    Solution reached = start.iterate.solution;
    for (auto next = stops.begin(); next != stops.end() && !path.is_done();) {
      // The one short batch comes first, where batches are cheap.
      const std::vector<Stop> batch(next, next + (stops.end() - next - 1) % kPanelWidth + 1);
      next += size_of(batch);
      if (!solver.solve(batch)) {
        start.iterate = evaluate(problem, reached);
        return Status::kGaveUp;
      }
      reached = solver.solutions().back();
      for (Index k = 0; k < size_of(batch) && !path.is_done(); ++k) {
        if (!batch[k].wanted) continue;
        path.solutions.push_back(std::move(solver.solutions()[k]));
        ++path.by_coordinates;
      }
      path.report(problem.runtime(), highest, batch.back().lambda);
    }
    return Status::kDone;
  }
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
