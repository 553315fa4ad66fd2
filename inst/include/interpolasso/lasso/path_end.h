// Follows the path of a problem with no ridge term to lambda = 0. Only a regular design has a last
// knot that doubles can reach, so on any other this gives nothing, and reduced/ takes over.
#ifndef INTERPOLASSO_LASSO_PATH_END_H_
#define INTERPOLASSO_LASSO_PATH_END_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/lasso/rank.h"
#include "interpolasso/lasso/start.h"

namespace interpolasso::lasso {

// Gives nothing once the tableau fails, or the path stops advancing.
inline std::optional<Limit> seek_limit(Homotopy& homotopy, const PathProgress& path,
                                       double highest) {
  // No knot lies this low, even where the columns' scales are far apart.
  const double lowest = 1e-120 * std::min(highest, homotopy.basis().lambda);
  constexpr Index kMostStalledRounds = 200, kMostPivotsPerColumn = 60;
  const Design& design = homotopy.basis().problem.design;
  const Index& pivots = design.runtime().log().pivots;
  const Index most_pivots = pivots + kMostPivotsPerColumn * (short_side(design) + 20);
  std::vector<Solution> none;
  try {
    for (Index stalled = 0; stalled < kMostStalledRounds && pivots < most_pivots &&
                            homotopy.basis().lambda > lowest;) {
      const double before = homotopy.basis().lambda;
      homotopy.pass_through(homotopy.plan(lowest));
      if (std::optional<Limit> limit = homotopy.try_limit()) return limit;
      homotopy.checkpoint(none);
      stalled = homotopy.basis().lambda < 0.99 * before ? 0 : stalled + 1;
      path.report(design.runtime(), highest, homotopy.basis().lambda);
    }
  } catch (const ConvergenceError&) {
    // The row space has the answer.
  }
  return std::nullopt;
}

// The limit's rank is left unknown where only a factorisation would tell it, and none was needed.
inline std::optional<Limit> follow_to_zero(Homotopy& homotopy, RankFinder& ranks,
                                           const PathProgress& path, double highest) {
  // The residual of larger coefficients than this, relative to y, is mostly rounding error.
  constexpr double kLargestTerms = 1e-4 / kEpsilon;
  const Problem& problem = homotopy.basis().problem;
  // Past this many entries, the row space is slower than the orthogonal tableau.
  constexpr double kLargestRowSpace = 2e7;
  std::optional<Limit> limit;
  homotopy.forgo_orthogonal_form();
  if (homotopy.basis().form == Form::kSwept) limit = seek_limit(homotopy, path, highest);
  if (limit) {
    limit->rank = rank_from_basis(homotopy.basis());
    // A well-conditioned interpolator is the solution at every rank that could be chosen.
    if (limit->rank || limit->interpolates || !ranks.is_affordable()) return limit;
  }
  const std::optional<Index> rank = ranks.regular_rank();
  if (!rank) return std::nullopt;
  // Where least squares has one solution, the orthogonal tableau refines it against the data.
  const Index columns = size_of(used_columns(problem));
  const bool suits = *rank == columns || static_cast<double>(*rank * columns) > kLargestRowSpace;
  if (!limit && problem.design.runtime().log().chooses("orthogonal_tableau", suits)) {
    homotopy.take_orthogonal_form();
    limit = seek_limit(homotopy, path, highest);
  }
  if (!limit || residual_scale(problem, limit->solution.beta) > kLargestTerms * problem.y_norm) {
    return std::nullopt;
  }
  limit->rank = rank;
  return limit;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_LASSO_PATH_END_H_
