// A thin factorisation M = QR, kept up to date as M's columns come and go. The caller decides how
// often to orthogonalise a new column, and whether enough is left of it.
#ifndef INTERPOLASSO_LINALG_UPDATED_QR_H_
#define INTERPOLASSO_LINALG_UPDATED_QR_H_

#include <Eigen/Jacobi>
#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/products.h"
#include "interpolasso/linalg/triangular.h"

namespace interpolasso {

class UpdatedQr {
 public:
  // M starts empty, and never has more than `most` columns. `what` names it if memory runs out.
  UpdatedQr(Index rows, Index most, const char* what, Runtime& runtime)
      : rows_(rows), most_(std::min(rows, most)), what_(what), runtime_(runtime) {}

  Index size() const { return size_; }
  Index most() const { return most_; }

  // inverse(R) b.
  Vector solve(Vector b) const {
    solve_upper(r(), b.data());
    return b;
  }

  // inverse(R') b.
  Vector solve_transposed(Vector b) const {
    interpolasso::solve_transposed(r(), b.data());
    return b;
  }

  // Q'v.
  Vector coordinates(const VectorView& v) const {
    Vector result = Vector::Zero(size_);
    add_cross(q_columns(), v, 1, result, runtime_);
    return result;
  }

  // out += alpha Qc.
  void add_combination(const VectorView& c, double alpha, BlockSpan out) const {
    add_product(q_columns(), as_is(c), alpha, out, runtime_);
  }

  // One pass of Gram-Schmidt: takes from v its part in the span of Q, and returns that part's
  // coordinates.
  Vector project_out(Vector& v) const {
    Vector part = coordinates(v);
    add_combination(part, -1, v);
    return part;
  }

  // Adds the column Q `inside` + `outside`, where the second is orthogonal to Q and not 0.
  void append(const Vector& inside, const Vector& outside) {
    if (size_ == q_.cols()) enlarge();
    const Index k = size_++;
    r().col(k).head(k) = inside;
    r()(k, k) = outside.norm();
    q().col(k) = outside / r()(k, k);
  }

  // Each later column moves left, and a rotation clears the entry that falls below the diagonal.
  void remove(Index gap) {
    Vector cosine(size_), sine(size_);
    AlignedBlock::View upper = r();
    for (Index k = gap; k + 1 < size_; ++k) {
      auto column = upper.col(k);
      column.head(k + 2) = upper.col(k + 1).head(k + 2);
      for (Index i = gap; i < k; ++i) {
        const double rotated = cosine[i] * column[i] + sine[i] * column[i + 1];
        column[i + 1] = cosine[i] * column[i + 1] - sine[i] * column[i];
        column[i] = rotated;
      }
      const double length = std::hypot(column[k], column[k + 1]);
      cosine[k] = column[k] / length;
      sine[k] = column[k + 1] / length;
      column[k] = length;
      q().applyOnTheRight(k, k + 1, Eigen::JacobiRotation<double>(cosine[k], -sine[k]));
    }
    --size_;
  }

  // Keeps the first `count` columns.
  void truncate(Index count) { size_ = count; }

  // For a square M: removes a column and appends another. Q still spans everything, so the new one
  // needs no orthogonalising.
  void exchange(Index gap, const VectorView& column) {
    remove(gap);
    ++size_;
    r().col(size_ - 1) = coordinates(column);
  }

  // Column k loses a multiple of the first column, which changes only the first row of R.
  void subtract_first(Index k, double multiple) { r()(0, k) -= multiple * r()(0, 0); }

 private:
  AlignedBlock::View q() const { return q_.view(rows_, size_); }
  AlignedBlock::View r() const { return r_.view(size_, size_); }
  kernels::Columns q_columns() const { return {q_.col(0), q_.stride(), size_}; }

  void enlarge() {
    const Index capacity = std::min(most_, 2 * size_ + tuning::kFirstQrColumns);
    AlignedBlock wider_q(rows_, capacity, what_), wider_r(capacity, capacity, what_);
    wider_q.view(rows_, size_) = q();
    for (Index j = 0; j < size_; ++j) std::copy_n(r_.col(j), j + 1, wider_r.col(j));
    q_ = std::move(wider_q);
    r_ = std::move(wider_r);
  }

  Index rows_, most_, size_ = 0;
  const char* what_;
  Runtime& runtime_;
  AlignedBlock q_, r_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_UPDATED_QR_H_
