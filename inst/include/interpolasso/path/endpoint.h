// Follows the path of a problem with no ridge term to lambda = 0. Only a regular design has a last
// knot that doubles can reach, so on any other this gives nothing, and the row space takes over.
#ifndef INTERPOLASSO_PATH_ENDPOINT_H_
#define INTERPOLASSO_PATH_ENDPOINT_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/path/rank.h"
#include "interpolasso/path/start.h"
#include "interpolasso/solvers/active_set/rounds.h"

namespace interpolasso::lasso {

// Gives nothing once the tableau fails, or the path stops advancing.
inline std::optional<Endpoint> seek_endpoint(active_set::Rounds& rounds, const PathProgress& path,
                                             double highest) {
  const double lowest = rounding::kLowestKnot * std::min(highest, rounds.basis().lambda);
  const Design& design = rounds.basis().problem.design;
  const Index& pivots = design.runtime().log().pivots;
  const Index most_pivots =
      pivots + rounding::kMostPivotsPerColumn * (short_side(design) + rounding::kSpareColumns);
  std::vector<Solution> none;
  try {
    for (Index stalled = 0; stalled < rounding::kMostStalledRounds && pivots < most_pivots &&
                            rounds.basis().lambda > lowest;) {
      const double before = rounds.basis().lambda;
      rounds.pass_through(rounds.plan(lowest));
      if (std::optional<Endpoint> endpoint = rounds.try_endpoint()) return endpoint;
      rounds.checkpoint(none);
      stalled = rounds.basis().lambda < rounding::kStalledFall * before ? 0 : stalled + 1;
      path.report(design.runtime(), highest, rounds.basis().lambda);
    }
  } catch (const ConvergenceError&) {
    // The row space has the answer.
  }
  return std::nullopt;
}

// The endpoint's rank is left unknown where only a factorisation would tell it, and none was
// needed.
inline std::optional<Endpoint> follow_to_zero(active_set::Rounds& rounds, RankFinder& ranks,
                                              const PathProgress& path, double highest) {
  const Problem& problem = rounds.basis().problem;
  std::optional<Endpoint> endpoint;
  rounds.forgo_orthogonal_form();
  if (rounds.basis().form == active_set::Form::kSwept)
    endpoint = seek_endpoint(rounds, path, highest);
  if (endpoint) {
    endpoint->rank = rank_from_basis(rounds.basis());
    // A well-conditioned interpolator is the solution at every rank that could be chosen.
    if (endpoint->rank || endpoint->interpolates || !ranks.is_affordable()) return endpoint;
  }
  const std::optional<Index> rank = ranks.regular_rank();
  if (!rank) return std::nullopt;
  // Where least squares has one solution, the orthogonal tableau refines it against the data.
  const Index columns = size_of(used_columns(problem));
  const bool suits =
      *rank == columns || static_cast<double>(*rank * columns) > tuning::kLargestRowSpace;
  if (!endpoint && problem.runtime().log().chooses("orthogonal_tableau", suits)) {
    rounds.take_orthogonal_form();
    endpoint = seek_endpoint(rounds, path, highest);
  }
  if (!endpoint ||
      residual_scale(problem, endpoint->solution.beta) > rounding::kLargestTerms * problem.y_norm) {
    return std::nullopt;
  }
  endpoint->rank = rank;
  return endpoint;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_ENDPOINT_H_
