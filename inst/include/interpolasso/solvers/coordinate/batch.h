// Solves up to 16 values of lambda together on one working set, starting from the secant
//
//   beta(lambda) = beta_1 + (beta_1 - beta_0) (lambda_1 - lambda) / (lambda_0 - lambda_1)
//
// through the last two solutions. A rough stage settles the working set, further stages refine on
// it alone, and the certificate that every engine shares has the last word.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/solvers/coordinate/screening.h"
#include "interpolasso/solvers/coordinate/stage.h"

namespace interpolasso::lasso::coordinate {

class Batch {
 public:
  // `skipped` flags the columns that must stay at 0, and may be empty.
  Batch(const Problem& problem, const Iterate& start, const std::vector<char>& skipped)
      : problem_(problem),
        cols_(problem.design.cols()),
        skipped_(skipped),
        set_(problem),
        stages_(problem, set_),
        latest_{start.solution.lambda, to_dense(start.solution.beta, cols_), start.correlation},
        earlier_(latest_),
        residual_(problem.y.size(), kLineWidth),
        correlation_(cols_, kLineWidth) {}

  // Solves at falling lambdas, but only roughly unless they are `wanted`. Returns false once that
  // has taken longer than the exact engine would.
  bool solve(const VectorView& lambda, bool wanted) {
    base_.lambda = lambda;
    stages_.begin_batch();
    Block guess = predict();
    // While the working set may lack columns, digits beyond the rough ones would be wasted.
    bool in_doubt = std::exchange(missed_, false) || !wanted;
    for (int failures = 0; failures < tuning::kMostFailedChecks;) {
      const double aim = in_doubt ? std::max(problem_.tol, tuning::kRoughTol) : problem_.tol;
      const StageEnd end = stages_.run(base_, std::exchange(guess, {}), aim_share_ * aim);
      if (end == StageEnd::kOutOfTime) return false;
      find_residuals();
      const bool is_final = aim == problem_.tol && end == StageEnd::kAtAim;
      if (!is_final && !in_doubt) {
        correlate_working_set();
        continue;
      }
      correlate_all(is_final || !wanted);
      if (is_final && certify()) return remember();
      const Revision revision = rebase();
      if (!wanted && revision.complete) return remember();
      in_doubt = !revision.complete || revision.missed > tuning::kLargeMiss;
      missed_ = missed_ || revision.missed > problem_.tol;
      if (is_final && revision.missed <= problem_.tol) {
        ++failures;
        // Correlated columns undo each other's moves, so a cycle can understate the violation.
        aim_share_ = std::max(aim_share_ / 2, tuning::kLeastAimShare);
      }
    }
    return false;
  }

  // One for each lambda, once wanted ones are solved.
  std::vector<Solution>& solutions() { return solutions_; }
  // The last point that was solved, however roughly.
  Solution latest() const { return {latest_.lambda, nonzeros(latest_.beta)}; }

 private:
  struct Point {
    double lambda;
    Vector beta, correlation;
  };

  Index lanes() const { return base_.lambda.size(); }

  Point point(Index lane) const {
    Point point{base_.lambda[lane], Vector::Zero(cols_), correlation_.col(lane)};
    for (Index k = 0; k < set_.size(); ++k) point.beta[set_.columns()[k]] = base_.beta(k, lane);
    return point;
  }

  bool remember() {
    earlier_ = lanes() > 1 ? point(lanes() - 2) : std::move(latest_);
    latest_ = point(lanes() - 1);
    return true;
  }

  // Chooses the working set, makes the latest point its base, and returns the secant's guess.
  Block predict() {
    const double span = earlier_.lambda - latest_.lambda, lowest = base_.lambda[lanes() - 1];
    Eigen::ArrayXd reach = Eigen::ArrayXd::Zero(lanes());
    if (span > 0) {
      reach = ((latest_.lambda - base_.lambda.array()) / span).max(0.0).min(tuning::kLongestReach);
    }
    const Vector expected =
        latest_.correlation + reach[lanes() - 1] * (latest_.correlation - earlier_.correlation);
    const double share = set_.holds_gram() ? tuning::kGramPredictedNear : tuning::kPredictedNear;
    const Revision revision = screen(problem_, set_, nonzeros(latest_.beta).index, skipped_,
                                     expected, base_.lambda.tail(1), share);
    set_.revise(revision.kept, revision.added, lowest);
    missed_ = missed_ || !revision.complete;
    base_.beta = pick(latest_.beta, set_.columns()).replicate(1, lanes());
    base_.correlation = pick(latest_.correlation, set_.columns()).replicate(1, lanes());
    Block guess(set_.size(), lanes());
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      const double beta = latest_.beta[j];
      const Interval piece = beta == 0 ? Interval{0, 0} : problem_.net().piece(j, beta, true);
      guess.row(k) = (beta + reach * (beta - earlier_.beta[j])).max(piece.low).min(piece.high);
    }
    return guess;
  }

