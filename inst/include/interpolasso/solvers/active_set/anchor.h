// Ties the basis to the data, so that the tableau's rounding errors do not build up. An anchor is
// a residual r and its derivative v = dr / dlambda, for which the active columns should have
//
//   A_j'r = lambda gradient_j,   A_j'v = gradient_j.
//
// Refinement changes r and v in place and never recomputes them from y. Their errors in the span
// of the active columns then shrink with their own size, however small lambda is.
#ifndef INTERPOLASSO_SOLVERS_ACTIVE_SET_ANCHOR_H_
#define INTERPOLASSO_SOLVERS_ACTIVE_SET_ANCHOR_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/solvers/active_set/basis.h"
#include "interpolasso/solvers/active_set/pivoting.h"

namespace interpolasso::lasso::active_set {

struct Refinement {
  // Errors as multiples of the slack: at the start, after one step, and at the end.
  double initial, after_one, final;

  bool converged() const { return final <= rounding::kRefinedSlacks; }
  // One step on a sound tableau gains many digits.
  bool was_slow() const {
    return after_one > rounding::kRefinedSlacks && after_one > rounding::kSoundStep * initial;
  }
};

class Anchor {
 public:
  // `residual` belongs to the basis's anchored coefficients.
  Anchor(Basis& basis, const VectorView& residual)
      : vectors(Block::Zero(residual.size(), 2)), b_(basis) {
    vectors.col(0) = residual;
  }

  Slack slack() const { return {b_.problem, vectors.col(0)}; }

  // Moves r to the basis's beta, and recomputes v.
  void follow() {
    Indices moved;
    Block change(b_.size(), 2);
    for (Index s = 0; s < b_.size(); ++s) {
      if (!b_.is_active(s) && b_.beta[s] == b_.anchored[s]) continue;
      change.row(size_of(moved)) << b_.beta[s] - b_.anchored[s], b_.is_active(s) ? b_.slope[s] : 0;
      moved.push_back(b_.slots.column[s]);
    }
    b_.anchored = b_.beta;
    vectors.col(1).setZero();
    b_.problem.quadratic->add_product(moved, change.topRows(size_of(moved)), -1, vectors);
  }

  // Recomputes r and v from y, as a certificate will. Returns the residuals of `solutions`, of
  // which the basis's is the last, and then v.
  Block reset(const std::vector<Solution>& solutions) {
    Basis::Values slope = b_.slope;
    for (const Index s : b_.slots.where(false)) slope[s] = 0;
    const SparseVector direction = b_.sparse(slope.data());
    std::vector<const SparseVector*> betas;
    betas.reserve(solutions.size() + 1);
    for (const Solution& solution : solutions) betas.push_back(&solution.beta);
    betas.push_back(&direction);
    Block residuals(vectors.rows(), size_of(betas));
    for (Index k = 0; k < size_of(solutions); ++k) {
      residuals.col(k) = b_.problem.y;
      b_.problem.runtime().poll();
    }
    residuals.rightCols(1).setZero();
    subtract_fits(*b_.problem.quadratic, betas, residuals);
    b_.anchored = b_.beta;
    vectors = residuals.rightCols(2);
    return residuals;
  }

  // The products of r and v with each slot's column, from the data.
  Block measure() const {
    Block products(b_.size(), 2);
    b_.problem.quadratic->cross(b_.slots.column, vectors, products);
    return less_ridge(std::move(products));
  }

  // The same, picked from their products with all columns.
  Block select(const BlockView& all) const {
    Block products(b_.size(), 2);
    for (Index s = 0; s < b_.size(); ++s) products.row(s) = all.row(b_.slots.column[s]);
    return less_ridge(std::move(products));
  }

  // Resets the basis's values and slopes by one Newton step from the anchor.
  void correct(const Block& products) {
    const Indices active = b_.slots.where(true);
    const Block step = active.empty() ? Block::Zero(b_.size(), 2).eval()
                                      : b_.tableau->apply(active, errors(active, products));
    for (Index s = 0; s < b_.size(); ++s) {
      b_.value[s] = step(s, 0) + (b_.is_active(s) ? b_.anchored[s] : products(s, 0));
      b_.slope[s] = step(s, 1) + (b_.is_active(s) ? b_.slope[s] : products(s, 1));
    }
  }

  // Takes Newton steps on the anchor while they help. Errors in A_j'r below floor |A_j| stay.
  Refinement refine(const Block& products, double floor = 0) {
    const Indices active = b_.slots.where(true);
    Block error = errors(active, products);
    Refinement result{};
    result.initial = result.final = excess(active, error, floor);
    for (int steps = 0; steps < rounding::kMostRefinementSteps && result.final > 1; ++steps) {
      take_step(active, error);
      const Block before = std::exchange(error, errors(active, measure()));
      result.final = excess(active, error, floor);
      if (steps == 0) result.after_one = result.final;
      if (!(result.final < rounding::kUselessStep * excess(active, before, floor))) break;
    }
    return result;
  }

  // One more step at lambda = 0. The rounding in A'r for a large residual reaches the coefficients
  // through the square of the condition number, so this step sums it more precisely.
  void sharpen() {
    const Indices active = b_.slots.where(true);
    if (active.empty()) return;
    Block error(size_of(active), 1);
    for (Index i = 0; i < size_of(active); ++i) {
      error(i, 0) = -b_.problem.design.precise_cross(b_.slots.column[active[i]], vectors.col(0));
    }
    take_step(active, error);
  }

  // r and v.
  Block vectors;

 private:
  // A Newton step on r, and on v too if `error` has a second column.
  void take_step(const Indices& active, const Block& error) {
    const Block step = b_.tableau->apply(active, error);
    Block change(size_of(active), error.cols());
    for (Index k = 0; k < error.cols(); ++k) {
      Basis::Values& moved = k == 0 ? b_.anchored : b_.slope;
      for (Index i = 0; i < size_of(active); ++i)
        moved[active[i]] += change(i, k) = step(active[i], k);
    }
    b_.tableau->shift_residuals(active, error, change, vectors.leftCols(error.cols()));
  }

  Block less_ridge(Block products) const {
    for (Index s = 0; s < b_.size(); ++s) {
      const double shift = b_.ridge_lambda * b_.ridge[s];
      products(s, 0) -= shift * b_.anchored[s] + b_.tilt[s];
      products(s, 1) -= (b_.is_active(s) ? shift * b_.slope[s] : 0) + b_.tilt_slope[s];
    }
    return products;
  }

  Block errors(const Indices& active, const Block& products) const {
    Block error(size_of(active), 2);
    for (Index i = 0; i < size_of(active); ++i) {
      const Index s = active[i];
      error.row(i) << b_.lambda * b_.gradient[s] - products(s, 0), b_.gradient[s] - products(s, 1);
    }
    return error;
  }

  double excess(const Indices& active, const Block& error, double floor) const {
    if (!error.allFinite()) return kInfinity;
    const Slack of_r = slack(), of_v(b_.problem, vectors.col(1));
    double worst = 0;
    for (Index i = 0; i < size_of(active); ++i) {
      const Index s = active[i];
      worst =
          std::max({worst, std::abs(error(i, 0)) / (of_r.of(b_.lambda, b_, s) + floor * b_.norm[s]),
                    std::abs(error(i, 1)) / of_v.of(1, b_, s)});
    }
    return worst;
  }

  Basis& b_;
};

}  // namespace interpolasso::lasso::active_set

#endif  // INTERPOLASSO_SOLVERS_ACTIVE_SET_ANCHOR_H_
