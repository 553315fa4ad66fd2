// The tableau computed on demand from an updated factorisation A_A = QR. Each column costs a pass
// over the working set, but the condition number is not squared.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ORTHOGONAL_TABLEAU_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ORTHOGONAL_TABLEAU_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/design/design.h"
#include "interpolasso/linalg/updated_qr.h"
#include "interpolasso/solvers/active_set/tableau.h"

namespace interpolasso::lasso::active_set {

class OrthogonalTableau final : public Tableau {
 public:
  OrthogonalTableau(const Design& design, const Slots& slots)
      : design_(design),
        slots_(slots),
        qr_(design.rows(), design.cols(), "The exact solver's factorisation", design.runtime()) {}

  void grow(Index /*first*/) override {}

  void shrink(const std::vector<SlotMove>& moves) override {
    for (const SlotMove& move : moves)
      std::replace(order_.begin(), order_.end(), move.from, move.to);
  }

  void column(Index slot, double* out) override {
    if (slots_.active[slot] != 0) return write_applied(rotated({slot}, Vector::Ones(1)), out);
    residual_.resize(design_.rows());
    design_.copy_columns({slots_.column[slot]}, residual_);
    projection_ = Vector::Zero(rank());
    // Gram-Schmidt twice keeps Q orthogonal to rounding.
    for (int pass = 0; pass < 2; ++pass) projection_ += qr_.project_out(residual_);
    write(qr_.solve(projection_), residual_, out);
    out[slot] = residual_.squaredNorm();
  }

  void pivot(Index slot, const double* /*column*/) override {
    if (slots_.active[slot] != 0) return remove(position(slot));
    qr_.append(projection_, residual_);
    order_.push_back(slot);
  }

  Block apply(const Indices& active, const Block& e) override {
    Block result(slots_.size(), e.cols());
    for (Index k = 0; k < e.cols(); ++k)
      write_applied(rotated(active, e.col(k)), result.col(k).data());
    return result;
  }

  // Going through Q avoids the cancellation in A_A step, where the step is large.
  void shift_residuals(const Indices& active, const Block& e, const Block& /*step*/,
                       BlockSpan residuals) override {
    for (Index k = 0; k < e.cols(); ++k) {
      qr_.add_combination(rotated(active, e.col(k)), 1, residuals.col(k));
    }
  }

  // A column is dependent if what is left of it is no more than the rounding in the data.
  double pivot_floor(Index slot, const double* column) const override {
    double magnitude = design_.magnitude(slots_.column[slot]);
    for (const Index s : order_)
      magnitude += std::abs(column[s]) * design_.magnitude(slots_.column[s]);
    return std::pow(rounding::kLeastOrthogonalLength * magnitude, 2);
  }

  double resolution() const override { return rounding::kOrthogonalResolution; }

 private:
  Index rank() const { return size_of(order_); }
  Index position(Index slot) const {
    return std::find(order_.begin(), order_.end(), slot) - order_.begin();
  }

  // inverse(R') e, for an e that is given on some active slots and is 0 on the others.
  Vector rotated(const Indices& some, const VectorView& e) const {
    Vector by_slot = Vector::Zero(slots_.size());
    for (Index i = 0; i < size_of(some); ++i) by_slot[some[i]] = e[i];
    return qr_.solve_transposed(pick(by_slot, order_));
  }

  // out = T[, active] e, given rotated e.
  void write_applied(const Vector& e, double* out) const {
    Vector direction = Vector::Zero(design_.rows());
    qr_.add_combination(e, 1, direction);
    write(qr_.solve(-e), direction, out);
  }

  // Active slots get the coefficients, and the others their products with `direction`.
  void write(const Vector& coefficients, const Vector& direction, double* out) const {
    const Indices inactive = slots_.where(false);
    Vector products(size_of(inactive));
    design_.cross(slots_.columns_of(inactive), direction, products);
    for (Index i = 0; i < size_of(inactive); ++i) out[inactive[i]] = products[i];
    for (Index i = 0; i < rank(); ++i) out[order_[i]] = coefficients[i];
  }

  void remove(Index gap) {
    qr_.remove(gap);
    order_.erase(order_.begin() + gap);
  }

  const Design& design_;
  const Slots& slots_;
  // The active slots, in the order of R's columns.
  Indices order_;
  UpdatedQr qr_;
  // The split of the latest inactive column into Q projection_ + residual_.
  Vector projection_, residual_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ORTHOGONAL_TABLEAU_H_
