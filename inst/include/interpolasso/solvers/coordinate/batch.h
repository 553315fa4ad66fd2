// The second engine: solves eight values of lambda together by coordinate descent on a working set,
// and judges them by the same certificate as the exact solver's. Eight right-hand sides turn each
// visit to a column into vector arithmetic, sparse or not, at little more than the cost of one.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/model/certificate.h"
#include "interpolasso/solvers/coordinate/iteration.h"
#include "interpolasso/solvers/coordinate/working_set.h"

namespace interpolasso::lasso::coordinate {

// A value of lambda. One that is not `wanted` only leads to the next, and is solved roughly.
struct Stop {
  double lambda;
  bool wanted;
};

class Batch {
 public:
  // `skipped` flags the columns that must stay at 0, and may be empty.
  Batch(const Problem& problem, const Iterate& start, const std::vector<char>& skipped)
      : problem_(problem), design_(problem.design), skipped_(skipped), set_(*problem.quadratic) {
    restart(start);
  }

  void restart(const Iterate& start) {
    earlier_ = latest_ = point(start.solution, start.correlation);
  }

  // Solves at 1 to kPanelWidth falling stops. Returns false, leaving solutions() unfinished, once
  // that has taken longer than the exact solver would.
  bool solve(const std::vector<Stop>& stops) {
    set_stops(stops);
    spent_ = 0;
    steps_ = 0;
    bool complete = predict();
    // Sums over the rows lose their digits as the error falls, so those sweeps go in stages.
    const bool direct = complete && !surprised_ && set_.sweeper().images_are_gram_products();
    PanelRow aim = direct ? tolerance_ : tolerance_.max(kRough);
    surprised_ = false;
    for (int refinements = 0; refinements < kMostRefinements;) {
      const bool converged = iterate(aim);
      const Verdict verdict = check();
      if (verdict.certified) {
        remember(size_of(stops));
        return true;
      }
      if (!converged) break;
      if (verdict.missed.empty()) {
        ++refinements;
        // Correlated columns undo each other's steps, so a sweep can understate the violation.
        const double shortfall = (verdict.kkt / aim).maxCoeff();
        if (shortfall > 1) caution_ = std::max(0.5 * caution_ / shortfall, 1e-3);
      }
      surprised_ = surprised_ || !verdict.missed.empty();
      complete = rebase(verdict.missed);
      aim = tolerance_.max(complete ? (1e-6 * verdict.kkt).min(kRough).eval()
                                    : PanelRow::Constant(kRough));
    }
    return false;
  }

  // One for each stop, and then copies of the last.
  std::vector<Solution>& solutions() { return solutions_; }

 private:
  struct Point {
    double lambda;
    Vector beta, correlation;
  };
  struct Verdict {
    bool certified = true;
    PanelRow kkt;
    // Violations outside the working set.
    Indices missed;
  };

  static constexpr double kRough = 1e-3, kUnwantedTolerance = 1e-2;
  static constexpr int kMostRefinements = 8;
  // Sweeps that end this soon would not repay the passes over X that are_coupled() takes.
  static constexpr Index kQuickSteps = 6;

  Point point(const Solution& solution, const VectorView& correlation) const {
    return {solution.lambda, to_dense(solution.beta, design_.cols()), correlation};
  }

  void remember(Index stops) {
    // A wide secant keeps the errors of rough solutions out of the next prediction.
    const Index middle = stops / 2 - 1;
    earlier_ = middle >= 0 ? point(solutions_[middle], correlation_.col(middle)) : latest_;
    latest_ = point(solutions_.back(), correlation_.col(kPanelWidth - 1));
  }

  void set_stops(const std::vector<Stop>& stops) {
    for (Index k = 0; k < kPanelWidth; ++k) {
      const Stop& stop = stops[std::min(k, size_of(stops) - 1)];
      x_.lambda[k] = stop.lambda;
      tolerance_[k] = stop.wanted ? problem_.tol : std::max(problem_.tol, kUnwantedTolerance);
    }
    // A column that ties with its threshold then stays at 0, whatever the rounding.
    x_.threshold = x_.lambda * (1 + std::min(1e-3 * problem_.tol, 1e-13));
  }

