// The l1 hard margin as a minimum l1-norm interpolator with free slacks s >= 0:
//
//   the least |w|_1 with X w + b - diag(y) s = y.
#ifndef INTERPOLASSO_MARGIN_BASIS_PURSUIT_H_
#define INTERPOLASSO_MARGIN_BASIS_PURSUIT_H_

#include <optional>

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/margin/separator.h"
#include "interpolasso/path/options.h"

namespace interpolasso {

// Gives nothing if the Lasso finds no interpolator.
inline std::optional<Separator> separate_by_pursuit(const LabelledPoints& points,
                                                    const LassoSolver& solve_lasso,
                                                    Runtime& runtime) {
  const Index n = points.x.rows(), p = points.x.cols();
  // The Lasso counts a column that is far smaller than the slacks' as out of scale, or as 0.
  constexpr double kWidestRange = 1e-30;
  const Eigen::ArrayXd sizes = points.x.cwiseAbs().colwise().maxCoeff();
  const double scale = sizes.maxCoeff();
  if (scale == 0 || (sizes > 0 && sizes < kWidestRange * scale).any()) return std::nullopt;
  Block extended(n, p + n);
  for (Index j = 0; j < p + n; ++j) {
    if (j < p) {
      extended.col(j) = points.x.col(j) / scale;
    } else {
      extended.col(j) = -points.y[j - p] * Vector::Unit(n, j - p);
    }
    runtime.poll();
  }

  LassoOptions options;
  options.lambda = Vector::Zero(1);
  options.tol = 1e-10;
  options.standardize = options.may_factorise = false;
  options.intercept = points.intercept;
  options.penalty_factor = options.lower_limits = Vector::Zero(p + n);
  options.penalty_factor.head(p).setOnes();
  options.lower_limits.head(p).setConstant(-kInfinity);
  LassoPath path;
  try {
    path = solve_lasso(DenseMatrix(extended.data(), n, p + n), points.y, options, runtime);
  } catch (const ConvergenceError&) {
    return std::nullopt;
  }
  if (!path.interpolates) return std::nullopt;

  // The centred problem does not see a constant in its dual, so rounding may have left one.
  const double constant = points.intercept ? path.dual.mean() : 0;
  Separator separator{Vector::Zero(p), (path.dual.array() - constant) * points.y.array()};
  const SparseVector& beta = path.beta.back();
  for (Index k = 0; k < size_of(beta.index); ++k) {
    if (beta.index[k] < p) {
      separator.w[beta.index[k]] = beta.value[k];
    } else {
      separator.u[beta.index[k] - p] = 0;
    }
  }
  return separator;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_BASIS_PURSUIT_H_
