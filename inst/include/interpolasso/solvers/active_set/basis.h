// The working set, and the minimiser over its active coefficients with all others held.
// An active column has A_j'r = lambda gradient_j. While the active set stays, the minimiser is
// linear in lambda; a pivot changes it by a multiple of one column of the tableau.
//
// A ridge term would change the tableau with every lambda. So the tableau holds it at one
// `ridge_lambda`, and the rest of its gradient is a linear term, the tilt: see ridge_lag.h. Here
// A_j'r stands for the correlation less both of those.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_BASIS_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_BASIS_H_

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/model/certificate.h"
#include "interpolasso/solvers/active_set/orthogonal_tableau.h"
#include "interpolasso/solvers/active_set/swept_tableau.h"

namespace interpolasso::lasso::active_set {

[[noreturn]] inline void refuse_uncertified() {
  throw ConvergenceError("The Lasso solver could not certify a solution.");
}

enum class Form { kSwept, kOrthogonal };

class Basis {
 public:
  using Values = std::vector<double>;

  // The orthogonal form is for least squares with no ridge term.
  Basis(const Problem& to_solve, Form tableau_form, double first_lambda, double lambda_of_ridge = 0)
      : problem(to_solve),
        form(tableau_form),
        lambda(first_lambda),
        ridge_lambda(lambda_of_ridge),
        slot_of_(problem.design.cols(), -1) {
    problem.runtime().log().note(form == Form::kSwept ? "swept_tableau" : "orthogonal_tableau");
    if (form == Form::kSwept) {
      set_swept(std::make_unique<SweptTableau>(problem, slots, ridge_lambda));
    } else {
      tableau = std::make_unique<OrthogonalTableau>(problem.design, slots);
    }
  }
  Basis(const Basis&) = delete;
  Basis& operator=(const Basis&) = delete;

  Index size() const { return slots.size(); }
  Index active_count() const { return active_count_; }
  bool is_active(Index slot) const { return slots.active[slot] != 0; }
  bool has_full_rank() const { return active_count_ == problem.rank_bound(); }
  // -1 for a column outside the working set.
  Index slot_of(Index column) const { return slot_of_[column]; }
  Index pivots() const { return pivots_; }

  // The new slots are held at 0. Their value and slope await the next correction from the data.
  void admit(const Indices& columns) {
    if (columns.empty()) return;
    const Index first = size();
    add_slots(columns);
    tableau->grow(first);
  }

  // As admit(), but the tableau is the caller's to fill.
  void add_slots(const Indices& columns) {
    const Index first = size();
    slots.column.insert(slots.column.end(), columns.begin(), columns.end());
    resize(size());
    for (Index slot = first; slot < size(); ++slot) {
      slot_of_[slots.column[slot]] = slot;
      ridge[slot] = problem.net().ridge[slots.column[slot]];
      set_norm(slot);
      yardstick[slot] = problem.penalty->yardstick[slots.column[slot]];
      hold(slot, 0);
    }
  }

  // Removes inactive slots whose coefficient is 0.
  void evict(Indices gone) {
    if (gone.empty()) return;
    std::sort(gone.begin(), gone.end());
    for (const Index slot : gone) slot_of_[slots.column[slot]] = -1;
    const Index kept = size() - size_of(gone);
    std::vector<SlotMove> moves;
    for (Index from = kept; from < size(); ++from) {
      if (slot_of_[slots.column[from]] < 0) continue;
      const Index to = gone[moves.size()];
      moves.push_back({from, to});
      slots.column[to] = slots.column[from];
      slots.active[to] = slots.active[from];
      slot_of_[slots.column[to]] = to;
      for (Values* values : all_values()) (*values)[to] = (*values)[from];
    }
    resize(kept);
    tableau->shrink(moves);
  }

