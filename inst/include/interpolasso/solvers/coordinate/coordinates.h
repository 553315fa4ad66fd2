// The coefficients of a working set at eight lambdas at once, one in each lane of a panel. Each
// lane solves the problem of problem.h.
//
// All is measured from a base whose correlations A'(y - A base) came from the data, so that
// rounding errors are relative to the distance moved and not to beta.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_COORDINATES_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_COORDINATES_H_

#include <vector>

#include "interpolasso/linalg/panel.h"

namespace interpolasso::lasso::coordinate {

struct Coordinate {
  double norm, weight, ridge, lower, upper;
  // 1 over the column's yardstick.
  double strictness;
};

struct Coordinates {
  std::vector<Coordinate> column;
  Panel base, base_correlation, beta;
  // `threshold` stands for lambda in the l1 term.
  PanelRow lambda, threshold;
  // A violation of up to this times a column's norm is rounding error.
  PanelRow rounding;
  // The largest violation of the optimality conditions that minimise() has met, beyond rounding.
  PanelRow violation;
  // Above 1, each move stops short of the minimum.
  double damping = 1;

  Index size() const { return size_of(column); }

  // Minimises over coordinate j, where `pull` is A_j'A (beta - base). Returns whether it moved.
  bool minimise(Index j, const PanelRow& pull, PanelRow& change) {
    const Coordinate& c = column[j];
    const double square = c.norm * c.norm * damping;
    const PanelRow kink = c.weight * threshold;
    const PanelRow target = (base_correlation[j] - pull) + square * beta[j];
    const PanelRow curvature = square + c.ridge * lambda;
    const PanelRow shrunk = target - target.min(kink).max(-kink);
    const PanelRow best = (shrunk / curvature).max(c.lower).min(c.upper);
    change = best - beta[j];
    beta[j] = best;
    const PanelRow size = change.abs();
    violation = violation.max((size * curvature - c.norm * rounding) * c.strictness);
    return size.maxCoeff() > 0;
  }
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_COORDINATES_H_
