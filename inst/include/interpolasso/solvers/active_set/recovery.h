// What the exact solver does when a round fails, or its tableau has drifted from the data. Each
// step costs more than the one before, and is taken once that one has not helped.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_RECOVERY_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_RECOVERY_H_

#include "interpolasso/solvers/active_set/anchor.h"

namespace interpolasso::lasso::active_set {

enum class Remedy {
  kNone,
  // Refinement moved the residual, so its correlations are computed again.
  kRemeasure,
  // A fresh tableau of the same form, at the last sound solution.
  kRebuild,
  kOrthogonalise,
  kGiveUp
};

class Recovery {
 public:
  // Whether the basis is too far from the data for refinement to bring it back.
  static bool is_lost(const Refinement& refinement, Form form) {
    return !(refinement.final < kInfinity) || (form == Form::kSwept && !refinement.converged());
  }

  // A round has `failed` if no missed column explains its violations.
  Remedy after_round(bool failed, const Refinement& refinement, Form form) {
    const bool swept = form == Form::kSwept, lost = is_lost(refinement, form);
    const bool drifted = lost || (swept && refinement.was_slow());
    failed_rounds_ = failed || lost ? failed_rounds_ + 1 : 0;
    drifted_rounds_ = drifted ? drifted_rounds_ + 1 : 0;
    if (failed_rounds_ >= rounding::kFailuresToGiveUp) return Remedy::kGiveUp;
    // The orthogonal form hardly drifts, so it is rebuilt less often.
    const bool is_due = failed_rounds_ >= rounding::kFailuresToRebuild &&
                        (swept || failed_rounds_ % rounding::kFailuresToOrthogonalise == 0);
    if (!drifted && !is_due) return refinement.initial > 1 ? Remedy::kRemeasure : Remedy::kNone;
    const int longest = std::max(failed_rounds_, drifted_rounds_);
    return swept && longest >= rounding::kFailuresToOrthogonalise ? Remedy::kOrthogonalise
                                                                  : Remedy::kRebuild;
  }

  Remedy after_missed_endpoint(bool lost, Form form) {
    missed_endpoints_ += lost ? rounding::kMostMissedEndpoints / 2 : 1;
    if (form == Form::kSwept && missed_endpoints_ >= rounding::kMostMissedEndpoints) {
      return Remedy::kOrthogonalise;
    }
    return lost ? Remedy::kRebuild : Remedy::kNone;
  }

  // Lambda then waits for a round that succeeds.
  bool is_repairing() const { return failed_rounds_ > 0; }

  // Set once the tableau alone has given a wrong solution.
  bool refines_each_solution = false;

 private:
  // The first two count rounds in a row.
  int failed_rounds_ = 0, drifted_rounds_ = 0, missed_endpoints_ = 0;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_RECOVERY_H_
