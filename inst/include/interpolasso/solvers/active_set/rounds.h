// The exact solver, in rounds. A round plans a stretch of lambda, solves it by pivoting on the
// working set, and ends with one pass over the data. That pass certifies the round's solutions,
// finds the columns that were missed, and measures the tableau's drift. Failures that no missed
// column explains lead to a fresh tableau, and then to the orthogonal form.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/anchor.h"
#include "interpolasso/solvers/active_set/endpoint_test.h"
#include "interpolasso/solvers/active_set/screening.h"

namespace interpolasso::lasso {

[[noreturn]] inline void refuse_uncertified() {
  throw ConvergenceError("The Lasso solver could not certify a solution.");
}

// Where an engine begins.
struct Start {
  // Its lambda is positive.
  Iterate iterate;
  // Flags the columns to leave at 0, or is empty.
  std::vector<char> duplicate;
  // Optional: a basis at the iterate, whose correlations are then known only in its working set.
  std::unique_ptr<Basis> basis;
};

class Rounds {
 public:
  Rounds(const Problem& problem, Start start)
      : problem_(problem),
        design_(problem.design),
        duplicate_(std::move(start.duplicate)),
        basis_(std::move(start.basis)),
        products_(Block::Zero(design_.cols(), 2)),
        sound_(std::move(start.iterate.solution)),
        can_screen_(basis_ == nullptr) {
    duplicate_.resize(design_.cols());
    if (!basis_) {
      const bool orthogonal = design_.runtime().log().chooses("orthogonal_tableau", false);
      basis_ = make_basis(problem_, orthogonal ? Form::kOrthogonal : Form::kSwept, sound_, {});
    }
    basis_->lambda = sound_.lambda;
    set_anchor(start.iterate);
  }

  Basis& basis() const { return *basis_; }
  // r and A'r as of the latest checkpoint.
  VectorView residual() const { return anchor_->vectors.col(0); }
  VectorView correlation() const { return products_.col(0); }
  Slack slack() const { return anchor_->slack(); }

  // From now on, a swept tableau that fails is a ConvergenceError.
  void forgo_orthogonal_form() { may_escalate_ = false; }
  // Goes on from the last sound solution, also after such an error.
  void take_orthogonal_form() {
    may_escalate_ = true;
    restart(Form::kOrthogonal);
  }

  // Starts a round toward `target`, and returns the lambda that it should not pass.
  double plan(double target) {
    const double reach =
        std::exchange(can_screen_, true) ? screen(target) : std::max(target, basis_->lambda);
    anchor_->correct(anchor_->select(products_));
    pivots_at_plan_ = basis_->pivots();
    return reach;
  }

  // Moves to a lambda on the way, where no certificate is needed.
  void pass_through(double lambda) {
    basis_->set_lambda(lambda);
    outcome_ = std::max(outcome_, Pivoting(*basis_, slack()).run());
  }

  // Solves on the working set, for the next checkpoint to certify.
  Solution solve(double lambda) {
    basis_->set_lambda(lambda);
    Outcome outcome = Pivoting(*basis_, slack()).run();
    for (int repeats = 0; careful_ && repeats < 4; ++repeats) {
      anchor_->reset({basis_->solution()});
      if (!anchor_->refine(anchor_->measure()).converged()) break;
      anchor_->correct(anchor_->measure());
      const Index pivots = basis_->pivots();
      outcome = Pivoting(*basis_, slack()).run();
      if (basis_->pivots() == pivots) break;
    }
    outcome_ = std::max(outcome_, outcome);
    return basis_->solution();
  }

  // Ends a round. Sets each solution's kkt, and returns which of them are certified.
  std::vector<char> checkpoint(std::vector<Solution>& solutions) {
    const Index count = size_of(solutions);
    if (count == 0) anchor_->follow();
    const Block residuals = count == 0 ? anchor_->vectors : anchor_->reset(solutions);
    const Index width = residuals.cols();
    if (all_products_.cols() < width) all_products_.resize(design_.cols(), width);
    design_.cross(design_.all_columns(), residuals, all_products_.leftCols(width));
    products_ = all_products_.middleCols(width - 2, 2);
    std::vector<char> certified(count);
    const Outcome outcome = std::exchange(outcome_, Outcome::kOptimal);
    // The orthogonal form may find large coefficients behind violations at the rounding level.
    const bool unresolved = outcome == Outcome::kUnresolved && basis_->form == Form::kSwept;
    bool inaccurate = outcome == Outcome::kStalled;
    for (Index k = 0; k < count; ++k) {
      const Violations violations =
          judge(problem_, solutions[k], residuals.col(k), all_products_.col(k));
      certified[k] = static_cast<char>(violations.empty() && !unresolved);
      inaccurate = !note_missed(violations) || inaccurate;
    }
    setbacks_ = missed_.empty() ? 0 : setbacks_ + 1;
    idle_rounds_ = basis_->pivots() - pivots_at_plan_ < 3 ? std::min(idle_rounds_ + 1, 10) : 0;
    careful_ = careful_ || inaccurate;
    control_drift(inaccurate || unresolved);
    return certified;
  }

