// The tableau held as a matrix: fast, but with the Hessian's condition number, the square of the
// design's.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/swept_matrix.h"
#include "interpolasso/model/problem.h"
#include "interpolasso/solvers/active_set/tableau.h"

namespace interpolasso::lasso::active_set {

class SweptTableau final : public Tableau {
 public:
  // G is the quadratic's Hessian and that of the ridge term at `ridge_lambda`.
  SweptTableau(const Problem& problem, const Slots& slots, double ridge_lambda)
      : problem_(problem),
        quadratic_(*problem.quadratic),
        slots_(slots),
        ridge_lambda_(ridge_lambda),
        table_("The exact solver's working set", problem.runtime()) {}

  // Takes a matrix that is already swept on the active slots.
  SweptTableau(const Problem& problem, const Slots& slots, SymmetricMatrix table)
      : SweptTableau(problem, slots, 0) {
    table_.settled() = std::move(table);
    table_.resize(slots.size());
    measure_slots(slots.size());
  }

  void grow(Index first) override {
    const Indices active = slots_.where(true);
    const bool refine = is_ill_conditioned(active);
    const Index most = std::clamp(tuning::kAdmittedEntries / problem_.y.size(),
                                  tuning::kFewestAdmitted, tuning::kMostAdmitted);
    const Index count = slots_.size() - first;
    const Index width = round_up(ceil_divide(count, ceil_divide(count, most)), Scratch::kLine);
    for (Index begin = first; begin < slots_.size(); begin += width) {
      append(begin, std::min(slots_.size(), begin + width), active, refine);
    }
  }

  const SymmetricMatrix* matrix() override { return &table_.settled(); }

  void shrink(const std::vector<SlotMove>& moves) override {
    SymmetricMatrix& table = table_.settled();
    Vector entries(size());
    for (const SlotMove& move : moves) {
      table.copy_column(move.from, entries.data());
      entries[move.to] = entries[move.from];
      table.set_column(move.to, entries.data());
      square_norm_[move.to] = square_norm_[move.from];
    }
    table_.resize(slots_.size());
    measure_slots(slots_.size());
  }

  void column(Index slot, double* out) override { table_.column(slot, out); }

  void pivot(Index slot, const double* column) override {
    table_.pivot(slot, column, slots_.active[slot] != 0);
  }

  Block apply(const Indices& active, const Block& e) override {
    Block result = Block::Zero(size(), e.cols());
    if (e.cols() > tuning::kMostSingleProducts) {
      table_.settled().add_product(active, e, 1, result, problem_.runtime());
      return result;
    }
    Vector spread = Vector::Zero(size());
    for (Index k = 0; k < e.cols(); ++k) {
      for (Index i = 0; i < size_of(active); ++i) spread[active[i]] = e(i, k);
      multiply(spread.data(), result.col(k).data());
    }
    return result;
  }

  // out = T x, for an x with an entry for each slot.
  void multiply(const double* x, double* out) { table_.multiply(x, out); }

  void shift_residuals(const Indices& active, const Block& /*e*/, const Block& step,
                       BlockSpan residuals) override {
    quadratic_.add_product(slots_.columns_of(active), step, -1, residuals);
  }

  // The pivot over the squared length of its null vector is about the eigenvalue that it adds.
  double pivot_floor(Index slot, const double* column) const override {
    double length = square_norm_[slot];
    for (Index s = 0; s < size(); ++s) {
      length += slots_.active[s] * square_norm_[s] * column[s] * column[s];
    }
    return rounding::kLeastSweptEigenvalue * length;
  }

  double resolution() const override { return rounding::kSweptResolution; }

 private:
  Index size() const { return table_.size(); }
  double shift(Index slot) const {
    return ridge_lambda_ * problem_.net().ridge[slots_.column[slot]];
  }

  void measure_slots(Index size) {
    const Index known = std::min(size, size_of(square_norm_));
    square_norm_.resize(size);
    for (Index s = known; s < size; ++s) {
      square_norm_[s] = std::pow(problem_.design.norm()[slots_.column[s]], 2) + shift(s);
    }
  }

  bool is_ill_conditioned(const Indices& active) {
    const SymmetricMatrix& table = table_.settled();
    return std::any_of(active.begin(), active.end(), [&](Index slot) {
      return -table.diagonal(slot) * square_norm_[slot] > rounding::kLargestPlainInflation;
    });
  }

  // Fills in the slots [begin, end). Multiplying by an explicit inverse loses the digits that
  // later pivots need, so `refine` regresses the columns' residuals a second time.
  void append(Index begin, Index end, const Indices& active, bool refine) {
    const Index count = end - begin, rows = problem_.y.size();
    const Indices columns(slots_.column.begin(), slots_.column.begin() + end);
    if (scratch_.cols() < count) scratch_ = AlignedBlock(rows, count, "A block of `x`");
    auto residuals = scratch_.view(rows, count);
    quadratic_.copy_columns({columns.begin() + begin, columns.end()}, residuals);
    Block panel(end, count);
    const Block first = regress(columns, residuals, active, panel);
    if (refine) {
      quadratic_.add_product(slots_.columns_of(active), first, -1, residuals);
      regress(columns, residuals, active, panel, &first);
    }
    measure_slots(end);
    for (Index k = 0; k < count; ++k) panel(begin + k, k) += shift(begin + k);
    table_.append(panel);
  }

  // Sets `panel` to the swept columns of the new slots, given their residuals after the
  // coefficients `earlier` on the active columns. Returns their coefficients.
  Block regress(const Indices& columns, const BlockView& residuals, const Indices& active,
                BlockSpan panel, const Block* earlier = nullptr) {
    const Index count = panel.cols();
    quadratic_.cross(columns, residuals, panel);
    if (active.empty()) return {};
    Block products(size_of(active), count);
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < size_of(active); ++i) {
        double& entry = panel(active[i], k);
        products(i, k) = earlier != nullptr ? entry - shift(active[i]) * (*earlier)(i, k) : entry;
        entry = earlier != nullptr ? (*earlier)(i, k) : 0;
      }
    }
    return table_.sweep_columns(active, products, panel);
  }

  const Problem& problem_;
  const Quadratic& quadratic_;
  const Slots& slots_;
  double ridge_lambda_;
  SweptMatrix table_;
  AlignedBlock scratch_;
  std::vector<double> square_norm_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
