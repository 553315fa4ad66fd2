// What a Lasso fit takes and gives, on the data's own scale. The objective is glmnet's:
//
//   sum w (y - a0 - X beta)^2 / (2 sum w)
//     + lambda sum_j factor_j (alpha |s_j beta_j| + (1 - alpha) (s_j beta_j)^2 / (2 s_y)),
//
// where s_j is column j's standard deviation, or 1 without standardising.
#ifndef INTERPOLASSO_PATH_OPTIONS_H_
#define INTERPOLASSO_PATH_OPTIONS_H_

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "interpolasso/base/types.h"
#include "interpolasso/model/knot.h"
#include "interpolasso/solvers/warm_start.h"

namespace interpolasso {

// An empty Vector means the default.
struct LassoOptions {
  // Not increasing, and possibly ending in 0. Empty means glmnet's grid.
  Vector lambda;
  Index nlambda = 100;
  // Negative means glmnet's default. 0 means a grid down to 1e-4 whose last value is 0.
  double lambda_min_ratio = -1;
  double alpha = 1;
  Vector weights;
  // As the user gave them; they are rescaled as in glmnet. Infinity excludes a column.
  Vector penalty_factor;
  Vector lower_limits, upper_limits;
  // The path ends after the first lambda with more nonzeros than this.
  Index dfmax = std::numeric_limits<Index>::max();
  bool standardize = true;
  bool intercept = true;
  double tol = 1e-8;
  // Used unless its beta is empty.
  WarmStart start;
  bool keep_snapshot = false;
  // Whether to find the rank at lambda = 0 even where the solution does not depend on it.
  bool find_rank = true;
  // False fails at once on a singular design, for a caller that has a better fallback of its own.
  bool may_factorise = true;
};

struct LassoPath {
  std::vector<double> lambda, intercept, kkt;
  // Each has increasing indices and no zeros.
  std::vector<SparseVector> beta;
  // Weighted means of squared residuals: at each lambda, and with no column at all.
  std::vector<double> mean_square;
  double null_mean_square = 0;
  // How many solutions came from coordinate descent, and not from the exact solver.
  Index swept = 0;

  // Empty unless it was asked for and the exact solver has one of modest size.
  Snapshot snapshot;

  // The rest is set where the path ends at 0. The dual v has a value for each row; on the centred,
  // scaled X, |X'v| <= 1 and v'X beta = |beta|_1.
  Vector dual;
  bool interpolates = false;
  // The numerical rank of design/numerical_rank.h. It is unknown on a large design whose solution
  // needed none.
  std::optional<Index> rank;
};

// lasso_path(), for algorithms that should not compile it again.
using LassoSolver =
    std::function<LassoPath(const Matrix&, const VectorView&, const LassoOptions&, Runtime&)>;

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_OPTIONS_H_
