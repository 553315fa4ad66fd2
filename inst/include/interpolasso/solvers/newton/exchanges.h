// A tableau that all lanes share, and the few pivots by which one lane differs from it. With
// u = M delta, a swept slot has the input u and the output -delta, and any other the input delta
// and the output u. Exchanging the slots D makes their outputs given, so their inputs change by the
// t that solves T_DD t = (the outputs wanted) - (the outputs now).
#ifndef INTERPOLASSO_SOLVERS_NEWTON_EXCHANGES_H_
#define INTERPOLASSO_SOLVERS_NEWTON_EXCHANGES_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/linalg/swept_matrix.h"
#include "interpolasso/solvers/newton/hessian.h"

namespace interpolasso::lasso::newton {

class SharedTableau {
 public:
  explicit SharedTableau(Runtime& runtime) : matrix_("The Hessian", runtime), runtime_(runtime) {}

  Index size() const { return matrix_.size(); }
  bool is_swept(Index slot) const { return swept_[slot] != 0; }
  // M_jj.
  double diagonal(Index slot) const { return diagonal_[slot]; }

  // Takes new columns of M, down to the end of their own square.
  void append(Block& panel) {
    forget_columns();
    for (Index k = 0; k < panel.cols(); ++k) diagonal_.push_back(panel(size() + k, k));
    Indices swept;
    for (Index slot = 0; slot < size(); ++slot) {
      if (is_swept(slot)) swept.push_back(slot);
    }
    Block products(size_of(swept), panel.cols());
    for (Index k = 0; k < panel.cols(); ++k) {
      for (Index i = 0; i < products.rows(); ++i)
        products(i, k) = std::exchange(panel(swept[i], k), 0);
    }
    if (!swept.empty()) matrix_.sweep_columns(swept, products, panel);
    matrix_.append(panel);
    swept_.resize(size());
  }

  // Sweeps the slots from `first` on that are `wanted`, and no others. One that nearly depends on
  // those before it would cost the whole matrix its digits, and is left to the lanes.
  void sweep(Index first, const std::vector<char>& wanted) {
    forget_columns();
    Vector column(size());
    for (const bool leaves : {true, false}) {
      for (Index slot = first; slot < size(); ++slot) {
        if (is_swept(slot) != leaves || (wanted[slot] != 0) == leaves) continue;
        matrix_.column(slot, column.data());
        if (!leaves && !(column[slot] > rounding::kLeastSharedPivot * diagonal_[slot])) continue;
        matrix_.pivot(slot, column.data(), leaves);
        swept_[slot] = wanted[slot];
      }
    }
  }

  Block times(const Block& inputs) { return matrix_.settled().times(inputs, runtime_); }

  // T[, slot], which stays in place until the tableau changes.
  const double* column(Index slot) {
    columns_.resize(size());
    if (columns_[slot].data() == nullptr) {
      columns_[slot] = Scratch(size());
      matrix_.column(slot, columns_[slot].data());
    }
    return columns_[slot].data();
  }

 private:
  void forget_columns() { columns_.clear(); }

  SweptMatrix matrix_;
  Runtime& runtime_;
  std::vector<char> swept_;
  std::vector<double> diagonal_;
  std::vector<Scratch> columns_;
};

// T_DD = L diag(pivot) L'. A swept slot has a negative pivot, and any other a positive one.
class Exchanges {
 public:
  const Indices& slots() const { return slots_; }
  bool holds(Index slot) const { return slot < size_of(held_) && held_[slot] != 0; }

  // Unless it is `forced`, refuses a slot that depends on those that move.
  bool add(SharedTableau& tableau, Index slot, bool forced) {
    const Index count = size_of(slots_);
    const double* column = tableau.column(slot);
    lower_.resize(row_start(count + 1));
    double* row = lower_.data() + row_start(count);
    for (Index i = 0; i < count; ++i) row[i] = column[slots_[i]];
    forward(row);
    double pivot = column[slot];
    for (Index i = 0; i < count; ++i) {
      const double multiple = row[i] * inverse_pivot_[i];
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
    inverse_pivot_.push_back(1 / pivot);
    held_.resize(tableau.size());
    held_[slot] = 1;
    return true;
  }

  // Keeps the first `count` slots.
  void truncate(Index count) {
    for (Index i = count; i < size_of(slots_); ++i) held_[slots_[i]] = 0;
    slots_.resize(count);
    inverse_pivot_.resize(count);
  }

  // t <- inverse(T_DD) t.
  void solve(double* t) const {
    forward(t);
    for (Index i = 0; i < size_of(slots_); ++i) t[i] *= inverse_pivot_[i];
    for (Index i = size_of(slots_) - 1; i > 0; --i) {
      kernels::active().axpy(i, -t[i], &lower_[row_start(i)], 0, t);
    }
  }

 private:
  static Index row_start(Index row) { return row * (row - 1) / 2; }

  void forward(double* t) const {
    const auto dot = kernels::active().dot;
    for (Index i = 1; i < size_of(slots_); ++i) t[i] -= dot(i, &lower_[row_start(i)], 0, t);
  }

  Indices slots_;
  std::vector<char> held_;
  // The rows of L below its diagonal.
  std::vector<double> lower_, inverse_pivot_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_EXCHANGES_H_
