// Follows the path of a problem with no ridge term to lambda = 0. Only a regular design has a last
// knot that doubles can reach, so on any other this gives nothing, and reduced/ takes over.
#ifndef INTERPOLASSO_PATH_ENDPOINT_H_
#define INTERPOLASSO_PATH_ENDPOINT_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/path/rank.h"
#include "interpolasso/path/start.h"

namespace interpolasso::lasso {

// Gives nothing once the tableau fails, or the path stops advancing.
inline std::optional<Endpoint> seek_limit(Rounds& rounds, const PathProgress& path,
                                          double highest) {
  // No knot lies this low, even where the columns' scales are far apart.
  const double lowest = 1e-120 * std::min(highest, rounds.basis().lambda);
  constexpr Index kMostStalledRounds = 200, kMostPivotsPerColumn = 60;
  const Design& design = rounds.basis().problem.design;
  const Index& pivots = design.runtime().log().pivots;
  const Index most_pivots = pivots + kMostPivotsPerColumn * (short_side(design) + 20);
  std::vector<Solution> none;
  try {
    for (Index stalled = 0;
         stalled < kMostStalledRounds && pivots < most_pivots && rounds.basis().lambda > lowest;) {
      const double before = rounds.basis().lambda;
      rounds.pass_through(rounds.plan(lowest));
      if (std::optional<Endpoint> limit = rounds.try_limit()) return limit;
      rounds.checkpoint(none);
      stalled = rounds.basis().lambda < 0.99 * before ? 0 : stalled + 1;
      path.report(design.runtime(), highest, rounds.basis().lambda);
    }
  } catch (const ConvergenceError&) {
    // The row space has the answer.
  }
  return std::nullopt;
}

// The limit's rank is left unknown where only a factorisation would tell it, and none was needed.
inline std::optional<Endpoint> follow_to_zero(Rounds& rounds, RankFinder& ranks,
                                              const PathProgress& path, double highest) {
  // The residual of larger coefficients than this, relative to y, is mostly rounding error.
  constexpr double kLargestTerms = 1e-4 / kEpsilon;
  const Problem& problem = rounds.basis().problem;
  // Past this many entries, the row space is slower than the orthogonal tableau.
  constexpr double kLargestRowSpace = 2e7;
  std::optional<Endpoint> limit;
  rounds.forgo_orthogonal_form();
  if (rounds.basis().form == Form::kSwept) limit = seek_limit(rounds, path, highest);
  if (limit) {
    limit->rank = rank_from_basis(rounds.basis());
    // A well-conditioned interpolator is the solution at every rank that could be chosen.
    if (limit->rank || limit->interpolates || !ranks.is_affordable()) return limit;
  }
  const std::optional<Index> rank = ranks.regular_rank();
  if (!rank) return std::nullopt;
  // Where least squares has one solution, the orthogonal tableau refines it against the data.
  const Index columns = size_of(used_columns(problem));
  const bool suits = *rank == columns || static_cast<double>(*rank * columns) > kLargestRowSpace;
  if (!limit && problem.design.runtime().log().chooses("orthogonal_tableau", suits)) {
    rounds.take_orthogonal_form();
    limit = seek_limit(rounds, path, highest);
  }
  if (!limit || residual_scale(problem, limit->solution.beta) > kLargestTerms * problem.y_norm) {
    return std::nullopt;
  }
  limit->rank = rank;
  return limit;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_ENDPOINT_H_
