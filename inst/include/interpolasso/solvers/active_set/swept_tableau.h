// The tableau held as a matrix: fast, but with the Hessian's condition number, the square of the
// design's. A pivot is a rank-one update. They are queued, and applied together as one product:
//
//   T = (stored matrix, with the queued slots' rows and columns zeroed) - V diag(sign) V'.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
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
        ridge_lambda_(ridge_lambda) {}

  // Takes a matrix that is already swept on the active slots.
  SweptTableau(const Problem& problem, const Slots& slots, SymmetricMatrix table)
      : SweptTableau(problem, slots, 0) {
    table_ = std::move(table);
    set_size(slots.size());
  }

  void grow(Index first) override {
    flush();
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

  const SymmetricMatrix* matrix() override {
    flush();
    return &table_;
  }

  void shrink(const std::vector<SlotMove>& moves) override {
    flush();
    Vector entries(size());
    for (const SlotMove& move : moves) {
      table_.copy_column(move.from, entries.data());
      entries[move.to] = entries[move.from];
      table_.set_column(move.to, entries.data());
      square_norm_[move.to] = square_norm_[move.from];
    }
    set_size(slots_.size());
  }

  void column(Index slot, double* out) override {
    if (std::find(queued_.begin(), queued_.end(), slot) != queued_.end()) {
      std::fill_n(out, size(), 0.0);
    } else {
      table_.copy_column(slot, out);
      for (const Index cleared : queued_) out[cleared] = 0;
    }
    double factors[kQueueLength];
    for (Index k = 0; k < size_of(queued_); ++k) factors[k] = queue_.col(k)[slot];
    subtract_queue(factors, out);
  }

  void pivot(Index slot, const double* column) override {
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) queue_.col(k)[slot] = 0;
    // Scaling both sides by the root keeps T exactly symmetric.
    const double scale = 1 / std::sqrt(std::abs(column[slot]));
    sign_[count] = slots_.active[slot] != 0 ? -1 : 1;
    Vector::Map(queue_.col(count), size()) = scale * Vector::Map(column, size());
    queue_.col(count)[slot] = -sign_[count] * scale;
    queued_.push_back(slot);
    if (count + 1 == kQueueLength) flush();
  }

  Block apply(const Indices& active, const Block& e) override {
    Block result = Block::Zero(size(), e.cols());
    if (e.cols() > tuning::kMostSingleProducts) {
      flush();
      table_.add_product(active, e, 1, result, problem_.runtime());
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
  void multiply(const double* x, double* out) {
    double factors[kQueueLength] = {};
    kernels::active().cross(size(), queue_columns(), {x, 0, 1}, 1, factors, 0);
    std::copy_n(x, size(), out);
    for (const Index cleared : queued_) out[cleared] = 0;
    table_.multiply(out, out);
    for (const Index cleared : queued_) out[cleared] = 0;
    subtract_queue(factors, out);
  }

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
  static constexpr Index kQueueLength = tuning::kQueueLength;
  static constexpr const char* kName = "The exact solver's working set";

  Index size() const { return table_.size(); }
  double shift(Index slot) const {
    return ridge_lambda_ * problem_.net().ridge[slots_.column[slot]];
  }
  kernels::Columns queue_columns() const {
    return {queue_.col(0), queue_.stride(), size_of(queued_)};
  }

  // out -= V diag(sign) factors.
  void subtract_queue(double* factors, double* out) const {
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) factors[k] *= sign_[k];
    kernels::active().combine(size(), queue_columns(), {factors, 1, count, 1}, -1, out, size());
  }

  // The queue must be empty.
  void set_size(Index size) {
    table_.resize(size, kName);
    const Index known = std::min(size, size_of(square_norm_));
    square_norm_.resize(size);
    for (Index s = known; s < size; ++s) {
      square_norm_[s] = std::pow(problem_.design.norm()[slots_.column[s]], 2) + shift(s);
    }
    if (size > queue_.stride() || queue_.cols() == 0)
      queue_ = AlignedBlock(size * 3 / 2, kQueueLength, kName);
  }

  void flush() {
    const Index count = size_of(queued_);
    if (count == 0) return;
    table_.add_outer(transposed(queue_.view(size(), count)), -Vector::Map(sign_, count),
                     problem_.runtime(), queued_);
    queued_.clear();
  }

  bool is_ill_conditioned(const Indices& active) const {
    return std::any_of(active.begin(), active.end(), [this](Index slot) {
      return -table_.diagonal(slot) * square_norm_[slot] > rounding::kLargestPlainInflation;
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
    set_size(end);
    for (Index k = 0; k < count; ++k) {
      panel(begin + k, k) += shift(begin + k);
      for (Index i = 0; i < k; ++i) panel(begin + k, i) = panel(begin + i, k);
    }
    table_.set_last_rows(panel);
  }

  // Sets `panel` to the swept columns of the new slots, given their residuals after the
  // coefficients `earlier` on the active columns. Returns their coefficients.
  Block regress(const Indices& columns, const BlockView& residuals, const Indices& active,
                BlockSpan panel, const Block* earlier = nullptr) {
    const Index count = panel.cols();
    quadratic_.cross(columns, residuals, panel);
    if (active.empty()) return {};
    Block products(size_of(active), count), coefficients(size_of(active), count);
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < size_of(active); ++i) {
        double& entry = panel(active[i], k);
        products(i, k) = earlier != nullptr ? entry - shift(active[i]) * (*earlier)(i, k) : entry;
        entry = earlier != nullptr ? (*earlier)(i, k) : 0;
      }
    }
    table_.add_product(active, products, -1, panel.topRows(size()), problem_.runtime());
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < size_of(active); ++i) coefficients(i, k) = panel(active[i], k);
    }
    add_cross(columns_of(coefficients), products, -1, panel.bottomRows(count), problem_.runtime());
    return coefficients;
  }

  const Problem& problem_;
  const Quadratic& quadratic_;
  const Slots& slots_;
  double ridge_lambda_;
  SymmetricMatrix table_;
  AlignedBlock queue_, scratch_;
  Indices queued_;
  double sign_[kQueueLength] = {};
  std::vector<double> square_norm_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
