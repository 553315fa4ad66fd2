// Where a path begins: its first solution, and glmnet's grid.
#ifndef INTERPOLASSO_PATH_START_H_
#define INTERPOLASSO_PATH_START_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "interpolasso/path/grid.h"
#include "interpolasso/path/setup.h"
#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso {

// The largest |A_j'r| / weight_j over the penalised columns that their limits let move that way.
inline double largest_ratio(const Problem& problem, const Vector& correlation,
                            const Vector& weight) {
  double largest = 0;
  for (Index j = 0; j < correlation.size(); ++j) {
    if (weight[j] > 0 &&
        (correlation[j] > 0 ? problem.net().upper[j] : problem.net().lower[j]) != 0) {
      largest = std::max(largest, std::abs(correlation[j]) / weight[j]);
    }
  }
  return largest;
}

// A positive lambda for a start that is optimal at infinity or at 0. It is at least the share
// `least` of largest_lambda().
inline double starting_lambda(const Problem& problem, const Iterate& iterate,
                              double least = rounding::kLeastVisibleLambda) {
  const double largest = largest_ratio(problem, iterate.correlation, problem.net().weight);
  const double floor = least * largest_lambda(problem);
  return floor > 0 ? std::max(largest, floor) : 1;
}

// A start at the lambda where the first penalised column would enter.
inline Start start_from(const Problem& problem, const Solution& solution) {
  Start start = make_start(problem, solution);
  start.iterate.solution.lambda = starting_lambda(problem, start.iterate);
  return start;
}

inline SparseVector nonzeros_of(const std::map<Index, double>& entries) {
  SparseVector beta;
  for (const auto& [column, value] : entries) {
    if (value == 0) continue;
    beta.index.push_back(column);
    beta.value.push_back(value);
  }
  return beta;
}

// Coefficients on the data's scale, made feasible on the design's.
inline Solution rescale_start(const Problem& problem, const WarmStart& start) {
  std::map<Index, double> sorted;
  for (Index k = 0; k < size_of(start.beta.index); ++k) {
    const Index j = start.beta.index[k];
    const double value = start.beta.value[k] / problem.design.factor()[j];
    if (!std::isfinite(value)) continue;
    sorted[j] = std::clamp(value, problem.net().lower[j], problem.net().upper[j]);
  }
  return {start.lambda, nonzeros_of(sorted)};
}

inline Vector default_grid(const Problem& problem, const LassoOptions& options, const Iterate& null,
                           Index rows) {
  const Vector weight =
      penalty_factors(problem.design, options) * std::max(options.alpha, kLeastAlpha);
  const double highest = largest_ratio(problem, null.correlation, weight);
  return geometric_grid(highest, options, rows, problem.design.cols());
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_START_H_
