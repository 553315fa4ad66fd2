// The engine for ridge regression: a penalty with no l1 term and no limits.
#ifndef INTERPOLASSO_SOLVERS_LANCZOS_ENGINE_H_
#define INTERPOLASSO_SOLVERS_LANCZOS_ENGINE_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/solvers/engine.h"
#include "interpolasso/solvers/lanczos/krylov_space.h"

namespace interpolasso::lasso::lanczos {

inline bool applies(const Problem& problem) {
  const ElasticNet& net = problem.net();
  const Indices& all = problem.design.all_columns();
  const bool may_be_free = is_wide_least_squares(problem);
  return problem.has_ridge() && std::all_of(all.begin(), all.end(), [&](Index j) {
           return net.is_excluded(j) ||
                  (net.weight[j] == 0 && is_unlimited(net, j) && (net.ridge[j] > 0 || may_be_free));
         });
}

class Lanczos final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const FreeColumns free(problem);
    ShortSide system(free);
    KrylovSpace space(system, system.right_side(), problem.runtime());
    const double aim = rounding::kLanczosShare * problem.tol / system.violation_per_residual();
    while (!path.is_done()) {
      const double* lambda = &path.lambda[path.solutions.size()];
      const Index count =
          std::min(batch_size(problem) + 1, size_of(path.lambda) - size_of(path.solutions));
      space.grow(lambda[count - 1], aim * lambda[count - 1]);
      const Block beta = system.coefficients(space.solve(lambda, count));
      std::vector<Solution> solutions(count);
      for (Index k = 0; k < count; ++k) solutions[k] = {lambda[k], nonzeros(beta.col(k))};
      const Index certified = count_certified(problem, solutions, free.complete(solutions));
      for (Index k = 0; k < certified && !path.is_done(); ++k) {
        path.solutions.push_back(std::move(solutions[k]));
      }
      if (certified < count && !path.is_done()) {
        // A solution that only just failed is the best start for itself.
        if (solutions[certified].kkt < 1) start.iterate = evaluate(problem, solutions[certified]);
        return Status::kGaveUp;
      }
      path.report(problem.runtime(), path.lambda.front(), lambda[count - 1]);
    }
    return Status::kDone;
  }
};

}  // namespace interpolasso::lasso::lanczos

#endif  // INTERPOLASSO_SOLVERS_LANCZOS_ENGINE_H_
