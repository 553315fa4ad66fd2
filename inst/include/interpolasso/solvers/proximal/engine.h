// The engine for any penalty: accelerated proximal gradient steps over all columns,
//
//   beta <- prox(z + correlations(z) / curvature),
//
// where z runs ahead of beta, and falls back to it once it points uphill. It is slow where columns
// are correlated, so a penalty that matters should get an engine of its own.
#ifndef INTERPOLASSO_SOLVERS_PROXIMAL_ENGINE_H_
#define INTERPOLASSO_SOLVERS_PROXIMAL_ENGINE_H_

#include <cmath>
#include <optional>
#include <utility>

#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso::proximal {

class ProximalGradient final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const double highest = start.iterate.solution.lambda;
    curvature_ = rounding::kLeastCurvature * problem.design.norm().cwiseAbs2().maxCoeff();
    while (!path.is_done()) {
      start.iterate.solution.lambda = path.next_lambda();
      if (!solve(problem, start.iterate)) return Status::kGaveUp;
      path.solutions.push_back(start.iterate.solution);
      path.report(problem.runtime(), highest, start.iterate.solution.lambda);
    }
    return Status::kDone;
  }

 private:
  bool solve(const Problem& problem, Iterate& iterate) {
    const double lambda = iterate.solution.lambda;
    Vector beta = to_dense(iterate.solution.beta, problem.design.cols());
    // The correlations are linear in beta, so those of z need no pass of their own.
    Vector ahead = beta, pull = iterate.correlation;
    for (Index steps = 0, run = 0; steps < rounding::kMostProximalSteps; ++steps) {
      if (judge(problem, iterate).empty()) return true;
      problem.runtime().poll();
      Vector next = ahead + pull / curvature_;
      problem.penalty->prox(lambda / curvature_, next);
      Iterate reached = evaluate(problem, {lambda, nonzeros(next)});
      const Vector step = next - ahead;
      if (step.dot(pull - reached.correlation) > curvature_ * step.squaredNorm()) {
        curvature_ *= 2;
        continue;
      }
      run = step.dot(next - beta) < 0 ? 0 : run + 1;
      // Nesterov's sequence.
      const double momentum = static_cast<double>(run) / static_cast<double>(run + 3);
      ahead = next + momentum * (next - beta);
      pull = reached.correlation + momentum * (reached.correlation - iterate.correlation);
      beta = std::move(next);
      iterate = std::move(reached);
    }
    return false;
  }

  // The largest curvature that a step has met, to within a factor of two.
  double curvature_ = 0;
};

}  // namespace interpolasso::lasso::proximal

#endif  // INTERPOLASSO_SOLVERS_PROXIMAL_ENGINE_H_
