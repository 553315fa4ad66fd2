// What a fit of any family takes and gives, on the data's own scale. The objective is
//
//   loss(offset + a0 + X beta)
//     + lambda sum_g v_g (alpha sqrt(|g|) |s beta_g| + (1 - alpha) |s beta_g|^2 / (2 s_y)),
//
// where a group g is |g| columns, and s has their standard deviations. With K linear predictors,
// the coefficient of column j in predictor k has the index j + k p.
#ifndef INTERPOLASSO_PATH_MODEL_OPTIONS_H_
#define INTERPOLASSO_PATH_MODEL_OPTIONS_H_

#include <optional>
#include <vector>

#include "interpolasso/model/loss.h"
#include "interpolasso/path/options.h"

namespace interpolasso {

// `dfmax` counts the columns that have a coefficient in any predictor. Of a warm start, only `beta`
// and `lambda` are read.
struct ModelOptions : LassoOptions {
  // Empty, or n x K.
  Block offset;
  // A label from 0 up for each column. Empty makes each column a group of its own. The columns of a
  // group must have the same penalty factor, unless they are excluded.
  Indices group;
  // Whether a group has its coefficients in all K predictors, and not those in one.
  bool joins_predictors = false;
  // Whether s_y is the root of twice the null loss, as in the Gaussian family. If not, it is 1.
  bool scales_ridge = false;
  // The K intercepts of the warm start.
  Vector start_intercept;
};

struct ModelPath {
  std::vector<double> lambda, kkt;
  // K for each solution. They are 0 in a model that has none.
  std::vector<Vector> intercept;
  // Each has increasing indices and no zeros.
  std::vector<SparseVector> beta;
  // Twice the loss: at each lambda, and with the offset and intercepts alone. In a relaxed path,
  // a solution that has no refit has NaN here, in `kkt` and in `intercept`, and an empty `beta`.
  std::vector<double> mean_deviance;
  double null_mean_deviance = 0;
  // Whether the grid was automatic, and its next lambda has no solution in the family's valid
  // range.
  bool ends_at_edge = false;
  // Whether the grid was automatic, and lacks its lambda = 0 since the loss has no minimum.
  bool lacks_zero = false;
  // The design's numerical rank, if the path reached lambda = 0 and that took seconds at most.
  std::optional<Index> rank = std::nullopt;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_PATH_MODEL_OPTIONS_H_
