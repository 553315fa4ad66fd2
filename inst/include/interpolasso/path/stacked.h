// The elastic net by the exact solver. At one lambda it is a Lasso on the stacked design
// [A; diag(sqrt(lambda ridge))], built here for a working set. Nothing carries over from one
// lambda to the next, so this is for the cases that nothing faster can certify.
#ifndef INTERPOLASSO_PATH_STACKED_H_
#define INTERPOLASSO_PATH_STACKED_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/design/built_design.h"
#include "interpolasso/path/start.h"

namespace interpolasso::lasso {

// Solves at start.lambda, with all but `columns` at 0. They are increasing and hold the support.
inline Solution solve_stacked(const Problem& problem, const Indices& columns, Solution start) {
  const Index rows = problem.design.rows(), count = size_of(columns);
  problem.design.runtime().log().note("stacked_ridge");
  require_memory(static_cast<double>(rows + 2 * count) * static_cast<double>(count),
                 "The exact elastic net");
  Block stacked = Block::Zero(rows + count, count);
  problem.design.copy_columns(columns, stacked.topRows(rows));
  for (Index k = 0; k < count; ++k) {
    stacked(rows + k, k) = std::sqrt(start.lambda * problem.ridge[columns[k]]);
  }
  const BuiltDesign built(std::move(stacked), problem.design.runtime());
  Response response{Vector::Zero(rows + count)};
  response.values.head(rows) = problem.y;
  Problem lasso(built.design, std::move(response), problem.tol / 2);
  lasso.copy_columns(problem, columns);
  for (Index& j : start.beta.index) {
    j = std::lower_bound(columns.begin(), columns.end(), j) - columns.begin();
  }
  Rounds rounds(lasso, {evaluate(lasso, start), {}, nullptr});
  PathProgress path{{start.lambda}, count, false, {}};
  follow_grid(rounds, path);
  for (Index& k : path.solutions[0].beta.index) k = columns[k];
  return std::move(path.solutions[0]);
}

// Moves `iterate` to the certified solution at `lambda` > 0.
inline void solve_exact_ridge(const Problem& problem, double lambda, Iterate& iterate) {
  iterate.solution.lambda = lambda;
  Indices columns = iterate.solution.beta.index;
  for (int repeats = 0;;) {
    Violations violations = judge(problem, iterate);
    if (violations.empty()) return;
    std::sort(violations.begin(), violations.end(),
              [](const Violation& a, const Violation& b) { return a.size > b.size; });
    const Index before = size_of(columns);
    Indices grown = columns;
    for (const Violation& violation : violations) {
      if (size_of(grown) >= 2 * before + 50) break;
      if (!std::binary_search(columns.begin(), columns.end(), violation.column)) {
        grown.push_back(violation.column);
      }
    }
    columns = std::move(grown);
    std::sort(columns.begin(), columns.end());
    if (size_of(columns) == before && ++repeats > 4) {
      throw ConvergenceError("The elastic net solver could not certify a solution.");
    }
    iterate = evaluate(problem, solve_stacked(problem, columns, iterate.solution));
  }
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_STACKED_H_
