// The tableau held as a matrix: fast, but with the Gram matrix's squared condition number.
// A pivot is a rank-one update. They are queued, and applied together as one matrix product:
//
//   T = (stored matrix, with the queued slots' rows and columns zeroed) - V diag(sign) V'.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/design/design.h"
#include "interpolasso/linalg/products.h"
#include "interpolasso/solvers/active_set/tableau.h"

namespace interpolasso::lasso {

class SweptTableau final : public Tableau {
 public:
  SweptTableau(const Design& design, const Slots& slots) : design_(design), slots_(slots) {}

  void grow(Index first) override {
    flush();
    // Room that is never touched costs nothing, and a copy is dear.
    reserve(std::max(slots_.size() * 3 / 2,
                     std::min<Index>(design_.rows() * 3 / 2 + 400, 2 * slots_.size() + 1500)));
    const Indices active = slots_.where(true);
    const bool refine = is_ill_conditioned(active);
    const Index most = std::clamp<Index>(kBlockEntries / design_.rows(), 8, 72);
    const Index count = slots_.size() - first;
    const Index width = round_up(ceil_divide(count, ceil_divide(count, most)), 8);
    for (Index begin = first; begin < slots_.size(); begin += width) {
      append(begin, std::min(slots_.size(), begin + width), active, refine);
    }
  }

  // The whole of T. A new tableau may be filled through it.
  AlignedBlock::View matrix() {
    flush();
    reserve(slots_.size() + 200);
    set_size(slots_.size());
    return table_.view(size_, size_);
  }

  AlignedBlock release() {
    flush();
    return std::move(table_);
  }

  void shrink(const std::vector<SlotMove>& moves) override {
    const Index before = size_;
    flush();
    size_ = slots_.size();
    for (const SlotMove& move : moves)
      std::copy_n(table_.col(move.from), before, table_.col(move.to));
    for (Index slot = 0; slot < size_; ++slot) {
      double* entries = table_.col(slot);
      for (const SlotMove& move : moves) entries[move.to] = entries[move.from];
    }
    for (const SlotMove& move : moves) square_norm_[move.to] = square_norm_[move.from];
  }

  void column(Index slot, double* out) override {
    if (std::find(queued_.begin(), queued_.end(), slot) != queued_.end()) {
      std::fill_n(out, size_, 0.0);
    } else {
      std::copy_n(table_.col(slot), size_, out);
      for (const Index cleared : queued_) out[cleared] = 0;
    }
    double factors[kQueueLength];
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) factors[k] = sign_[k] * queue_.col(k)[slot];
    kernels::active().combine(size_, {queue_.col(0), queue_.stride(), count},
                              {factors, 1, count, 1}, -1, out, size_);
  }

