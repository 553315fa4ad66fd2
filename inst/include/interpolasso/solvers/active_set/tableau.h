// The Hessian G of the working set, swept on its active columns A as in linalg/swept_matrix.h. N is
// the others.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_TABLEAU_H_

#include <utility>
#include <vector>

#include "interpolasso/linalg/symmetric.h"

namespace interpolasso::lasso::active_set {

// The working set. Each of its columns has a slot.
struct Slots {
  Indices column;
  std::vector<char> active;

  Index size() const { return size_of(column); }

  Indices where(bool is_active) const {
    Indices found;
    found.reserve(column.size());
    for (Index slot = 0; slot < size(); ++slot) {
      if (static_cast<bool>(active[slot]) == is_active) found.push_back(slot);
    }
    return found;
  }

  Indices columns_of(Indices slots) const {
    for (Index& slot : slots) slot = column[slot];
    return slots;
  }
};

struct SlotMove {
  Index from, to;
};

// A tableau reads the Slots that it was made with, and hears of each change to them.
class Tableau {
 public:
  virtual ~Tableau() = default;

  // Inactive slots were appended from `first` on.
  virtual void grow(Index first) = 0;
  // Inactive slots were removed, and the last ones moved into the gaps.
  virtual void shrink(const std::vector<SlotMove>& moves) = 0;

  // out = T[, slot].
  virtual void column(Index slot, double* out) = 0;
  // Swaps a slot between A and N. `column` is from the latest call of column(), and the slot's
  // flag has yet to change.
  virtual void pivot(Index slot, const double* column) = 0;
  // T[, active] e, where `active` lists all active slots.
  virtual Block apply(const Indices& active, const Block& e) = 0;
  // Changes the residuals so that their products with the active columns rise by e. `step` is the
  // change in the coefficients that does so, T_AA e.
  virtual void shift_residuals(const Indices& active, const Block& e, const Block& step,
                               BlockSpan residuals) = 0;

  // The pivot of an inactive slot, below which this form cannot tell it from 0.
  virtual double pivot_floor(Index slot, const double* column) const = 0;
  // Entries of T_AN below this share of their column's scale may be rounding alone.
  virtual double resolution() const = 0;
  // The whole of T, from a form that holds it.
  virtual const SymmetricMatrix* matrix() { return nullptr; }
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_TABLEAU_H_
