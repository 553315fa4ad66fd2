// The exact solver as an engine, for the elastic net on any quadratic. Its time grows with the cube
// of the support and its memory with the square, but hardly with the condition number.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/rounds.h"

namespace interpolasso::lasso::active_set {

inline void count_round(Index& count, const Problem& problem) {
  if (++count > rounding::kSpareRounds + problem.design.cols()) refuse_uncertified();
}

// Whether the engine should stop at this size of the support and this lambda.
using StoppingRule = std::function<bool(Index, double)>;

// A rule that is given is asked after each solution.
inline void follow_grid(Rounds& rounds, PathProgress& path, const StoppingRule& rule = nullptr) {
  bool is_stopped = false;
  const auto stops = [&] {
    is_stopped = is_stopped || (rule && rule(rounds.basis().active_count(), rounds.basis().lambda));
    return is_stopped;
  };
  const Problem& problem = rounds.basis().problem;
  const Index batch = batch_size(problem);
  const double highest = rounds.basis().lambda;
  std::vector<std::optional<Solution>> solved(path.lambda.size());
  for (Index count = 0; !path.is_done() && !stops(); count_round(count, problem)) {
    Indices points;
    for (Index k = size_of(path.solutions); k < size_of(solved) && size_of(points) < batch; ++k) {
      if (!solved[k]) points.push_back(k);
    }
    const double reach = rounds.plan(path.lambda[points.back()]);
    std::vector<Solution> solutions;
    for (const Index k : points) {
      if (path.lambda[k] < reach) break;
      solutions.push_back(rounds.solve(path.lambda[k]));
      if (size_of(solutions.back().beta.index) > path.dfmax || stops()) break;
    }
    const Index wanted = size_of(solutions);
    if (wanted == 0) {
      rounds.pass_through(reach);
    } else if (wanted < size_of(points) && path.lambda[points[wanted]] < reach &&
               reach < tuning::kWorthGoingOn * solutions.back().lambda) {
      // On a coarse grid, the working set is good for a stretch beyond the last solution.
      solutions.push_back(rounds.solve(reach));
    }
    const std::vector<char> certified = rounds.checkpoint(solutions);
    for (Index i = 0; i < wanted; ++i) {
      if (certified[i] != 0) solved[points[i]] = std::move(solutions[i]);
    }
    while (!path.is_done() && solved[path.solutions.size()]) {
      path.solutions.push_back(std::move(*solved[path.solutions.size()]));
      count = 0;
    }
    path.report(problem.runtime(), highest, rounds.basis().lambda);
  }
}

class ActiveSet final : public Engine {
 public:
  Status advance(const Problem& problem, Start& start, PathProgress& path) override {
    const std::size_t before = path.solutions.size();
    std::optional<Solution> reached;
    try {
      const double last = path.lambda.empty() ? 0 : path.lambda.back();
      rounds.emplace(problem, start, last, std::move(resumed));
      follow_grid(*rounds, path, gives_up);
      if (path.is_done()) return Status::kDone;
      // The basis is the best start, unless it has passed a solution that failed.
      if (rounds->basis().lambda >= path.next_lambda()) reached = rounds->basis().solution();
    } catch (const ConvergenceError&) {
      // Another engine may do better.
    }
    if (!reached)
      reached = path.solutions.size() > before ? path.solutions.back() : start.iterate.solution;
    start.iterate = evaluate(problem, *reached);
    rounds.reset();
    return Status::kGaveUp;
  }

  // Optional: when to leave the rest to another engine.
  StoppingRule gives_up;
  // Optional: a basis at the start, from a snapshot.
  std::unique_ptr<Basis> resumed;
  // Where the engine stands once it is done, to go on to the endpoint or to take a snapshot.
  std::optional<Rounds> rounds;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ENGINE_H_
