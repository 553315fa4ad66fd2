// How good a linear predictor is on some rows. A measure holds the response and weights of all
// rows, in place. Its weights are at most 1, and empty ones mean that all are 1.
#ifndef INTERPOLASSO_VALIDATION_MEASURE_H_
#define INTERPOLASSO_VALIDATION_MEASURE_H_

#include <functional>
#include <limits>

#include "interpolasso/base/types.h"

namespace interpolasso::validation {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// The weight is 0 where the rows do not define the measure. The variance is that of single rows,
// and 0 for a measure that is not a mean over rows.
struct Score {
  double weight = 0, mean = 0, variance = 0;
};

// Makes `score` that of its own rows and those of `more`.
inline void pool(Score& score, const Score& more) {
  if (more.weight == 0) return;
  const double total = score.weight + more.weight, step = more.mean - score.mean;
  const double old_share = score.weight / total, new_share = more.weight / total;
  score = {total, old_share * score.mean + new_share * more.mean,
           old_share * (score.variance + new_share * step * step) + new_share * more.variance};
}

// The rows whose predictor a measure must see at once.
enum class Reach : char { kAnyRows, kScoredRows, kAllRows };

// Takes a column for each predictor, and a row for each scored row, or for each of all rows if that
// is the reach. It serves one thread.
using Scorer = std::function<Score(const BlockView& eta)>;

struct Measure {
  Reach reach = Reach::kAnyRows;
  // Does the work that all predictors of these rows share.
  std::function<Scorer(const Indices& rows)> on_rows;
};

using ResponseMap = Eigen::Map<const Block>;
using WeightMap = Eigen::Map<const Vector>;

inline double weight_of(const WeightMap& weights, Index row) {
  return weights.size() == 0 ? 1 : weights[row];
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_MEASURE_H_
