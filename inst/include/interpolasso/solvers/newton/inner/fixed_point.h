// Iterates a map in all lanes with Anderson's acceleration, until each has cut its first residual
// to a given share, or stalls.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_INNER_FIXED_POINT_H_
#define INTERPOLASSO_SOLVERS_NEWTON_INNER_FIXED_POINT_H_

#include "interpolasso/base/runtime.h"
#include "interpolasso/linalg/anderson.h"

namespace interpolasso::lasso::newton {

// What the metrics that iterate pass on to their successors.
struct Experience {
  // The inner iterations of this batch, and the steps whose iteration fell short.
  double iterations = 0;
  Index stalls = 0;
  // A typical eigenvalue of the columns' correlations.
  double bulk = 1;
  // Its memory is kept, since fresh pages cost as much as several iterations.
  Anderson anderson;
};

enum class Convergence : char { kReached, kStalled, kDiverged };

// The share to which a force must be cut, if it is `error` times what the certificate allows.
inline LineDoubles final_share(const LineDoubles& error) {
  return (tuning::kFinalShare / error).min(tuning::kShallowestStep);
}

// The first residual counts as at most `largest`. map(point, residual) is as for Anderson, which is
// left with the last output as its point.
template <typename Map>
Convergence find_fixed_point(Experience& experience, const LineDoubles& share,
                             const LineDoubles& largest, Runtime& runtime, const Map& map) {
  Anderson& anderson = experience.anderson;
  LineDoubles goal;
  double least = kInfinity;
  for (Index done = 1, stalled = 0;; ++done) {
    map(anderson.point(), anderson.residual());
    ++experience.iterations;
    const LineDoubles size = anderson.measure();
    if (!size.allFinite()) return Convergence::kDiverged;
    if (done == 1) goal = share * size.min(largest);
    const double worst = (goal > 0).select(size / goal, 0).maxCoeff();
    stalled = worst < tuning::kLeastProgress * least ? 0 : stalled + 1;
    if (stalled == 0) least = worst;
    if (worst <= 1) return Convergence::kReached;
    if (stalled > tuning::kStalledIterations) {
      ++experience.stalls;
      return Convergence::kStalled;
    }
    anderson.extrapolate();
    runtime.poll();
  }
}

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_INNER_FIXED_POINT_H_