  // Revises the working set by the correlations of all columns, and gives the base its own.
  Revision rebase() {
    Indices needed;
    for (Index k = 0; k < set_.size(); ++k) {
      if ((base_.beta.row(k).array() != 0).any()) needed.push_back(set_.columns()[k]);
    }
    Revision revision =
        screen(problem_, set_, needed, skipped_, correlation_.leftCols(correlated_.size()),
               correlated_, tuning::kCheckedNear);
    set_.revise(revision.kept, revision.added, base_.lambda[lanes() - 1]);
    Block beta = Block::Zero(set_.size(), lanes());
    for (Index lane = 0; lane < lanes(); ++lane) {
      for (Index k = 0; k < size_of(revision.kept); ++k) {
        beta(k, lane) = base_.beta(revision.kept[k], lane);
      }
    }
    base_.beta.swap(beta);
    if (correlated_.size() < lanes()) {
      correlate_working_set();
      return revision;
    }
    base_.correlation.resize(set_.size(), lanes());
    for (Index lane = 0; lane < lanes(); ++lane) {
      for (Index k = 0; k < set_.size(); ++k) {
        base_.correlation(k, lane) = correlation_(set_.columns()[k], lane);
      }
    }
    return revision;
  }

  void find_residuals() {
    residual_.leftCols(lanes()).colwise() = problem_.y;
    if (set_.size() == 0) return;
    problem_.quadratic->add_product(set_.columns(), base_.beta, -1, residual_.leftCols(lanes()));
  }

  void correlate_working_set() {
    base_.correlation.resize(set_.size(), lanes());
    problem_.quadratic->cross(set_.columns(), residual_.leftCols(lanes()), base_.correlation);
  }

  // A column that one lambda needs is all but needed by its neighbours. So short of a certificate,
  // a few lanes will do, unless the working set is most of the design anyway.
  void correlate_all(bool every_lane) {
    const bool sampled = !every_lane && set_.size() < tuning::kSampledShare * cols_;
    const Index stride = sampled ? ceil_divide(lanes(), tuning::kSampledLanes) : 1;
    const Index count = ceil_divide(lanes(), stride), first = (lanes() - 1) % stride;
    const AlignedBlock::View residuals(residual_.col(first).data(), residual_.rows(), count,
                                       Eigen::OuterStride<>(stride * residual_.rows()));
    problem_.quadratic->cross(problem_.design.all_columns(), residuals,
                              correlation_.leftCols(count));
    correlated_.resize(count);
    for (Index k = 0; k < count; ++k) correlated_[k] = base_.lambda[first + k * stride];
  }

  // Returns whether every lane is certified.
  bool certify() {
    Indices sorted = set_.columns();
    std::sort(sorted.begin(), sorted.end());
    Vector beta(set_.size());
    solutions_.resize(lanes());
    for (Index lane = 0; lane < lanes(); ++lane) {
      for (Index k = 0; k < beta.size(); ++k) beta[k] = base_.beta(set_.position(sorted[k]), lane);
      Solution& solution = solutions_[lane] = {base_.lambda[lane], nonzeros(beta)};
      for (Index& k : solution.beta.index) k = sorted[k];
      if (!judge(problem_, solution, residual_.col(lane), correlation_.col(lane)).empty())
        return false;
    }
    return true;
  }

  const Problem& problem_;
  const Index cols_;
  const std::vector<char>& skipped_;
  WorkingSet set_;
  Stages stages_;
  Base base_;
  Point latest_, earlier_;
  std::vector<Solution> solutions_;
  Block residual_, correlation_;
  // The lambdas that the columns of `correlation_` belong to.
  Vector correlated_;
  // Whether the latest batch has needed a column that was not predicted.
  bool missed_ = false;
  // The share of the tolerance that cycles aim at.
  double aim_share_ = tuning::kFirstAimShare;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_
