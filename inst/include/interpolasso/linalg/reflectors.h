// A product of reflections, Q = H_0 H_1 ..., where H_k = I - tau_k v_k v_k' and v_k is 0 above
// row k and 1 in it. A run of them is I - V T V' with T upper triangular, so Q acts by matrix
// products.
#ifndef INTERPOLASSO_LINALG_REFLECTORS_H_
#define INTERPOLASSO_LINALG_REFLECTORS_H_

#include <algorithm>

#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/triangle.h"

namespace interpolasso {

// C <- QC. Column k of `below` holds v_k under row k, and its other entries are not read.
inline void apply_reflectors(const BlockView& below, const VectorView& tau, BlockSpan c,
                             Runtime& runtime) {
  const Index run = tau.size() < tuning::kLargeForReflectors ? tuning::kSmallReflectorRun
                                                             : tuning::kLargeReflectorRun;
  for (Index first = round_up(tau.size(), run) - run; first >= 0; first -= run) {
    runtime.poll();
    const Index width = std::min(run, tau.size() - first), height = c.rows() - first;
    Block v = below.block(first, first, height, width);
    for (Index k = 0; k < width; ++k) {
      v.col(k).head(k).setZero();
      v(k, k) = 1;
    }
    const Block overlap = cross(v, v, runtime);
    Block t = Block::Zero(width, width);
    for (Index k = 0; k < width; ++k) {
      t(k, k) = tau[first + k];
      for (Index j = 0; j < k; ++j) {
        kernels::active().axpy(j + 1, -t(k, k) * overlap(j, k), &t(0, j), 0, &t(0, k));
      }
    }
    const Block along = cross(c.bottomRows(height), v, runtime);
    add_product(columns_of(product(v, t, runtime)), transposed(along), -1, c.bottomRows(height),
                runtime);
  }
}

// Changes M -= x y' that wait to be made together, as the product M -= X Y'.
class DelayedUpdate {
 public:
  static constexpr Index kCapacity = tuning::kDelayedUpdates;

  DelayedUpdate(Index rows, Index cols, Runtime& runtime)
      : x_(rows, std::min(kCapacity, 2 * cols)), y_(cols, x_.cols()), runtime_(runtime) {}

  bool is_full() const { return count_ == kCapacity; }
  void clear() { count_ = 0; }

  // Here and below, a vector covers the last rows or columns of M.
  void add(const VectorView& x, const VectorView& y) {
    x_.col(count_).tail(x.size()) = x;
    y_.col(count_++).tail(y.size()) = y;
  }

  // Each brings up to date a part of M, or a product with it.
  void correct_column(Index j, BlockSpan column) const { subtract(x_, y_, j, column); }
  void correct_row(Index i, BlockSpan row) const { subtract(y_, x_, i, row); }
  void correct_product(const VectorView& v, BlockSpan mv) const { subtract(x_, y_, v, mv); }
  void correct_cross(const VectorView& u, BlockSpan mu) const { subtract(y_, x_, u, mu); }
  void correct_block(Index first_column, BlockSpan block) const {
    add_product(columns_of(x_.bottomLeftCorner(block.rows(), count_)),
                transposed(y_.block(first_column, 0, block.cols(), count_)), -1, block, runtime_);
  }

 private:
  void subtract(const Block& x, const Block& y, Index row, BlockSpan out) const {
    add_product(columns_of(x.bottomLeftCorner(out.rows(), count_)), {&y(row, 0), y.rows(), 1, 1},
                -1, out, runtime_);
  }

  void subtract(const Block& x, const Block& y, const VectorView& v, BlockSpan out) const {
    if (count_ == 0) return;
    Eigen::Matrix<double, kCapacity, 1> along = decltype(along)::Zero();
    kernels::active().cross(v.size(), columns_of(y.bottomLeftCorner(v.size(), count_)),
                            columns_of(v), 1, along.data(), kCapacity);
    add_product(columns_of(x.bottomLeftCorner(out.rows(), count_)), as_is(along), -1, out,
                runtime_);
  }

  Block x_, y_;
  Index count_ = 0;
  Runtime& runtime_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_REFLECTORS_H_
