// A tall problem is solved and certified on its cross products, which have the same objective and
// the same correlations for every beta. The rows then confirm points along the path.
#ifndef INTERPOLASSO_PATH_CONDENSED_H_
#define INTERPOLASSO_PATH_CONDENSED_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/model/certificate.h"
#include "interpolasso/model/gram_quadratic.h"

namespace interpolasso::lasso {

// Whether the cross products cost less than certifying `solutions` one by one, or than building
// them a few columns at a time on a path whose lambda falls to the share `depth`.
inline bool is_worth_condensing(const Design& design, Index solutions, double depth) {
  const Index rows = design.rows(), cols = design.cols();
  if (rows < tuning::kTallSpare + tuning::kTallRatio * cols) return false;
  if (!is_thinly_stored(design)) {
    return cols <= tuning::kColumnsPerSolution * (solutions - tuning::kConfirmationCost) ||
           (depth <= tuning::kDeepPath && cols <= tuning::kMostDeepColumns);
  }
  const double pass = design.stored() + tuning::kNonzerosPerRow * static_cast<double>(rows);
  return cols <= tuning::kMostGramColumns &&
         static_cast<double>(cols * cols) <= tuning::kGramEntriesPerNonzero * pass &&
         design.stored() <= static_cast<double>((tuning::kFreeRowLength + 2 * solutions) * rows);
}

// How many of the solutions stand. The rounding in the cross products grows with beta and counts
// for more as lambda falls, so a solution that the rows confirm speaks for those before it.
inline Index count_confirmed(const Problem& on_rows, const std::vector<Solution>& solutions) {
  const auto is_doubtful = [&](const Solution& solution) {
    return solution.kkt > on_rows.tol || !is_representable(on_rows, solution);
  };
  const Index last =
      std::find_if(solutions.begin(), solutions.end(), is_doubtful) - solutions.begin() - 1;
  if (last < 0) return 0;
  Indices chosen;
  for (const double share : rounding::kConfirmedShares) {
    chosen.push_back(static_cast<Index>(share * static_cast<double>(last)));
  }
  sort_uniquely(chosen);
  const bool together = on_rows.design.cols() >= tuning::kColumnsPerResidual * size_of(chosen);
  const Index width = together ? size_of(chosen) : 1;
  Index count = 0;
  for (Index first = 0; first < size_of(chosen); first += width) {
    std::vector<Solution> sample(width);
    for (Index i = 0; i < width; ++i) sample[i] = solutions[chosen[first + i]];
    Block residuals(on_rows.y.size(), width);
    compute_residuals(on_rows, sample, residuals);
    judge_all(on_rows, sample, residuals);
    for (Index i = 0; i < width; ++i) {
      const Solution& claimed = solutions[chosen[first + i]];
      const double allowed =
          std::min(claimed.kkt + rounding::kConfirmedKkt * on_rows.tol, on_rows.tol);
      const double ratio = claimed.mean_square / sample[i].mean_square;
      if (!(sample[i].kkt <= allowed && std::abs(ratio - 1) <= rounding::kConfirmedSquares)) {
        return count;
      }
      count = chosen[first + i] + 1;
    }
  }
  return count;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_CONDENSED_H_
