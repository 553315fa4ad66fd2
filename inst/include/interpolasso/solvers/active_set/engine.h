// Runs the exact solver over a grid of lambda.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/rounds.h"

namespace interpolasso::lasso {

// The certified solutions so far, and what is left to do.
struct PathProgress {
  // Positive and not increasing.
  std::vector<double> lambda;
  Index dfmax;
  bool ends_at_zero;
  // Solutions for the first values of lambda.
  std::vector<Solution> solutions;
  // How many of them came from coordinate descent.
  Index swept = 0;

  bool is_cut_short() const {
    return !solutions.empty() && size_of(solutions.back().beta.index) > dfmax;
  }
  bool is_done() const { return solutions.size() == lambda.size() || is_cut_short(); }
  double next_lambda() const { return lambda[solutions.size()]; }

  // Shows how far lambda has fallen from `highest`, on a log scale.
  void report(Runtime& runtime, double highest, double current) const {
    const double lowest =
        std::min(lambda.empty() ? highest : lambda.back(), ends_at_zero ? 1e-5 * highest : highest);
    const double fraction = std::log(highest / current) / std::log(highest / lowest);
    runtime.report(fraction > 0 ? std::min(fraction, 0.99) : 0);
  }
};

// A bound on rounds that only a fault could reach.
inline void count_round(Index& count, const Problem& problem) {
  if (++count > 2000 + problem.design.cols()) refuse_uncertified();
}

inline void follow_grid(Rounds& rounds, PathProgress& path) {
  const Design& design = rounds.basis().problem.design;
  const Index batch = std::clamp<Index>(4'000'000 / (design.cols() + design.rows()), 7, 47);
  const double highest = rounds.basis().lambda;
  std::vector<std::optional<Solution>> solved(path.lambda.size());
  for (Index count = 0; !path.is_done(); count_round(count, rounds.basis().problem)) {
    Indices points;
    for (Index k = size_of(path.solutions); k < size_of(solved) && size_of(points) < batch; ++k) {
      if (!solved[k]) points.push_back(k);
    }
    const double reach = rounds.plan(path.lambda[points.back()]);
    std::vector<Solution> solutions;
    for (const Index k : points) {
      if (path.lambda[k] < reach) break;
      solutions.push_back(rounds.solve(path.lambda[k]));
      if (size_of(solutions.back().beta.index) > path.dfmax) break;
    }
    if (solutions.empty()) rounds.pass_through(reach);
    const std::vector<char> certified = rounds.checkpoint(solutions);
    for (Index i = 0; i < size_of(solutions); ++i) {
      if (certified[i] != 0) solved[points[i]] = std::move(solutions[i]);
    }
    while (!path.is_done() && solved[path.solutions.size()]) {
      path.solutions.push_back(std::move(*solved[path.solutions.size()]));
      count = 0;
    }
    path.report(design.runtime(), highest, rounds.basis().lambda);
  }
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_