  // The limit at 0, if the segment of the latest solve() reaches it. A checkpoint follows if not.
  std::optional<Endpoint> try_limit() {
    EndpointTest test(*basis_);
    if (!test.is_plausible(anchor_->vectors.col(0).norm())) return std::nullopt;
    const Solution current = basis_->solution();
    const EndpointTest::Verdict verdict = test.run();
    if (verdict == EndpointTest::Verdict::kReached) return std::move(test.limit);
    note_missed(test.violators);
    const bool lost = verdict == EndpointTest::Verdict::kLost;
    failed_limits_ += lost ? kMostFailedLimits / 2 : 1;
    const Form form = failed_limits_ >= kMostFailedLimits ? Form::kOrthogonal : basis_->form;
    if (lost || form != basis_->form) {
      sound_ = current;
      // By now lambda may be so small that the rounding in a pivot outweighs every exchange.
      if (form != basis_->form) {
        sound_.lambda = std::max(sound_.lambda, least_visible_lambda(problem_));
      }
      restart(form);
      anchor_->correct(anchor_->select(products_));
    } else if (verdict == EndpointTest::Verdict::kDualInfeasible && test.residual_is_inert) {
      // Without its inert part the residual is lambda v, and A'r keeps its digits as it shrinks.
      basis_->anchored = basis_->beta;
      anchor_->vectors.col(0) = basis_->lambda * test.limit.dual;
    }
    return std::nullopt;
  }

 private:
  static constexpr int kMostFailedLimits = 20;

  // Renews the working set for the stretch that it returns.
  double screen(double target) {
    const Screening screening(*basis_, products_, duplicate_);
    const double lambda = basis_->lambda;
    const bool crowded =
        2 * basis_->active_count() > design_.rank_bound() && !screening.covers_all();
    const double ratio = std::max(1e-4, std::pow(crowded ? 0.4 : 0.03, 1 + idle_rounds_));
    const double lowest = std::max(target, ratio * lambda);
    const bool repairing = strikes_ > 0 || size_of(missed_) > screening.pool();
    // Predicted entries that never happen are ties or rounding errors, and must not stop the path.
    const double horizon =
        lowest >= lambda || idle_rounds_ > 2 ? lowest : screening.horizon(lowest);
    const double reach = repairing ? std::max(horizon, lambda) : horizon;
    Screening::Choice choice = screening.choose(reach);
    add_missed(choice, screening.pool());
    // After repeated misses the working set only grows, so that repairs end.
    if (setbacks_ < 3) basis_->evict(choice.evicted);
    basis_->admit(choice.admitted);
    return reach;
  }

  // Returns false for violations that lie wholly inside the working set.
  bool note_missed(const Violations& violations) {
    const std::size_t before = missed_.size();
    for (const Violation& violation : violations) {
      if (basis_->slot_of(violation.column) < 0) missed_.push_back(violation);
    }
    return violations.empty() || missed_.size() > before;
  }

  void add_missed(Screening::Choice& choice, Index most) {
    const auto is_duplicate = [this](const Violation& v) { return duplicate_[v.column] != 0; };
    // A duplicate violates along with its original, unless they differ by rounding.
    if (!std::all_of(missed_.begin(), missed_.end(), is_duplicate)) {
      missed_.erase(std::remove_if(missed_.begin(), missed_.end(), is_duplicate), missed_.end());
    }
    std::sort(missed_.begin(), missed_.end(), [this](const Violation& a, const Violation& b) {
      return a.size / design_.norm()[a.column] > b.size / design_.norm()[b.column];
    });
    Indices& admitted = choice.admitted;
    for (Index k = 0; k < std::min(most, size_of(missed_)); ++k) {
      if (basis_->slot_of(missed_[k].column) < 0) admitted.push_back(missed_[k].column);
    }
    sort_uniquely(admitted);
    missed_.clear();
  }

  void control_drift(bool failed) {
    const Refinement refinement = anchor_->refine(anchor_->select(products_));
    const bool swept = basis_->form == Form::kSwept;
    const bool lost = !(refinement.final < kInfinity) || (swept && !refinement.converged());
    if (!lost) sound_ = basis_->solution();
    const bool worn = lost || (swept && refinement.was_slow());
    strikes_ = failed || lost ? strikes_ + 1 : 0;
    worn_rounds_ = worn ? worn_rounds_ + 1 : 0;
    if (strikes_ > 12) refuse_uncertified();
    if (worn || (strikes_ >= 2 && (swept || strikes_ % 3 == 0))) {
      restart(strikes_ >= 3 || worn_rounds_ >= 3 ? Form::kOrthogonal : basis_->form);
    } else if (refinement.initial > 1) {
      design_.cross(design_.all_columns(), anchor_->vectors, products_);
    }
  }

  // A fresh tableau of the same working set, at the last sound solution.
  void restart(Form form) {
    if (form != basis_->form && !may_escalate_) refuse_uncertified();
    const Indices columns = basis_->slots.column;
    basis_.reset();
    basis_ = make_basis(problem_, form, sound_, columns);
    set_anchor(evaluate(problem_, sound_));
  }

  void set_anchor(const Iterate& iterate) {
    products_.col(0) = iterate.correlation;
    products_.col(1).setZero();
    anchor_ = std::make_unique<Anchor>(*basis_, iterate.residual);
    basis_->anchored = basis_->beta;
    std::fill(basis_->slope.begin(), basis_->slope.end(), 0.0);
  }

  const Problem& problem_;
  const Design& design_;
  std::vector<char> duplicate_;
  std::unique_ptr<Basis> basis_;
  std::unique_ptr<Anchor> anchor_;
  // A'r and A'v at the anchor, and room for a checkpoint's products.
  Block products_, all_products_;
  Solution sound_;
  Violations missed_;
  Outcome outcome_ = Outcome::kOptimal;
  bool can_screen_, may_escalate_ = true;
  // Once the tableau alone has failed, every solution is refined against the data.
  bool careful_ = false;
  Index pivots_at_plan_ = 0;
  // Runs of rounds with: hardly a pivot, missed columns, other failures, a worn tableau.
  int idle_rounds_ = 0, setbacks_ = 0, strikes_ = 0, worn_rounds_ = 0;
  int failed_limits_ = 0;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_
