// Every lambda at which a coefficient becomes or stops being 0. The path is linear between knots,
// so certifying a solution just past each of them certifies all of it.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_KNOTS_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_KNOTS_H_

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "interpolasso/model/knot.h"
#include "interpolasso/solvers/active_set/engine.h"

namespace interpolasso::lasso::active_set {

struct Breakpoint {
  // Where the basis stops being optimal, and a lambda just far enough below to show it.
  double lambda, probe;
};

inline Breakpoint next_breakpoint(const Basis& b, const Slack& slack) {
  Breakpoint next{0, 0};
  // A gap that closes at `rate` as lambda falls, and must reach -overshoot.
  const auto consider = [&](double gap, double rate, double overshoot) {
    if (!(rate > 0) || std::isinf(gap) || gap < -overshoot) return;
    const double probe = b.lambda - (std::max(gap, 0.0) + overshoot) / rate;
    if (probe > next.probe) next = {b.lambda - gap / rate, probe};
  };
  for (Index s = 0; s < b.size(); ++s) {
    if (b.is_active(s)) {
      consider(b.value[s] - b.low[s], b.slope[s], 0);
      consider(b.high[s] - b.value[s], -b.slope[s], 0);
    } else {
      const double overshoot = 2 * slack.of(b.lambda, b, s);
      consider(b.lambda * b.up[s] - b.value[s], b.up[s] - b.slope[s], overshoot);
      consider(b.value[s] - b.lambda * b.down[s], b.slope[s] - b.down[s], overshoot);
    }
  }
  next.probe = std::min(next.probe, b.lambda) * (1 - rounding::kKnotProbe);
  return next;
}

inline void record_changes(const Indices& before, const Indices& after, double lambda,
                           std::vector<Knot>& knots) {
  for (const bool enters : {false, true}) {
    const Indices &with = enters ? after : before, &without = enters ? before : after;
    Indices changed;
    std::set_difference(with.begin(), with.end(), without.begin(), without.end(),
                        std::back_inserter(changed));
    for (const Index column : changed) knots.push_back({lambda, column, enters});
  }
}

// The knots from the solver's lambda, which is above them all, down to `lowest`.
inline std::vector<Knot> trace_knots(Rounds& rounds, double lowest) {
  const Problem& problem = rounds.basis().problem;
  const Index batch = 2 * batch_size(problem);
  PathProgress path{{rounds.basis().lambda}, problem.design.cols(), false, {}};
  follow_grid(rounds, path);
  path.lambda.push_back(lowest);
  Solution last = path.solutions.back();
  std::vector<Knot> knots;
  for (Index count = 0; last.lambda > lowest; count_round(count, problem)) {
    const double reach = std::min(rounds.plan(lowest), last.lambda * (1 - tuning::kLeastKnotRound));
    rounds.pass_through(last.lambda);
    std::vector<Solution> solutions;
    std::vector<double> exact;
    for (double lambda = last.lambda;
         size_of(solutions) < batch && lambda > std::max(reach, lowest);) {
      const Breakpoint next = next_breakpoint(rounds.basis(), rounds.slack());
      lambda = std::max({next.probe, reach, lowest});
      exact.push_back(std::max(next.lambda, lambda));
      solutions.push_back(rounds.solve(lambda));
    }
    const std::vector<char> certified = rounds.checkpoint(solutions);
    for (Index k = 0; k < size_of(solutions) && certified[k] != 0; ++k) {
      record_changes(last.beta.index, solutions[k].beta.index, exact[k], knots);
      if (solutions[k].lambda < (1 - rounding::kKnotProgress) * last.lambda) count = 0;
      last = std::move(solutions[k]);
    }
    path.report(problem.runtime(), path.lambda.front(), last.lambda);
  }
  std::stable_sort(knots.begin(), knots.end(),
                   [](const Knot& a, const Knot& b) { return a.lambda > b.lambda; });
  return knots;
}

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_KNOTS_H_
