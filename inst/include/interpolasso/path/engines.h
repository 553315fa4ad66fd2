// Chooses among the engines. Each that is tried goes on from where the one before gave up.
#ifndef INTERPOLASSO_PATH_ENGINES_H_
#define INTERPOLASSO_PATH_ENGINES_H_

#include <algorithm>
#include <cmath>
#include <limits>

#include "interpolasso/solvers/active_set/engine.h"
#include "interpolasso/solvers/coordinate/engine.h"
#include "interpolasso/solvers/lanczos/engine.h"
#include "interpolasso/solvers/proximal/engine.h"

namespace interpolasso::lasso {

// The support beyond which coordinate descent is the faster engine, or the smaller. The exact
// solver's time grows with the cube of the support, and the other's with its nonzeros and with the
// digits wanted.
inline double largest_exact_support(const Problem& problem) {
  const Design& design = problem.design;
  const double entries = problem.quadratic->stored() / static_cast<double>(design.cols());
  const double digits = std::max(-std::log10(problem.tol), 1.0);
  const double by_time = std::sqrt(3000 * digits * (entries + 25));
  if (!problem.quadratic->is_least_squares() || !coordinate::is_sparse(design)) return by_time;
  // A dense working set must not dwarf a sparse X.
  return std::min(by_time, (4e6 + 4 * design.stored()) / static_cast<double>(design.rows()));
}

// Returns whether the path is done. The Lasso's endpoint needs `exact` to have ended it.
inline bool follow_grid(const Problem& problem, Start& start, PathProgress& path,
                        active_set::ActiveSet& exact) {
  WorkLog& log = problem.runtime().log();
  const auto finishes = [&](Engine&& engine) {
    return engine.advance(problem, start, path) == Status::kDone;
  };
  if (log.chooses("proximal_gradient", !problem.is_elastic_net())) {
    return finishes(proximal::ProximalGradient());
  }
  const bool needs_exact = path.ends_at_zero && !problem.has_ridge();
  if (path.is_done() && !needs_exact) return true;
  if (lanczos::applies(problem) && log.chooses("lanczos") && finishes(lanczos::Lanczos()))
    return true;
  const double largest = largest_exact_support(problem);
  const auto support = static_cast<double>(
      std::min({problem.design.rank_bound(), problem.design.cols(), path.dfmax}));
  const auto started = static_cast<double>(size_of(start.iterate.solution.beta.index));
  const bool exact_first = needs_exact || std::max(support, started) <= largest;
  if (!exact.resumed && log.chooses("coordinate_descent", !exact_first)) {
    if (finishes(coordinate::CoordinateDescent()) && !needs_exact) return true;
  } else if (problem.has_ridge()) {
    // A ridge term lets the support outgrow the rank.
    exact.most_active = static_cast<Index>(largest);
    if (finishes(std::move(exact))) return true;
    if (log.chooses("coordinate_descent") && finishes(coordinate::CoordinateDescent())) return true;
    exact.most_active = std::numeric_limits<Index>::max();
  }
  return finishes(std::move(exact));
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_ENGINES_H_
