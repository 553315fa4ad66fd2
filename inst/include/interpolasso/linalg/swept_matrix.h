// A symmetric matrix G that is swept on some of its indices A. With N the others,
//
//   T_AA = -inverse(G_AA),   T_AN = inverse(G_AA) G_AN,   T_NN = G_NN - G_NA T_AN.
//
// A pivot is a rank-one update. They are queued, and applied together as one product:
//
//   T = (stored matrix, with the queued rows and columns zeroed) - V diag(sign) V'.
#ifndef INTERPOLASSO_LINALG_SWEPT_MATRIX_H_
#define INTERPOLASSO_LINALG_SWEPT_MATRIX_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/symmetric.h"

namespace interpolasso {

class SweptMatrix {
 public:
  // `what` names the matrix if it does not fit in memory.
  SweptMatrix(const char* what, Runtime& runtime) : what_(what), runtime_(runtime) {}

  Index size() const { return table_.size(); }

  // T itself, with no pivot left in the queue.
  SymmetricMatrix& settled() {
    const Index count = size_of(queued_);
    if (count == 0) return table_;
    table_.add_outer(transposed(queue_.view(size(), count)), -Vector::Map(sign_, count), runtime_,
                     queued_);
    queued_.clear();
    return table_;
  }

  void resize(Index size) {
    settled().resize(size, what_);
    if (size > queue_.stride() || queue_.cols() == 0) {
      queue_ = AlignedBlock(size * 3 / 2, kQueueLength, what_);
    }
  }

  // out = T[, j].
  void column(Index j, double* out) const {
    if (std::find(queued_.begin(), queued_.end(), j) != queued_.end()) {
      std::fill_n(out, size(), 0.0);
    } else {
      table_.copy_column(j, out);
      for (const Index cleared : queued_) out[cleared] = 0;
    }
    double factors[kQueueLength];
    for (Index k = 0; k < size_of(queued_); ++k) factors[k] = queue_.col(k)[j];
    subtract_queue(factors, out);
  }

  // Moves j into A, or out of it if it `was_swept`. `column` is T[, j].
  void pivot(Index j, const double* column, bool was_swept) {
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) queue_.col(k)[j] = 0;
    // Scaling both sides by the root keeps T exactly symmetric.
    const double scale = 1 / std::sqrt(std::abs(column[j]));
    sign_[count] = was_swept ? -1 : 1;
    Vector::Map(queue_.col(count), size()) = scale * Vector::Map(column, size());
    queue_.col(count)[j] = -sign_[count] * scale;
    queued_.push_back(j);
    if (count + 1 == kQueueLength) settled();
  }

  // out = T x.
  void multiply(const double* x, double* out) {
    double factors[kQueueLength] = {};
    kernels::active().cross(size(), queue_columns(), {x, 0, 1}, 1, factors, 0);
    std::copy_n(x, size(), out);
    for (const Index cleared : queued_) out[cleared] = 0;
    table_.multiply(out, out);
    for (const Index cleared : queued_) out[cleared] = 0;
    subtract_queue(factors, out);
  }

  // Turns new columns of G, whose own square ends the `panel`, into those of T. Their rows in A,
  // which `swept` lists, have been moved to `products`, and the result is added to what has taken
  // their place. Returns those rows of T.
  Block sweep_columns(const Indices& swept, const Block& products, BlockSpan panel) {
    settled().add_product(swept, products, -1, panel.topRows(size()), runtime_);
    Block coefficients(size_of(swept), panel.cols());
    for (Index k = 0; k < panel.cols(); ++k) {
      for (Index i = 0; i < size_of(swept); ++i) coefficients(i, k) = panel(swept[i], k);
    }
    add_cross(columns_of(coefficients), products, -1, panel.bottomRows(panel.cols()), runtime_);
    return coefficients;
  }

  // Grows by such columns of T, of whose own square the upper triangle counts.
  void append(BlockSpan panel) {
    const Index first = size();
    resize(panel.rows());
    for (Index k = 0; k < panel.cols(); ++k) {
      for (Index i = 0; i < k; ++i) panel(first + k, i) = panel(first + i, k);
    }
    table_.set_last_rows(panel);
  }

 private:
  static constexpr Index kQueueLength = tuning::kQueueLength;

  kernels::Columns queue_columns() const {
    return {queue_.col(0), queue_.stride(), size_of(queued_)};
  }

  // out -= V diag(sign) factors.
  void subtract_queue(double* factors, double* out) const {
    const Index count = size_of(queued_);
    for (Index k = 0; k < count; ++k) factors[k] *= sign_[k];
    kernels::active().combine(size(), queue_columns(), {factors, 1, count, 1}, -1, out, size());
  }

  const char* what_;
  Runtime& runtime_;
  SymmetricMatrix table_;
  AlignedBlock queue_;
  Indices queued_;
  double sign_[kQueueLength] = {};
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_SWEPT_MATRIX_H_