  void pivot(Index slot, const double* column) override {
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) queue_.col(k)[slot] = 0;
    // Scaling both sides by the root keeps T exactly symmetric.
    const double scale = 1 / std::sqrt(std::abs(column[slot]));
    sign_[count] = slots_.active[slot] != 0 ? -1 : 1;
    Eigen::Map<Vector>(queue_.col(count), size_) = scale * Eigen::Map<const Vector>(column, size_);
    queue_.col(count)[slot] = -sign_[count] * scale;
    queued_.push_back(slot);
    if (count + 1 == kQueueLength) flush();
  }

  Block apply(const Indices& active, const Block& e) override {
    flush();
    Block result = Block::Zero(size_, e.cols());
    add_product(columns_at(active), as_is(e), 1, result, design_.runtime());
    return result;
  }

  void shift_residuals(const Indices& active, const Block& /*e*/, const Block& step,
                       BlockSpan residuals) override {
    design_.add_product(slots_.columns_of(active), step, -1, residuals);
  }

  // The pivot over the squared length of its null vector is about the eigenvalue that it adds.
  double pivot_floor(Index slot, const double* column) const override {
    double length = square_norm_[slot];
    for (Index s = 0; s < size_; ++s) {
      length += slots_.active[s] * square_norm_[s] * column[s] * column[s];
    }
    return 1e-12 * length;
  }

  double resolution() const override { return 1e-7; }

 private:
  static constexpr Index kQueueLength = 48;
  static constexpr Index kBlockEntries = 1 << 20;

  kernels::Columns columns_at(const Indices& slots) const {
    return {table_.col(0), table_.stride(), size_of(slots), slots.data()};
  }

  // `room` is the capacity to take if the slots no longer fit.
  void reserve(Index room) {
    if (slots_.size() <= table_.cols()) return;
    const Index capacity = std::min(design_.cols(), room);
    AlignedBlock larger(capacity, capacity, "The exact solver's working set");
    larger.view(size_, size_) = table_.view(size_, size_);
    table_ = std::move(larger);
    queue_ = AlignedBlock(capacity, kQueueLength, "The exact solver's working set");
  }

  void flush() {
    const Index size = size_, count = size_of(queued_);
    if (count == 0) return;
    for (const Index slot : queued_) std::fill_n(table_.col(slot), size, 0.0);
    for (Index slot = 0; slot < size; ++slot) {
      double* entries = table_.col(slot);
      for (const Index cleared : queued_) entries[cleared] = 0;
    }
    Block signed_queue(size, count);
    for (Index k = 0; k < count; ++k)
      signed_queue.col(k) = sign_[k] * Eigen::Map<Vector>(queue_.col(k), size);
    add_product(columns_of(queue_.view(size, count)), transposed(signed_queue), -1,
                table_.view(size, size), design_.runtime());
    queued_.clear();
  }

  bool is_ill_conditioned(const Indices& active) const {
    return std::any_of(active.begin(), active.end(), [this](Index slot) {
      return -table_.col(slot)[slot] * square_norm_[slot] > 1e4;
    });
  }

  // Fills in the slots [begin, end). Multiplying by an explicit inverse loses the digits that
  // later pivots need, so `refine` regresses the columns' residuals a second time.
  void append(Index begin, Index end, const Indices& active, bool refine) {
    const Index count = end - begin;
    const Indices columns(slots_.column.begin(), slots_.column.begin() + end);
    const Indices added(columns.begin() + begin, columns.end());
    if (scratch_.cols() < count) scratch_ = AlignedBlock(design_.rows(), count, "A block of `x`");
    auto residuals = scratch_.view(design_.rows(), count);
    design_.copy_columns(added, residuals);
    auto panel = table_.view(end, end).rightCols(count);
    const Block first = regress(columns, residuals, active, panel);
    if (refine) {
      design_.add_product(slots_.columns_of(active), first, -1, residuals);
      regress(columns, residuals, active, panel, &first);
    }
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < k; ++i) panel(begin + k, i) = panel(begin + i, k);
    }
    if (begin > 0) table_.view(end, begin).bottomRows(count) = panel.topRows(begin).transpose();
    set_size(end);
  }

  void set_size(Index size) {
    square_norm_.resize(size);
    for (; size_ < size; ++size_)
      square_norm_[size_] = std::pow(design_.norm()[slots_.column[size_]], 2);
  }

  // Sets `panel` to the swept columns of the new slots, given their residuals after the
  // coefficients `earlier` on the active columns. Returns their coefficients.
  Block regress(const Indices& columns, const BlockView& residuals, const Indices& active,
                BlockSpan panel, const Block* earlier = nullptr) {
    Runtime& runtime = design_.runtime();
    const Index count = panel.cols(), old = panel.rows() - count;
    design_.cross(columns, residuals, panel);
    if (active.empty()) return {};
    Block products(size_of(active), count), coefficients(size_of(active), count);
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < size_of(active); ++i) {
        products(i, k) = panel(active[i], k);
        panel(active[i], k) = earlier != nullptr ? (*earlier)(i, k) : 0;
      }
    }
    add_product(columns_at(active), as_is(products), -1, panel.topRows(old), runtime);
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < size_of(active); ++i) coefficients(i, k) = panel(active[i], k);
    }
    add_cross(columns_of(coefficients), products, -1, panel.bottomRows(count), runtime);
    return coefficients;
  }

  const Design& design_;
  const Slots& slots_;
  Index size_ = 0;
  AlignedBlock table_, queue_, scratch_;
  Indices queued_;
  double sign_[kQueueLength] = {};
  std::vector<double> square_norm_;
};

}  // namespace interpolasso::lasso

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_SWEPT_TABLEAU_H_
