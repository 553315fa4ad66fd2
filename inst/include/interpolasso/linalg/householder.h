// A QR factorisation whose caller chooses each pivot, and when to stop. Eigen's is as quick, but
// allows neither, and cannot be interrupted.
#ifndef INTERPOLASSO_LINALG_HOUSEHOLDER_H_
#define INTERPOLASSO_LINALG_HOUSEHOLDER_H_

#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/linalg/triangle.h"

namespace interpolasso {

class Householder {
 public:
  Householder(Block matrix, Runtime& runtime)
      : packed_(std::move(matrix)),
        order_(index_range(packed_.cols())),
        distance_(packed_.colwise().norm()),
        runtime_(runtime) {}

  // The number of pivots so far.
  Index rank() const { return size_of(tau_); }
  // The column of the matrix at each position. The pivots come first.
  const Indices& order() const { return order_; }
  // R, by position. Its entries below the diagonal mean nothing.
  BlockView upper() const { return packed_.topRows(rank()); }

  // How far the column at each position from rank() on is from the span of the pivots.
  Vector distances() const { return distance_.tail(packed_.cols() - rank()); }

  // The next pivot is the column at rank() + offset.
  void eliminate(Index offset) {
    const Index k = rank();
    packed_.col(k).swap(packed_.col(k + offset));
    std::swap(order_[k], order_[k + offset]);
    double* top = &packed_(k, k);
    tau_.push_back(triangle::make_reflector(*top, packed_.rows() - k - 1, top + 1));
    reflect(k, packed_.rightCols(packed_.cols() - k - 1), distance_.data() + k + 1);
  }

  // Q'b, followed by the coordinates of the rest of b.
  Vector reflected(Vector b) const {
    for (Index k = 0; k < rank(); ++k) reflect(k, b);
    return b;
  }
  Vector rotated(Vector b) const { return reflected(std::move(b)).head(rank()); }

  // Qc.
  Vector combined(const Vector& c) const {
    Vector result = Vector::Zero(packed_.rows());
    result.head(rank()) = c;
    for (Index k = rank() - 1; k >= 0; --k) reflect(k, result);
    return result;
  }

  Block q() const {
    Block result = Block::Identity(packed_.rows(), rank());
    for (Index k = rank() - 1; k >= 0; --k) reflect(k, result.rightCols(rank() - k));
    return result;
  }

 private:
  // Any `distances` get the norms below row k, which are cheap while each column is in the cache.
  void reflect(Index k, BlockSpan columns, double* distances = nullptr) const {
    const kernels::Table& kernel = kernels::active();
    const Index below = packed_.rows() - k - 1;
    const double* v = packed_.col(k).data() + k + 1;
    const double cost = product_cost(static_cast<double>(below * columns.cols()), 2);
    runtime_.poll();
    runtime_.split(columns.cols(), 1, cost, [&](Index begin, Index end) {
      for (Index j = begin; j < end; ++j) {
        double* top = &columns(k, j);
        const double step = tau_[k] * (*top + kernel.dot(below, v, 0, top + 1));
        *top -= step;
        kernel.axpy(below, -step, v, 0, top + 1);
        if (distances != nullptr) distances[j] = std::sqrt(kernel.dot(below, top + 1, 0, top + 1));
      }
    });
  }

  // R, and below it the vectors of the reflectors.
  Block packed_;
  Indices order_;
  Vector distance_;
  std::vector<double> tau_;
  Runtime& runtime_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_HOUSEHOLDER_H_
