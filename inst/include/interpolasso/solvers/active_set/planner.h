// Plans each round of the exact solver: how far lambda falls, and on which working set. It learns
// from the rounds before, whether they missed a column or had nothing to do.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_PLANNER_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_PLANNER_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/screening.h"

namespace interpolasso::lasso::active_set {

class Planner {
 public:
  // `duplicate` flags the columns to leave at 0, or is empty.
  Planner(const Problem& problem, std::vector<char> duplicate)
      : design_(problem.design), skipped_(std::move(duplicate)) {
    skipped_.resize(design_.cols());
    for (const Index j : design_.all_columns()) {
      if (problem.net().is_excluded(j)) skipped_[j] = 1;
    }
  }

  // Renews the working set for the stretch toward `target` whose end it returns. While
  // `repairing`, lambda does not fall.
  double plan(Basis& basis, const Pass& pass, double target, bool repairing) {
    const Screening screening(basis, pass, skipped_);
    const bool crowded = 2 * basis.active_count() > design_.rank_bound() && !screening.covers_all();
    const double fall = crowded ? tuning::kCrowdedRoundFall : tuning::kRoundFall;
    const double ratio = std::max(tuning::kLongestRoundFall, std::pow(fall, 1 + idle_rounds_));
    const double lowest = std::max(target, ratio * basis.lambda);
    // Predicted entries that never happen are ties or rounding errors, and must not stop the path.
    const bool leaps = lowest >= basis.lambda || idle_rounds_ >= tuning::kIdleRoundsToLeap;
    double reach = leaps ? lowest : screening.horizon(lowest, entering_share_);
    if (repairing || size_of(missed_) > screening.pool()) reach = std::max(reach, basis.lambda);
    Screening::Choice choice = screening.choose(reach);
    add_missed(basis, screening.pool(), choice.admitted);
    if (rounds_with_misses_ < tuning::kMissesToKeepSlots) basis.evict(choice.evicted);
    basis.admit(choice.admitted);
    return reach;
  }

  // Returns false for violations that lie wholly inside the working set.
  bool note_missed(const Basis& basis, const Violations& violations) {
    const std::size_t before = missed_.size();
    for (const Violation& violation : violations) {
      if (basis.slot_of(violation.column) < 0) missed_.push_back(violation);
    }
    return violations.empty() || missed_.size() > before;
  }

  void end_round(Index pivots) {
    // A missed column takes the path back, at twice the pivots of the stretch that it spoilt.
    const double change = missed_.empty() ? tuning::kShareAfterSuccess : tuning::kShareAfterMiss;
    entering_share_ =
        std::clamp(change * entering_share_, tuning::kLeastEnteringShare, tuning::kEnteringShare);
    rounds_with_misses_ = missed_.empty() ? 0 : rounds_with_misses_ + 1;
    idle_rounds_ =
        pivots < tuning::kBusyPivots ? std::min(idle_rounds_ + 1, tuning::kMostIdleRounds) : 0;
  }

 private:
  void add_missed(const Basis& basis, Index most, Indices& admitted) {
    const auto is_duplicate = [this](const Violation& v) { return skipped_[v.column] != 0; };
    // A duplicate violates along with its original, unless they differ by rounding.
    if (!std::all_of(missed_.begin(), missed_.end(), is_duplicate)) {
      missed_.erase(std::remove_if(missed_.begin(), missed_.end(), is_duplicate), missed_.end());
    }
    std::sort(missed_.begin(), missed_.end(), [this](const Violation& a, const Violation& b) {
      return a.size / design_.norm()[a.column] > b.size / design_.norm()[b.column];
    });
    for (Index k = 0; k < std::min(most, size_of(missed_)); ++k) {
      if (basis.slot_of(missed_[k].column) < 0) admitted.push_back(missed_[k].column);
    }
    sort_uniquely(admitted);
    missed_.clear();
  }

  const Design& design_;
  std::vector<char> skipped_;
  Violations missed_;
  double entering_share_ = tuning::kEnteringShare;
  // Both count rounds in a row.
  int idle_rounds_ = 0, rounds_with_misses_ = 0;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_PLANNER_H_