  // How far a zero coefficient would be from optimal if lambda were `level`.
  double excess(Index j, double correlation, double level) const {
    return std::max(correlation - level * problem_.net().rise[j],
                    level * problem_.net().fall[j] - correlation);
  }
  bool is_open(Index j) const {
    return set_.position(j) < 0 && (skipped_.empty() || skipped_[j] == 0);
  }
  // A column of a Gram matrix is costly to bring back.
  double retention(double share) const {
    return set_.sweeper().images_are_gram_products() ? 0.75 : share;
  }

  // Chooses the working set and its start by extending the last two solutions in a line. Returns
  // whether there was room for every candidate.
  bool predict() {
    constexpr double kNear = 0.9;
    const double span = earlier_.lambda - latest_.lambda, lowest = x_.lambda[kPanelWidth - 1];
    PanelRow reach = PanelRow::Zero();
    if (span > 0) reach = ((latest_.lambda - x_.lambda) / span).max(0.0).min(4.0);
    const Vector expected =
        latest_.correlation + reach[kPanelWidth - 1] * (latest_.correlation - earlier_.correlation);
    Indices kept, added;
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      if (latest_.beta[j] != 0 || excess(j, expected[j], retention(kNear) * lowest) >= 0) {
        kept.push_back(k);
      }
    }
    for (Index j = 0; j < design_.cols(); ++j) {
      if (latest_.beta[j] != 0 && set_.position(j) < 0) added.push_back(j);
    }
    const bool complete = revise(kept, std::move(added), expected, kNear * lowest);
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      const double beta = latest_.beta[j];
      x_.base[k].setConstant(beta);
      x_.base_correlation[k].setConstant(latest_.correlation[j]);
      const Interval piece = beta == 0 ? Interval{0, 0} : problem_.net().piece(j, beta, true);
      x_.beta[k] = (beta + reach * (beta - earlier_.beta[j])).max(piece.low).min(piece.high);
    }
    return complete;
  }

  // Makes the solutions just checked the base, and revises the working set by what the check saw.
  bool rebase(Indices missed) {
    constexpr double kNear = 0.98;
    Indices kept;
    const PanelRow level = retention(kNear) * x_.lambda;
    for (Index k = 0; k < set_.size(); ++k) {
      const Index j = set_.columns()[k];
      bool needed = (x_.beta[k] != 0).any();
      for (Index lane = 0; lane < kPanelWidth && !needed; ++lane) {
        needed = excess(j, correlation_(j, lane), level[lane]) >= 0;
      }
      if (needed) x_.beta[size_of(kept)] = x_.beta[k];
      if (needed) kept.push_back(k);
    }
    x_.beta.resize(size_of(kept));
    // revise() ranks the last lane's violators and may defer some. The others' all come in.
    const auto last = correlation_.col(kPanelWidth - 1);
    const double lowest = kNear * x_.lambda[kPanelWidth - 1];
    const auto is_proposed = [&](Index j) { return excess(j, last[j], lowest) > 0; };
    missed.erase(std::remove_if(missed.begin(), missed.end(), is_proposed), missed.end());
    const bool complete = revise(kept, std::move(missed), last, lowest);
    x_.base = x_.beta;
    for (Index k = 0; k < set_.size(); ++k) {
      x_.base_correlation[k] = correlation_.row(set_.columns()[k]).transpose();
    }
    return complete;
  }

  // Adds `added`, and the best of the other columns that would enter at lambda = `level`.
  bool revise(const Indices& kept, Indices added, const VectorView& correlation, double level) {
    std::vector<std::pair<double, Index>> candidates;
    for (Index j = 0; j < design_.cols(); ++j) {
      const double size = excess(j, correlation[j], level);
      if (!(size > 0) || !is_open(j)) continue;
      if (problem_.net().weight[j] == 0) {
        added.push_back(j);
      } else {
        candidates.emplace_back(-size / design_.norm()[j], j);
      }
    }
    // Among correlated columns nearly all may violate at once, while few will enter.
    const Index room = std::min(size_of(candidates), 200 + size_of(kept) + size_of(added));
    std::nth_element(candidates.begin(), candidates.begin() + room, candidates.end());
    for (Index k = 0; k < room; ++k) added.push_back(candidates[k].second);
    sort_uniquely(added);
    set_.revise(kept, added);
    x_.column.clear();
    for (const Index j : set_.columns()) {
      x_.column.push_back({design_.norm()[j], problem_.net().weight[j], problem_.net().ridge[j],
                           problem_.net().lower[j], problem_.net().upper[j],
                           1 / problem_.penalty->yardstick[j]});
    }
    for (Panel* panel : {&x_.beta, &x_.base, &x_.base_correlation}) panel->resize(set_.size());
    return room == size_of(candidates);
  }

  // As many steps as take the time that the exact solver would need to take over. With a ridge term
  // it starts afresh at each lambda.
  double affordable_steps() const {
    const auto m = static_cast<double>(set_.size());
    const double exact = m * m * (static_cast<double>(design_.rows()) + 4 * m) *
                         (problem_.has_ridge() ? kPanelWidth : 0.25);
    return 100 + exact / (set_.sweeper().cost() + 1);
  }

  bool iterate(const PanelRow& aim) {
    PanelRow scale = PanelRow::Constant(problem_.y_norm);
    for (Index k = 0; k < set_.size(); ++k) scale += x_.column[k].norm * x_.beta[k].abs();
    x_.rounding = 0.2 * kRoundingLevel * scale;
    Iteration iteration(set_.sweeper(), x_);
    for (; spent_ < 1; spent_ += 1 / affordable_steps()) {
      if (++steps_ == kQuickSteps && !coupled_)
        coupled_ = are_coupled(problem_, set_.columns(), x_.lambda[0]);
      if (coupled_) iteration.shuffle_and_damp();
      if (iteration.step(caution_ * aim * x_.lambda)) return true;
      design_.runtime().poll();
    }
    return false;
  }

  // Judges every lane from the data, over all columns.
  Verdict check() {
    solutions_.assign(kPanelWidth, {});
    for (Index j = 0; j < design_.cols(); ++j) {
      const Index k = set_.position(j);
      for (Index lane = 0; k >= 0 && lane < kPanelWidth; ++lane) {
        if (x_.beta[k][lane] == 0) continue;
        solutions_[lane].beta.index.push_back(j);
        solutions_[lane].beta.value.push_back(x_.beta[k][lane]);
      }
    }
    residual_.resize(problem_.y.size(), kPanelWidth);
    correlation_.resize(design_.cols(), kPanelWidth);
    compute_residuals(problem_, solutions_, residual_);
    problem_.quadratic->cross(design_.all_columns(), residual_, correlation_);
    Verdict verdict;
    for (Index lane = 0; lane < kPanelWidth; ++lane) {
      Solution& solution = solutions_[lane];
      solution.lambda = x_.lambda[lane];
      const Violations violations =
          judge(problem_, solution, residual_.col(lane), correlation_.col(lane));
      verdict.kkt[lane] = violations.empty() ? 0 : solution.kkt;
      const bool rough = tolerance_[lane] > problem_.tol;
      if (violations.empty() || (rough && solution.kkt <= tolerance_[lane])) continue;
      verdict.certified = false;
      for (const Violation& violation : violations) {
        if (is_open(violation.column)) verdict.missed.push_back(violation.column);
      }
    }
    sort_uniquely(verdict.missed);
    return verdict;
  }

  const Problem& problem_;
  const Design& design_;
  const std::vector<char>& skipped_;
  WorkingSet set_;
  Coordinates x_;
  PanelRow tolerance_;
  Point earlier_, latest_;
  std::vector<Solution> solutions_;
  Block residual_, correlation_;
  // The share of its aim that a sweep must reach.
  double caution_ = 0.5;
  // Whether the last working set lacked a column.
  bool surprised_ = false;
  bool coupled_ = false;
  // The share of affordable_steps() that these stops have used.
  double spent_ = 0;
  Index steps_ = 0;
};

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_BATCH_H_
