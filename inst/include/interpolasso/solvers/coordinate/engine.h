// Runs coordinate descent over a grid of lambda, a batch at a time.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/solvers/coordinate/batch.h"
#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso::coordinate {

// How many of the next lambdas are near enough to `from` to make a batch.
inline Index next_batch_size(const PathProgress& path, double from) {
  const Index done = size_of(path.solutions), left = size_of(path.lambda) - done;
  // The one short batch comes first, where batches are cheap.
  const Index most = done == 0 ? (left - 1) % kLineWidth + 1 : std::min(left, kLineWidth);
  const double lowest = std::max(from, path.next_lambda()) / tuning::kWidestBatch;
  Index count = 0;
  while (count < most && path.lambda[done + count] >= lowest) ++count;
  return count;
}

// Gives up once a batch has taken longer than the exact engine would.
class CoordinateDescent final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const double highest = start.iterate.solution.lambda;
    Batch batch(problem, start.iterate, start.duplicate);
    for (double from = highest; !path.is_done();) {
      const Index count = next_batch_size(path, from);
      Vector lambda = Vector::Map(&path.lambda[path.solutions.size()], count);
      if (count == 0) {
        // The gap is too wide for a good start, so a rough solution on the way comes first.
        const double gap = std::log(from) - std::log(path.next_lambda());
        const double steps = std::ceil(gap / std::log(tuning::kWidestBatch));
        lambda.setConstant(
            1, from * std::exp(-gap / std::clamp<double>(steps, 2, tuning::kMostPassingSteps)));
      }
      if (!batch.solve(lambda, count > 0)) {
        start.iterate = evaluate(problem, batch.latest());
        return Status::kGaveUp;
      }
      for (Index k = 0; k < count && !path.is_done(); ++k) {
        path.solutions.push_back(std::move(batch.solutions()[k]));
        ++path.by_coordinates;
      }
      from = lambda[lambda.size() - 1];
      path.report(problem.runtime(), highest, from);
    }
    return Status::kDone;
  }
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_ENGINE_H_
