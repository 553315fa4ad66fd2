// The exact solver, in rounds. A round plans a stretch of lambda, solves it by pivoting on the
// working set, and ends with one pass over the data. That pass certifies the round's solutions,
// finds the columns that were missed, and measures the tableau's drift.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/endpoint_test.h"
#include "interpolasso/solvers/active_set/planner.h"
#include "interpolasso/solvers/active_set/recovery.h"
#include "interpolasso/solvers/active_set/ridge_lag.h"
#include "interpolasso/solvers/engine.h"

namespace interpolasso::lasso::active_set {

class Rounds {
 public:
  // The path will end at `last_lambda`. A basis that is given must be at the start, whose
  // correlations then need be known only in its working set.
  Rounds(const Problem& problem, const Start& start, double last_lambda,
         std::unique_ptr<Basis> basis = nullptr)
      : problem_(problem),
        basis_(std::move(basis)),
        pass_(problem),
        sound_(start.iterate.solution),
        planner_(problem, start.duplicate),
        knows_all_correlations_(basis_ == nullptr),
        may_orthogonalise_(problem.quadratic->is_least_squares() && !problem.has_ridge()) {
    if (problem.has_ridge()) lag_.emplace(last_lambda);
    if (!basis_) {
      const bool orthogonal =
          may_orthogonalise_ && problem.runtime().log().chooses("orthogonal_tableau", false);
      basis_ = make_basis(problem_, orthogonal ? Form::kOrthogonal : Form::kSwept, sound_, {},
                          lag_ ? lag_->ridge_lambda_for(sound_.lambda) : 0);
    }
    basis_->lambda = sound_.lambda;
    set_anchor(start.iterate);
  }

  Basis& basis() const { return *basis_; }
  Slack slack() const { return anchor_->slack(); }

  // From now on, a swept tableau that fails is a ConvergenceError.
  void forgo_orthogonal_form() { may_orthogonalise_ = false; }
  // Goes on from the last sound solution, also after such an error.
  void take_orthogonal_form() {
    may_orthogonalise_ = true;
    restart(Form::kOrthogonal);
  }

  // Starts a round toward `target`, and returns the lambda that it should not pass.
  double plan(double target) {
    const double reach = std::exchange(knows_all_correlations_, true)
                             ? planner_.plan(*basis_, pass_, target, recovery_.is_repairing())
                             : std::max(target, basis_->lambda);
    pass_.complete(*basis_, anchor_->vectors);
    anchor_->correct(anchor_->select(pass_.products));
    pivots_at_plan_ = basis_->pivots();
    return reach;
  }

  // Moves to a lambda on the way, where no certificate is needed.
  void pass_through(double lambda) {
    outcome_ = std::max(outcome_, minimise(lambda, tuning::kPassingTol));
  }

