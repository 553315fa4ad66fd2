// How a metric in single precision lays out the working set. It divides the columns of a block by
// their typical norm s, and eliminates the intercepts, which centres each column by its mean under
// the curvature.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_FRAME_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_FRAME_H_

#include <cmath>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/lines.h"
#include "interpolasso/solvers/newton/selection.h"

namespace interpolasso::lasso::newton {

static_assert(tuning::kLanes <= kLineWidth);

struct Frame {
  // Each slot's line in a vector, and the number of those.
  Indices place;
  Index lines = 0;
  // By place, the mean of Z_j / s under the curvature.
  Lines mean;
  // The curvature of each predictor's intercept, and the one that is 1 in G.
  std::vector<LineDoubles> total;
  LineDoubles curvature;
};

inline double typical_norm(const WorkingSet& set, Index block) {
  return set.model.block_norm[set.blocks()[block]] /
         std::sqrt(static_cast<double>(set.penalty().size(block)));
}

// They are the first slots, and each is a block.
inline Index count_intercepts(const WorkingSet& set) {
  Index count = 0;
  while (count < set.size() && set.in_slot(count).column == kOnes) ++count;
  return count;
}

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_FRAME_H_
