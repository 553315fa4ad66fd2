// A column whose penalty is under the rounding level of A_j'v can be given a huge coefficient, to
// fit what is only rounding error. A charge at that level prevents it.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_CHARGE_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_CHARGE_H_

#include <algorithm>
#include <array>
#include <cmath>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/numerical_rank.h"
#include "interpolasso/model/certificate.h"

namespace interpolasso::lasso::row_space {

// Raises every column's l1 weight to a share of |A_j| |v|, for the dual v. `with_mean` takes the
// column's norm before centring.
struct Charge {
  double share = 0;
  bool with_mean = false;
};

// In the order tried.
inline constexpr std::array<Charge, 5> kCharges{{{},
                                                 {rounding::kLightCharge * kRoundingLevel},
                                                 {rounding::kFullCharge * kRoundingLevel},
                                                 {rounding::kFullCharge * kRoundingLevel, true},
                                                 {rounding::kHeavyCharge * kRoundingLevel, true}}};

// What a charge on a large mean may leave of A_j'r: the rank's cut, on the column as given.
inline double excused_push(const Design& design, Index j, double residual_norm) {
  return has_large_mean(design, j) ? kRankCut * residual_norm * design.magnitude(j) : 0;
}

// The certificate on the data at a lambda above 0, of a solution that may be charged `with_mean`.
inline bool is_optimal(const Problem& problem, Iterate& on_data, bool with_mean) {
  const Violations violations = judge(problem, on_data);
  const double residual_norm = with_mean ? on_data.residual.norm() : 0;
  return std::all_of(violations.begin(), violations.end(), [&](const Violation& violation) {
    return violation.size <= excused_push(problem.design, violation.column, residual_norm);
  });
}

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_CHARGE_H_