  // Solves on the working set, for the next checkpoint to certify.
  Solution solve(double lambda) {
    Outcome outcome = minimise(lambda, problem_.tol);
    for (int k = 0; recovery_.refines_each_solution && k < rounding::kMostRefinedSolves; ++k) {
      anchor_->reset({basis_->solution()});
      if (!anchor_->refine(anchor_->measure()).converged()) break;
      anchor_->correct(anchor_->measure());
      const Index pivots = basis_->pivots();
      outcome = minimise(lambda, problem_.tol);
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
    Vector lambda = Vector::Constant(residuals.cols(), basis_->lambda);
    for (Index k = 0; k < count; ++k) lambda[k] = solutions[k].lambda;
    lambda[lambda.size() - 1] = kInfinity;
    pass_.run(residuals, lambda, *basis_);
    std::vector<char> certified(count);
    const Outcome outcome = std::exchange(outcome_, Outcome::kOptimal);
    // The orthogonal form may find large coefficients behind violations at the rounding level.
    const bool unresolved = outcome == Outcome::kUnresolved && basis_->form == Form::kSwept;
    bool inaccurate = outcome == Outcome::kStalled;
    for (Index k = 0; k < count; ++k) {
      const Violations violations =
          judge(problem_, solutions[k], residuals.col(k), pass_.correlations(k));
      certified[k] = static_cast<char>(violations.empty() && !unresolved);
      inaccurate = !planner_.note_missed(*basis_, violations) || inaccurate;
    }
    planner_.end_round(basis_->pivots() - pivots_at_plan_);
    recovery_.refines_each_solution = recovery_.refines_each_solution || inaccurate;
    const Refinement refinement = anchor_->refine(anchor_->select(pass_.products));
    if (!Recovery::is_lost(refinement, basis_->form)) sound_ = basis_->solution();
    apply(recovery_.after_round(inaccurate || unresolved, refinement, basis_->form));
    return certified;
  }

  // The endpoint, if the segment of the latest solve() reaches it. A checkpoint follows if not.
  std::optional<Endpoint> try_endpoint() {
    using Verdict = EndpointTest::Verdict;
    EndpointTest test(*basis_);
    if (!test.is_plausible(anchor_->vectors.col(0).norm())) return std::nullopt;
    const Solution current = basis_->solution();
    const Verdict verdict = test.run();
    if (verdict == Verdict::kReached) return std::move(test.endpoint);
    planner_.note_missed(*basis_, test.violators);
    const Remedy remedy = recovery_.after_missed_endpoint(verdict == Verdict::kLost, basis_->form);
    if (remedy != Remedy::kNone) {
      sound_ = current;
      // By now lambda may be so small that the rounding in a pivot outweighs every exchange.
      if (remedy == Remedy::kOrthogonalise) {
        sound_.lambda = std::max(sound_.lambda, least_visible_lambda(problem_));
      }
      apply(remedy);
      anchor_->correct(anchor_->select(pass_.products));
    } else if (verdict == Verdict::kDualInfeasible && test.residual_is_inert) {
      // Without its inert part the residual is lambda v, and A'r keeps its digits as it shrinks.
      basis_->anchored = basis_->beta;
      anchor_->vectors.col(0) = basis_->lambda * test.endpoint.dual;
    }
    return std::nullopt;
  }

 private:
  Outcome minimise(double lambda, double tol) {
    if (!lag_) {
      basis_->set_lambda(lambda);
      return Pivoting(*basis_, slack()).run();
    }
    return recovery_.refines_each_solution ? lag_->solve_exactly(*basis_, lambda, slack())
                                           : lag_->solve(*basis_, lambda, slack(), tol);
  }

  void apply(Remedy remedy) {
    switch (remedy) {
      case Remedy::kNone:
        return;
      case Remedy::kRemeasure:
        return pass_.run(anchor_->vectors, Eigen::Vector2d(basis_->lambda, kInfinity), *basis_);
      case Remedy::kRebuild:
        return restart(basis_->form);
      case Remedy::kOrthogonalise:
        if (may_orthogonalise_) return restart(Form::kOrthogonal);
        [[fallthrough]];
      case Remedy::kGiveUp:
        refuse_uncertified();
    }
  }

  // A fresh tableau of the same working set, at the last sound solution.
  void restart(Form form) {
    const Indices columns = basis_->slots.column;
    basis_.reset();
    basis_ = make_basis(problem_, form, sound_, columns, lag_ ? sound_.lambda : 0);
    set_anchor(evaluate(problem_, sound_));
  }

  void set_anchor(const Iterate& iterate) {
    pass_.set_products(iterate.correlation);
    anchor_ = std::make_unique<Anchor>(*basis_, iterate.residual);
    basis_->anchored = basis_->beta;
    std::fill(basis_->slope.begin(), basis_->slope.end(), 0.0);
  }

  const Problem& problem_;
  std::unique_ptr<Basis> basis_;
  std::unique_ptr<Anchor> anchor_;
  Pass pass_;
  Solution sound_;
  Planner planner_;
  Recovery recovery_;
  std::optional<RidgeLag> lag_;
  // The worst outcome of this round so far.
  Outcome outcome_ = Outcome::kOptimal;
  bool knows_all_correlations_, may_orthogonalise_;
  Index pivots_at_plan_ = 0;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ROUNDS_H_