  // Fixes the coefficient of an inactive slot.
  void hold(Index slot, double coefficient) {
    const Interval allowed = problem.net().slopes(slots.column[slot], coefficient);
    beta[slot] = coefficient;
    down[slot] = allowed.low;
    up[slot] = allowed.high;
    low[slot] = -kInfinity;
    high[slot] = kInfinity;
    gradient[slot] = 0;
  }

  void set_lambda(double target) {
    kernels::active().axpy(size(), target - lambda, slope.data(), 0, value.data());
    kernels::active().axpy(size(), target - lambda, tilt_slope.data(), 0, tilt.data());
    lambda = target;
  }

  // Sweeps a new tableau whose ridge term is that of `target`. The tilt takes up the difference, so
  // the minimiser stays. A pivot that is lost to rounding is a ConvergenceError.
  void set_ridge_lambda(double target) {
    const Indices active = slots.where(true);
    const double change = target - std::exchange(ridge_lambda, target);
    for (Index s = 0; s < size(); ++s) {
      tilt[s] -= change * ridge[s] * (is_active(s) ? value[s] : beta[s]);
      if (is_active(s)) tilt_slope[s] -= change * ridge[s] * slope[s];
      set_norm(s);
    }
    std::fill(slots.active.begin(), slots.active.end(), 0);
    set_swept(std::make_unique<SweptTableau>(problem, slots, ridge_lambda));
    if (size() > 0) tableau->grow(0);
    for (const Index s : active) {
      if (!(column(s)[s] > rounding::kLeastSweptEigenvalue * norm[s] * norm[s]))
        refuse_uncertified();
      tableau->pivot(s, column_.data());
      slots.active[s] = 1;
      if (s % tuning::kPivotsPerPoll == 0) problem.runtime().poll();
    }
  }

  void set_swept(std::unique_ptr<SweptTableau> replacement) {
    swept = replacement.get();
    tableau = std::move(replacement);
  }

  // Valid until the next call.
  const double* column(Index slot) {
    tableau->column(slot, column_.data());
    return column_.data();
  }

  // Makes the slot of the latest column() active, as its coefficient starts to rise or fall.
  void enter(Index slot, bool rising) {
    pivot(slot);
    mark_active(slot, rising);
    const double step = eliminate(slot, value, lambda * gradient[slot]);
    value[slot] = beta[slot] + step;
    slope[slot] = eliminate(slot, slope, gradient[slot]);
  }

  // As enter(), where the tableau is already swept on the slot.
  void mark_active(Index slot, bool rising) {
    const Index j = slots.column[slot];
    const Interval piece = problem.net().piece(j, beta[slot], rising);
    gradient[slot] = piece.low < 0 ? -problem.net().weight[j] : problem.net().weight[j];
    low[slot] = piece.low;
    high[slot] = piece.high;
    down[slot] = -kInfinity;
    up[slot] = kInfinity;
    slots.active[slot] = 1;
    ++active_count_;
  }

  // Makes an active slot inactive, and holds it at `coefficient`.
  void leave(Index slot, double coefficient) {
    column(slot);
    pivot(slot);
    const double step = eliminate(slot, value, coefficient);
    value[slot] = lambda * gradient[slot] - step;
    slope[slot] = gradient[slot] - eliminate(slot, slope, 0);
    slots.active[slot] = 0;
    --active_count_;
    hold(slot, coefficient);
  }

  // Whether a coefficient lies strictly inside a piece.
  bool is_interior(Index slot) const {
    const Index j = slots.column[slot];
    return beta[slot] != 0 && beta[slot] > problem.net().lower[j] &&
           beta[slot] < problem.net().upper[j];
  }

  SparseVector sparse(const double* coefficients) const {
    if (size_of(by_column_) != size()) {
      by_column_ = index_range(size());
      std::sort(by_column_.begin(), by_column_.end(),
                [this](Index a, Index b) { return slots.column[a] < slots.column[b]; });
    }
    SparseVector result{Indices(size()), Values(size())};
    Index count = 0;
    for (const Index slot : by_column_) {
      result.index[count] = slots.column[slot];
      result.value[count] = coefficients[slot];
      count += static_cast<Index>(coefficients[slot] != 0);
    }
    result.index.resize(count);
    result.value.resize(count);
    return result;
  }

