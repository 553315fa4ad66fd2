// The last resort, for designs such as high raw powers, on which the least norm needs terms so huge
// that no rank gives a fit in doubles. Ridge at lambda then minimises
//
//   |b - A beta|^2 + tau^2 |D beta|^2 + (floor + lambda) |beta|^2,
//
// where tau lies between the rank cut and the reference cut (numerical_rank.h). That term bounds
// D beta, and yet leaves every direction of the reference fitted. Alone it would choose among the
// fits at lambda = 0 by |D beta|, so the floor is as high as it can be at next to no cost in fit.
//
// This is plain ridge on A with diagonal rows under it. Only A's own rows of U are kept.
#ifndef INTERPOLASSO_RIDGE_DAMPED_H_
#define INTERPOLASSO_RIDGE_DAMPED_H_

#include <array>
#include <optional>

#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/ridge/filter.h"

namespace interpolasso {

// tau over the reference cut, in the order tried. The first is about midway to the rank cut, and
// the others serve where the intercept cancels large means.
inline constexpr std::array<double, 3> kDampingShares{0.0316, 0.1, 0.316};

// `svd` is from TruncatedDesign::damped(), and has no floor.
inline Decomposition with_floor(Decomposition svd, double floor) {
  const double reference = svd.rotated.squaredNorm() - svd.lead;
  const Vector raised = (svd.singular.array().square() + floor).sqrt();
  const Vector share = svd.singular.cwiseQuotient(raised);
  svd.singular = raised;
  svd.rotated.array() *= share.array();
  for (Block* of_u : {&svd.damping, &svd.left, &svd.preimage}) {
    if (of_u->size() > 0) *of_u = *of_u * share.asDiagonal();
  }
  svd.lead = explained_squares(svd, Vector::Ones(svd.rank()))[0] - reference;
  return svd;
}

// With the highest floor that fits nearly as well as the reference, and passes the check.
inline std::optional<Decomposition> with_highest_floor(const Decomposition& svd,
                                                       const VectorView& b,
                                                       const DecompositionCheck& passes) {
  constexpr double kStep = 10, kMostLost = kExcessShare / 10;
  const double lowest = kEpsilon * svd.singular.cwiseAbs2().minCoeff();
  for (double floor = svd.singular.cwiseAbs2().maxCoeff(); floor > lowest; floor /= kStep) {
    Decomposition raised = with_floor(svd, floor);
    if (raised.lead >= -kMostLost * b.squaredNorm() && passes(raised)) return raised;
  }
  return std::nullopt;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_RIDGE_DAMPED_H_
