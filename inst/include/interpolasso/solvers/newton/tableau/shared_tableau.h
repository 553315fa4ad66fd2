// A metric M as a tableau T that all lanes share. With u = M delta, a swept slot has the input u
// and the output -delta, and any other has the input delta and the output u.
#ifndef INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_SHARED_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_SHARED_TABLEAU_H_

#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/linalg/swept_matrix.h"

namespace interpolasso::lasso::newton {

class SharedTableau {
 public:
  explicit SharedTableau(Runtime& runtime) : matrix_("The Hessian", runtime), runtime_(runtime) {}

  Index size() const { return matrix_.size(); }
  bool is_swept(Index slot) const { return swept_[slot] != 0; }
  // M_jj.
  double diagonal(Index slot) const { return diagonal_[slot]; }

  // The first slots have a diagonal M, and are swept where that is `wanted`.
  void start_with_diagonal(const Vector& diagonal, const std::vector<char>& wanted) {
    matrix_.resize(diagonal.size());
    diagonal_.assign(diagonal.data(), diagonal.data() + diagonal.size());
    swept_.assign(wanted.begin(), wanted.begin() + diagonal.size());
    for (Index slot = 0; slot < size(); ++slot) {
      matrix_.settled().set_diagonal(slot, is_swept(slot) ? -1 / diagonal[slot] : diagonal[slot]);
    }
  }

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
    if (columns_[slot] == nullptr) {
      double* copy = copies_.emplace_back(size()).data();
      matrix_.column(slot, copy);
      columns_[slot] = copy;
    }
    return columns_[slot];
  }

  // out += T[, slots] factors.
  void add_columns(const Indices& slots, const double* factors, double* out) {
    const Index count = size_of(slots);
    if (count == 0) return;
    for (const Index slot : slots) column(slot);
    kernels::active().combine(size(), {nullptr, 0, count, slots.data(), nullptr, columns_.data()},
                              {factors, 1, count, 1}, 1, out, size());
  }

 private:
  void forget_columns() {
    columns_.clear();
    copies_.clear();
  }

  SweptMatrix matrix_;
  Runtime& runtime_;
  std::vector<char> swept_;
  std::vector<double> diagonal_;
  std::vector<Scratch> copies_;
  // For each slot its copy, or null.
  std::vector<const double*> columns_;
};

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_SOLVERS_NEWTON_TABLEAU_SHARED_TABLEAU_H_
