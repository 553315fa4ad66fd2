// Donoho and Tanner's phase transition. With r(a) = E eta(Z; a)^2, the minimum l1-norm
// interpolator recovers a noiseless signal whose share of nonzeros is below
//
//   eps(delta) = max over a of (delta - r(a)) / (1 + a^2 - r(a)).
//
// At the maximum, delta = 2 phi(a) / (a + 2 E (Z - a)+) and eps = 2 E (Z - a)+ / (a + 2 E (Z -
// a)+).
#ifndef INTERPOLASSO_THEORY_PHASE_TRANSITION_H_
#define INTERPOLASSO_THEORY_PHASE_TRANSITION_H_

#include <cmath>

#include "interpolasso/theory/newton.h"
#include "interpolasso/theory/soft_threshold.h"

namespace interpolasso {

struct PhaseTransition {
  double eps;
  // The threshold that attains it, in units of the noise.
  double alpha;
};

inline PhaseTransition phase_transition(double delta) {
  if (!(delta > 0)) throw InputError("`delta` must be above 0.");
  if (delta >= 1) return {1, 0};
  const auto imbalance = [&](double a) -> Tangent {
    const ThresholdMoments at = soft_threshold_detail::of_zero(a);
    const double spare = a * at.zeroed / at.density;
    return {std::log(spare / ((1 - delta) / delta)), 1 / a + a + at.density / at.zeroed};
  };
  const double a = positive_root(imbalance, 1);
  const ThresholdMoments at = soft_threshold_detail::of_zero(a);
  const double excess = at.density - a * at.kept;
  return {excess / (a + excess), a};
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_THEORY_PHASE_TRANSITION_H_
