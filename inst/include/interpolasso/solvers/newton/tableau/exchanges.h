// The few pivots by which one lane differs from the shared tableau T. Exchanging the slots D makes
// their outputs given, so their inputs change by the t that solves
//
//   T_DD t = (the outputs wanted) - (the outputs now).
//
// T_DD is kept as L diag(pivot) L'. A swept slot has a negative pivot, and any other a positive
// one.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_EXCHANGES_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_EXCHANGES_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/solvers/newton/tableau/shared_tableau.h"

namespace interpolasso::lasso::newton {

class Exchanges {
 public:
  const Indices& slots() const { return slots_; }
  bool holds(Index slot) const { return slot < size_of(held_) && held_[slot] != 0; }

  // Exchanges a slot, or undoes that. Unless it is `forced`, refuses to move one that depends on
  // those that move.
  bool toggle(SharedTableau& tableau, Index slot, bool forced) {
    return holds(slot) ? remove(tableau, slot, forced) : add(tableau, slot, forced);
  }

  // t <- inverse(T_DD) t.
  void solve(double* t) const {
    forward(t);
    for (Index i = 0; i < size_of(slots_); ++i) t[i] /= pivot_[i];
    const auto axpy = kernels::active().axpy;
    for (Index i = size_of(slots_) - 1; i > 0; --i) axpy(i, -t[i], &lower_[row_start(i)], 0, t);
  }

 private:
  static Index row_start(Index row) { return row * (row - 1) / 2; }

  bool add(SharedTableau& tableau, Index slot, bool forced) {
    if (!tableau.is_swept(slot)) return append(tableau, slot, forced);
    Indices later = cut_from(first_weak(tableau));
    later.push_back(slot);
    restore(tableau, later);
    return true;
  }

  bool remove(SharedTableau& tableau, Index slot, bool forced) {
    const Index place = std::find(slots_.begin(), slots_.end(), slot) - slots_.begin();
    if (!forced && tableau.is_swept(slot) &&
        !(-inverse_diagonal(place) > rounding::kDependentPivot * tableau.diagonal(slot)))
      return false;
    const Index weak = first_weak(tableau);
    Indices later = cut_from(weak);
    if (place >= weak) {
      later.erase(later.begin() + (place - weak));
    } else {
      const Indices spoilt = cut_from(delete_row(tableau, place));
      later.insert(later.end(), spoilt.begin(), spoilt.end());
    }
    restore(tableau, later);
    return true;
  }

  // What follows a pivot that has all but cancelled loses its digits.
  static bool is_weak(const SharedTableau& tableau, Index slot, double pivot) {
    if (tableau.is_swept(slot)) return !(pivot < 0);
    return !(pivot > rounding::kLeastSharedPivot * tableau.diagonal(slot));
  }

  Index first_weak(const SharedTableau& tableau) const {
    Index i = 0;
    while (i < size_of(slots_) && !is_weak(tableau, slots_[i], pivot_[i])) ++i;
    return i;
  }

  bool append(SharedTableau& tableau, Index slot, bool forced) {
    const Index count = size_of(slots_);
    const double* column = tableau.column(slot);
    lower_.resize(row_start(count + 1));
    double* row = lower_.data() + row_start(count);
    for (Index i = 0; i < count; ++i) row[i] = column[slots_[i]];
    forward(row);
    double pivot = column[slot];
    for (Index i = 0; i < count; ++i) {
      const double multiple = row[i] / pivot_[i];
      pivot -= multiple * row[i];
      row[i] = multiple;
    }
    const double diagonal = tableau.diagonal(slot);
    if (tableau.is_swept(slot)) {
      // No inverse has a smaller diagonal.
      pivot = std::min(pivot, -1 / diagonal);
    } else {
      if (!forced && !(pivot > rounding::kDependentPivot * diagonal)) return false;
      pivot = std::max(std::abs(pivot), rounding::kLeastPivot * diagonal);
    }
    slots_.push_back(slot);
    pivot_.push_back(pivot);
    held_.resize(tableau.size());
    held_[slot] = 1;
    return true;
  }

  // Returns the slots from this place on, which it takes out.
  Indices cut_from(Index place) {
    Indices later(slots_.begin() + place, slots_.end());
    for (const Index slot : later) held_[slot] = 0;
    slots_.resize(place);
    pivot_.resize(place);
    return later;
  }

  // Those that rest come first, since each makes room for one that moves.
  void restore(SharedTableau& tableau, const Indices& slots) {
    for (const bool swept : {true, false}) {
      for (const Index slot : slots) {
        if (tableau.is_swept(slot) == swept) append(tableau, slot, true);
      }
    }
  }

  // The rows below take up the deleted column as an update of rank one. Returns how many rows of
  // the factor are sound.
  Index delete_row(const SharedTableau& tableau, Index place) {
    double weight = pivot_[place];
    held_[slots_[place]] = 0;
    slots_.erase(slots_.begin() + place);
    pivot_.erase(pivot_.begin() + place);
    Vector update(size_of(slots_)), gain(size_of(slots_));
    for (Index i = place; i < size_of(slots_); ++i) {
      const double* old_row = lower_.data() + row_start(i + 1);
      double* row = lower_.data() + row_start(i);
      double left = old_row[place];
      std::copy_n(old_row, place, row);
      for (Index k = place; k < i; ++k) {
        left -= update[k] * old_row[k + 1];
        row[k] = old_row[k + 1] + gain[k] * left;
      }
      const double pivot = pivot_[i] + weight * left * left;
      if (is_weak(tableau, slots_[i], pivot)) return i;
      update[i] = left;
      gain[i] = weight * left / pivot;
      weight *= pivot_[i] / pivot;
      pivot_[i] = pivot;
    }
    return size_of(slots_);
  }

  double inverse_diagonal(Index place) const {
    Vector t = Vector::Unit(size_of(slots_), place);
    forward(t.data(), place);
    return t.cwiseAbs2().cwiseQuotient(Vector::Map(pivot_.data(), t.size())).sum();
  }

  // t <- inverse(L) t, where t is 0 before its entry `first`.
  void forward(double* t, Index first = 0) const {
    const auto dot = kernels::active().dot;
    for (Index i = first + 1; i < size_of(slots_); ++i) {
      t[i] -= dot(i - first, &lower_[row_start(i) + first], 0, t + first);
    }
  }

  Indices slots_;
  std::vector<char> held_;
  // The rows of L below its diagonal.
  std::vector<double> lower_, pivot_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_EXCHANGES_H_