  Solution solution() const { return {lambda, sparse(beta.data())}; }

  const Problem& problem;
  const Form form;
  double lambda, ridge_lambda;
  Slots slots;
  std::unique_ptr<Tableau> tableau;
  // The same tableau, if it has that form.
  SweptTableau* swept = nullptr;

  // A feasible coefficient for each slot. Pivoting moves the active ones to their `value`.
  Values beta;
  // At the minimiser: an active slot's coefficient, or an inactive one's A_j'r. Then its
  // derivative in lambda.
  Values value, slope;
  // The range of an active slot's value, and the penalty's derivative there. Infinite and 0 for
  // the inactive, so that loops over all slots need no test.
  Values low, high, gradient;
  // The range of an inactive slot's value / lambda. Infinite for the active.
  Values down, up;
  // The root of the Hessian's diagonal, and the penalty's yardstick and ridge weight.
  Values norm, yardstick, ridge;
  // The tilt, and its derivative in lambda.
  Values tilt, tilt_slope;
  // The coefficients at which the residual was last computed.
  Values anchored;

 private:
  std::vector<Values*> all_values() {
    return {&beta, &value,     &slope,    &low,     &high,  &gradient, &down,      &up,
            &norm, &yardstick, &anchored, &column_, &ridge, &tilt,     &tilt_slope};
  }

  void set_norm(Index slot) {
    const double own = problem.design.norm()[slots.column[slot]];
    norm[slot] = ridge[slot] == 0 ? own : std::sqrt(own * own + ridge_lambda * ridge[slot]);
  }

  void resize(Index count) {
    slots.column.resize(count);
    slots.active.resize(count);
    for (Values* values : all_values()) values->resize(count);
    by_column_.clear();
  }

  // Subtracts the multiple of the latest column that brings values[slot] to `target`.
  double eliminate(Index slot, Values& values, double target) {
    const double multiple = (values[slot] - target) / column_[slot];
    kernels::active().axpy(size(), -multiple, column_.data(), 0, values.data());
    return multiple;
  }

  void pivot(Index slot) {
    tableau->pivot(slot, column_.data());
    ++pivots_;
    ++problem.runtime().log().pivots;
    if (form == Form::kOrthogonal || pivots_ % tuning::kPivotsPerPoll == 0)
      problem.runtime().poll();
  }

  Indices slot_of_;
  mutable Indices by_column_;
  Values column_;
  Index active_count_ = 0, pivots_ = 0;
};

// A basis on the support and the `others`. Coefficients whose columns are dependent stay held.
inline std::unique_ptr<Basis> make_basis(const Problem& problem, Form form,
                                         const Solution& solution, const Indices& others,
                                         double ridge_lambda) {
  const SparseVector& beta = solution.beta;
  Indices columns = beta.index;
  for (const Index j : others) {
    if (!std::binary_search(beta.index.begin(), beta.index.end(), j)) columns.push_back(j);
  }
  auto basis = std::make_unique<Basis>(problem, form, solution.lambda, ridge_lambda);
  basis->admit(columns);
  for (Index s = 0; s < size_of(beta.index); ++s) {
    basis->hold(s, beta.value[s]);
    basis->tilt_slope[s] = basis->ridge[s] * beta.value[s];
    basis->tilt[s] = (solution.lambda - ridge_lambda) * basis->tilt_slope[s];
    if (!basis->is_interior(s) || basis->has_full_rank()) continue;
    const double* column = basis->column(s);
    if (column[s] > basis->tableau->pivot_floor(s, column)) basis->enter(s, true);
  }
  return basis;
}

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_BASIS_H_
