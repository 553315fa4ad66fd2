// One variable's part of a separable objective, within its limits:
//
//   weight |z| + tilt z + ridge z^2 / 2,   lower <= z <= upper.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_TERM_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_TERM_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/model/problem.h"

namespace interpolasso::lasso::row_space {

struct Term {
  double weight = 0, tilt = 0, ridge = 0, lower = -kInfinity, upper = kInfinity;
  // What a violation of this variable's optimality condition is measured against.
  double yardstick = 0;

  // The derivative on the positive side of the kink, or on the negative.
  double gradient(double z, bool positive) const {
    return (positive ? weight : -weight) + tilt + ridge * z;
  }
  // The size of the parts of that sum.
  double gradient_size(double z) const { return weight + std::abs(tilt) + ridge * std::abs(z); }

  Interval slopes(double z) const {
    return {z <= lower ? -kInfinity : gradient(z, z > 0),
            z >= upper ? kInfinity : gradient(z, z >= 0)};
  }
};

// Where a moving variable meets its kink or a limit, and by how much the objective's slope rises.
struct Corner {
  double step, rise, value;
  Index variable;
};

inline void add_corners(const Term& term, Index variable, double z, bool positive, double change,
                        std::vector<Corner>& corners) {
  if (change == 0) return;
  const double limit = change > 0 ? term.upper : term.lower;
  if (std::isfinite(limit)) corners.push_back({(limit - z) / change, kInfinity, limit, variable});
  if (term.weight > 0 && limit != 0 && positive != (change > 0)) {
    corners.push_back({-z / change, 2 * term.weight * std::abs(change), 0, variable});
  }
}

struct LineMinimum {
  double step;
  // How many corners are passed, and whether the next one stops the step.
  Index passed;
  bool blocked;
};

// Minimises along a line that starts with this slope and curvature. Sorts the corners.
inline LineMinimum minimise_along(double slope, double curvature, std::vector<Corner>& corners) {
  std::sort(corners.begin(), corners.end(), [](const Corner& a, const Corner& b) {
    return a.step < b.step || (a.step == b.step && a.variable < b.variable);
  });
  Index passed = 0;
  for (; passed < size_of(corners); ++passed) {
    const Corner& corner = corners[passed];
    const double arriving = slope + curvature * corner.step;
    if (arriving >= 0) break;
    if (arriving + corner.rise >= 0) return {corner.step, passed, true};
    slope += corner.rise;
  }
  return {-slope / curvature, passed, false};
}

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_TERM_H_
