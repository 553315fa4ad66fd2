// As many columns of a matrix M as it has rows, with the inverse of the square B that they form.
// An exchange updates the inverse, and solutions are refined against M itself.
#ifndef INTERPOLASSO_SOLVERS_ROW_SPACE_SQUARE_BASIS_H_
#define INTERPOLASSO_SOLVERS_ROW_SPACE_SQUARE_BASIS_H_

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/householder.h"
#include "interpolasso/linalg/triangular.h"
#include "interpolasso/model/certificate.h"

namespace interpolasso::lasso::row_space {

class SquareBasis {
 public:
  // The last columns of `matrix` are the identity, and form the first basis.
  SquareBasis(const Block& matrix, Runtime& runtime)
      : matrix_(matrix),
        runtime_(runtime),
        norm_(matrix.colwise().norm()),
        columns_(index_range(matrix.rows())),
        inverse_rows_(Block::Identity(size(), size())),
        row_norm_(Vector::Ones(size())) {
    for (Index& j : columns_) j += matrix.cols() - size();
  }

  Index size() const { return matrix_.rows(); }
  // The column of M at each position.
  const Indices& columns() const { return columns_; }
  // The norms of M's columns, and of the inverse's rows.
  const Vector& norm() const { return norm_; }
  const Vector& row_norm() const { return row_norm_; }
  VectorView inverse_row(Index position) const { return inverse_rows_.col(position); }
  Index exchanges_since_renewal() const { return exchanges_; }

  // The inverse keeps the errors of its updates, and of the worst basis that it has passed through.
  bool is_worn() const {
    return exchanges_ > tuning::kExchangesBeforeRenewal + size() ||
           peak_ > rounding::kLargestInverseFall * row_norm_.maxCoeff();
  }

  // inverse(B) b.
  Block solve(const BlockView& b) const {
    Block x = cross(inverse_rows_, b, runtime_), rest = b;
    add_product(square(), as_is(x), -1, rest, runtime_);
    add_cross(columns_of(inverse_rows_), rest, 1, x, runtime_);
    return x;
  }

  // inverse(B') g.
  Vector solve_transposed(const Vector& g) const {
    Vector w = product(inverse_rows_, g, runtime_), rest = g;
    add_cross(square(), w, -1, rest, runtime_);
    add_product(columns_of(inverse_rows_), as_is(rest), 1, w, runtime_);
    return w;
  }

  // The size of the terms that cancel where column j is written as B `shares`.
  double cancellation(Index j, const VectorView& shares) const {
    double size = norm_[j];
    for (Index i = 0; i < shares.size(); ++i) size += std::abs(shares[i]) * norm_[columns_[i]];
    return size;
  }

  // Zeroes the shares that are only rounding error, so that none of them becomes a pivot.
  void clean(Index j, Eigen::Ref<Vector> shares) const {
    const double noise = rounding::kNoiseShare * kRoundingLevel * cancellation(j, shares);
    shares = (shares.array().abs() > noise * row_norm_.array()).select(shares, 0);
  }

  // Puts column j, which is B `shares`, at a position. Returns the multiples of that position's
  // row which each row of inverse(B) M loses.
  Vector exchange(Index position, Index j, const Vector& shares) {
    Vector multiples = shares / shares[position];
    multiples[position] = 1 - 1 / shares[position];
    const Vector row = inverse_rows_.col(position);
    const kernels::Table& kernel = kernels::active();
    for (Index i = 0; i < size(); ++i) {
      double* changed = inverse_rows_.col(i).data();
      kernel.axpy(size(), -multiples[i], row.data(), 0, changed);
      if (i == position) inverse_rows_.col(i) = row / shares[position];
      row_norm_[i] = std::sqrt(kernel.dot(size(), changed, 0, changed));
    }
    columns_[position] = j;
    ++exchanges_;
    peak_ = std::max(peak_, row_norm_.maxCoeff());
    ++runtime_.log().pivots;
    return multiples;
  }

  // Computes the inverse afresh, as inverse(R) Q'.
  void renew() {
    if (std::exchange(exchanges_, 0) == 0) return;
    Block square(size(), size());
    for (Index i = 0; i < size(); ++i) square.col(i) = matrix_.col(columns_[i]);
    Householder qr(std::move(square), runtime_);
    while (qr.rank() < size()) qr.eliminate(0);
    Block inverse = qr.q().transpose();
    for (Index i = 0; i < size(); ++i) {
      runtime_.poll();
      solve_upper(qr.upper(), inverse.col(i).data());
    }
    inverse_rows_ = inverse.transpose();
    row_norm_ = inverse_rows_.colwise().norm();
    peak_ = row_norm_.maxCoeff();
  }

 private:
  kernels::Columns square() const { return {matrix_.data(), size(), size(), columns_.data()}; }

  const Block& matrix_;
  Runtime& runtime_;
  Vector norm_;
  Indices columns_;
  // Each row of the inverse is stored as a column.
  Block inverse_rows_;
  Vector row_norm_;
  Index exchanges_ = 0;
  double peak_ = 1;
};

}  // namespace interpolasso::lasso::row_space

#endif  // INTERPOLASSO_SOLVERS_ROW_SPACE_SQUARE_BASIS_H_
