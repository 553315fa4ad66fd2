// Follows the path to lambda = 0.
//
// Where singular values fall smoothly to 0, as with kernel features, there is no last knot: the
// coefficients grow until rounding swamps them. A solution whose lambda is below the rounding level
// then stands for the limit. It solves least squares to rounding, and r / lambda is its dual.
#ifndef INTERPOLASSO_LASSO_PATH_END_H_
#define INTERPOLASSO_LASSO_PATH_END_H_

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/lasso/exact_path.h"

namespace interpolasso::lasso {

// The last solution that could stand for the limit.
class Reserve {
 public:
  explicit Reserve(const Problem& problem) : problem_(problem) {
    for (const Index j : problem.design.all_columns()) {
      if (problem.is_excluded(j)) continue;
      unit_ = std::max(unit_, problem.weight[j] / problem.design.norm()[j]);
    }
  }

  // Call after each checkpoint.
  void consider(const Homotopy& homotopy) {
    const int waited = std::exchange(waits_, 0);
    Solution solution = homotopy.basis().solution();
    const double lambda = solution.lambda;
    if (lambda * unit_ > kRoundingLevel * residual_scale(problem_, solution.beta)) return;
    // The relative error of A'r / lambda.
    const double noise = kEpsilon * homotopy.residual().norm() / (lambda * unit_);
    if (!(noise < 1e-4)) {
      ++blind_rounds_;
      return;
    }
    judge(problem_, solution, homotopy.residual(), homotopy.correlation());
    if (solution.kkt <= std::max(problem_.tol, 100 * noise)) {
      limit_ = Limit{std::move(solution), homotopy.residual() / lambda, false, lambda};
    } else if (!limit_ || limit_->last_segment > 10 * lambda) {
      waits_ = (waited + 1) % kMostWaits;
    }
  }

  // Whether lambda should stay, for missed columns to come in.
  bool wants_wait() const { return waits_ > 0; }
  // A limit that exists shows within a few rounds of the dual losing its digits.
  bool is_final() const { return limit_ && blind_rounds_ > 12; }

  Limit take() {
    if (!limit_) refuse_uncertified();
    Limit limit = std::move(*limit_);
    Iterate from_data = evaluate(problem_, limit.solution);
    if (!judge(problem_, from_data).empty()) refuse_uncertified();
    limit.solution.lambda = 0;
    limit.solution.mean_square = from_data.solution.mean_square;
    limit.interpolates = from_data.residual.norm() <= 1e-10 * problem_.y_norm;
    return limit;
  }

 private:
  static constexpr int kMostWaits = 8;

  const Problem& problem_;
  // The largest weight of a column for its norm.
  double unit_ = 0;
  std::optional<Limit> limit_;
  int waits_ = 0, blind_rounds_ = 0;
};

inline Limit follow_to_zero(Homotopy& homotopy, const PathProgress& path, double highest) {
  const Problem& problem = homotopy.basis().problem;
  // No knot lies this low, even where the columns' scales are far apart.
  const double lowest = 1e-120 * std::min(highest, homotopy.basis().lambda);
  Reserve reserve(problem);
  std::vector<Solution> none;
  try {
    for (Index rounds = 0; !reserve.is_final() && homotopy.basis().lambda > lowest;
         count_round(rounds, problem)) {
      const double before = homotopy.basis().lambda;
      homotopy.pass_through(homotopy.plan(reserve.wants_wait() ? before : lowest));
      if (std::optional<Limit> limit = homotopy.try_limit()) return std::move(*limit);
      homotopy.checkpoint(none);
      reserve.consider(homotopy);
      if (homotopy.basis().lambda < 0.99 * before) rounds = 0;
      path.report(problem.design.runtime(), highest, homotopy.basis().lambda);
    }
  } catch (const ConvergenceError&) {
    // The reserve answers, or refuses in its turn.
  }
  return reserve.take();
}

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_LASSO_PATH_END_H_
