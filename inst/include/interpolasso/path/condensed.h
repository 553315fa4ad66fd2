// A tall problem on p + 1 rows. With [A y]'[A y] = R'R, the rows of R have the same objective and
// the same correlations A'r for every beta, so a certificate costs p^2 and not np.
#ifndef INTERPOLASSO_PATH_CONDENSED_H_
#define INTERPOLASSO_PATH_CONDENSED_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/design/blocks.h"
#include "interpolasso/linalg/cholesky.h"
#include "interpolasso/model/certificate.h"

namespace interpolasso::lasso {

// Whether the cross products cost less than certifying `solutions` one by one.
inline bool is_worth_condensing(const Design& design, Index solutions) {
  return design.rows() >= 200 + 4 * design.cols() && design.cols() <= 8 * (solutions - 8) &&
         !is_thinly_stored(design);
}

// R, or nothing where squaring would cost too many digits.
inline std::optional<Block> condensed_rows(const Problem& problem) {
  const Design& design = problem.design;
  const Index p = design.cols();
  if (problem.y_norm == 0) return std::nullopt;
  Block gram = Block::Zero(p + 1, p + 1);
  for_each_panel(design, 1, [&](Index first, BlockSpan panel) {
    panel.col(p) = problem.y.segment(first, panel.rows());
    add_upper_gram(panel, 1, gram, design.runtime());
  });
  Vector scale(p + 1);
  for (Index j = 0; j <= p; ++j) {
    const bool unused = j < p && problem.is_excluded(j);
    scale[j] = unused ? 0 : 1 / std::sqrt(gram(j, j));
    gram.col(j).head(j + 1).array() *= scale[j] * scale.head(j + 1).array();
    if (unused) gram(j, j) = 1;
  }
  if (!cholesky::factorise(gram, 1e-7, design.runtime())) return std::nullopt;
  for (Index j = 0; j <= p; ++j) {
    gram.col(j).tail(p - j).setZero();
    gram.col(j) *= scale[j] == 0 ? 0 : 1 / scale[j];
  }
  return gram;
}

// The rounding in R grows with beta and counts for more as lambda falls, so the rows themselves
// confirm the end of the path and points on the way to it.
inline bool holds_on_all_rows(const Problem& problem, const std::vector<Solution>& solutions) {
  const Index last = size_of(solutions) - 1;
  const Design& design = problem.design;
  // Solutions share a pass over X only where their residuals are small beside it.
  constexpr Index kColumnsPerResidual = 3;
  const Indices chosen{last / 2, last * 3 / 4, last * 9 / 10, last};
  const Index width = design.cols() >= kColumnsPerResidual * size_of(chosen) ? size_of(chosen) : 1;
  Block residuals(design.rows(), width), correlations(design.cols(), width);
  for (Index first = 0; first < size_of(chosen); first += width) {
    std::vector<Solution> sample(width);
    for (Index i = 0; i < width; ++i) sample[i] = solutions[chosen[first + i]];
    compute_residuals(problem, sample, residuals);
    design.cross(design.all_columns(), residuals, correlations);
    for (Index i = 0; i < width; ++i) {
      const Solution& claimed = solutions[chosen[first + i]];
      judge(problem, sample[i], residuals.col(i), correlations.col(i));
      if (sample[i].kkt > claimed.kkt + 0.1 * problem.tol || sample[i].kkt > problem.tol ||
          std::abs(claimed.mean_square / sample[i].mean_square - 1) > 1e-10) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_PATH_CONDENSED_H_
