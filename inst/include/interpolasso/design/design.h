// The centred, scaled and weighted design, never formed:
//
//   A = diag(sqrt(w / sum w)) (X - 1 centre') diag(1 / scale),
//
// without its rows of weight 0. A standardised column has norm 1, and with b = response(y),
// glmnet's RSS / (2n) is |b - A beta|^2 / 2.
//
// Standardising gives a constant column no penalty, since its deviation is 0. Where there is no
// intercept, the first such column that is not 0 takes its place.
#ifndef INTERPOLASSO_DESIGN_DESIGN_H_
#define INTERPOLASSO_DESIGN_DESIGN_H_

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/matrix.h"
#include "interpolasso/design/moments.h"

namespace interpolasso {

struct Scaling {
  bool standardize = false;
  bool intercept = false;
};

// For a solver that can leave columns out, or hold them within limits.
struct ColumnRules {
  // Flags the columns to read as 0, whatever their scale. Empty means none.
  std::vector<char> left_out;
  // Whether unpenalised constants stay columns of A, and do not act through centring.
  bool keeps_constants = false;
};

// A response on the design's scale, and the mean that was taken from it.
struct Response {
  Vector values;
  double centre = 0;
};

inline void check_weights(const Vector& weights, Index rows) {
  if (weights.size() != rows || !weights.allFinite() || weights.minCoeff() < 0 ||
      weights.maxCoeff() == 0) {
    throw InputError("`weights` needs a finite value of at least 0 for each row, not all 0.");
  }
}

class Design {
 public:
  // Empty weights mean equal ones. A value of x that is not finite is an InputError.
  Design(const Matrix& x, Scaling scaling, const Vector& weights, Runtime& runtime,
         const ColumnRules& rules = {})
      : x_(x), runtime_(runtime), scaling_(scaling), all_(index_range(x.cols())) {
    set_rows(weights);
    ones_ = Vector::Ones(rows());
    std::vector<Moments> moments(cols());
    runtime.split(cols(), kSplitUnit, product_cost(x.stored(), 2), [&](Index begin, Index end) {
      for (Index j = begin; j < end; ++j) {
        const bool left_out = !rules.left_out.empty() && rules.left_out[j] != 0;
        moments[j] = column_moments(x_, j, row_weights(), kept_[0], "x", left_out);
      }
    });
    set_columns(moments, rules.keeps_constants);
  }

  Index rows() const { return size_of(kept_); }
  Index cols() const { return x_.cols(); }
  bool is_centred() const { return scaling_.intercept || intercept_column_ >= 0; }
  Index rank_bound() const { return rows() - (is_centred() ? 1 : 0); }
  // The constant column that acts as the intercept, or -1. Its column of A is 0.
  Index intercept_column() const { return intercept_column_; }
  // The columns of A that are constant and have no penalty: see ColumnRules.
  const Indices& free_constants() const { return free_constants_; }
  double stored() const { return x_.stored(); }
  // The sum of the weights as given.
  double total_weight() const {
    return weights_.size() == 0 ? static_cast<double>(rows()) : given_weight_;
  }
  Runtime& runtime() const { return runtime_; }
  const Indices& all_columns() const { return all_; }
  // The rows of X that have weight.
  const Indices& kept_rows() const { return kept_; }
  // sqrt(w / sum w) for those rows.
  const Vector& root_weight() const { return root_weight_; }

  const Vector& centre() const { return centre_; }
  // 1 / scale, which takes a coefficient back to X's scale. It is 0 for a column that is left out:
  // a constant one, unless it can stand for a missing intercept.
  const Vector& factor() const { return factor_; }
  // The norms of A's columns.
  const Vector& norm() const { return norm_; }
  // All that centring has taken from a column of A, here or before X was stored.
  double scaled_centre(Index j) const { return (centre_[j] + x_.removed_mean(j)) * factor_[j]; }
  // A column's norm before centring, which sets the size of its rounding errors.
  double magnitude(Index j) const { return std::hypot(norm_[j], scaled_centre(j)); }

  Response response(const VectorView& y) const {
    const DenseMatrix column(y.data(), y.size(), 1);
    const Moments moments = column_moments(column, 0, row_weights(), kept_[0], "y");
    Response result{Vector(rows()), is_centred() ? moments.mean : 0};
    const double remainder = is_centred() ? moments.remainder : 0;
    for (Index i = 0; i < rows(); ++i) {
      result.values[i] = root_weight_[i] * (y[kept_[i]] - result.centre - remainder);
    }
    return result;
  }

  // out = A[, columns].
  void copy_columns(const Indices& columns, BlockSpan out) const {
    Vector whole(has_all_rows() ? 0 : x_.rows());
    for (Index k = 0; k < size_of(columns); ++k) {
      const Index j = columns[k];
      auto column = out.col(k).array();
      x_.copy_column(j, has_all_rows() ? out.col(k).data() : whole.data());
      if (!has_all_rows()) {
        for (Index i = 0; i < rows(); ++i) column[i] = whole[kept_[i]];
      }
      if (shift_[j] != 0) column -= shift_[j];
      kernels::active().rescale(rows(), factor_[j], factor_[j] * remainder_[j], ones_.data(),
                                root_weight_.data(), column.data());
    }
  }

  // Sets `out` to a sparse u and returns the m for which A[, j] = u - m sqrt(w / sum w).
  double sparse_column(Index j, SparseVector& out) const {
    if (shift_[j] != 0) {
      out.index = index_range(rows());
      out.value.resize(rows());
      copy_columns({j}, Eigen::Map<Block>(out.value.data(), rows(), 1));
      return 0;
    }
    out.index.clear();
    out.value.clear();
    x_.append_nonzeros(j, out);
    if (weights_.size() == 0) {
      Vector::Map(out.value.data(), size_of(out.value)) *= root_weight_[0] * factor_[j];
      return remainder_[j] * factor_[j];
    }
    Index count = 0;
    for (Index k = 0; k < size_of(out.index); ++k) {
      const Index i = has_all_rows() ? out.index[k] : place_[out.index[k]];
      if (i < 0) continue;
      out.index[count] = i;
      out.value[count++] = out.value[k] * root_weight_[i] * factor_[j];
    }
    out.index.resize(count);
    out.value.resize(count);
    return remainder_[j] * factor_[j];
  }

  // out = the rows of A from `first` on.
  void copy_rows(Index first, BlockSpan out) const { copy_rows(first, all_, out); }

  // The same for some columns.
  void copy_rows(Index first, const Indices& columns, BlockSpan out) const {
    const auto root_weight = root_weight_.segment(first, out.rows()).array();
    if (out.rows() == 0) return;
    // Every storage copies a stretch of a column far sooner than it finds single entries.
    const Index top = kept_[first], length = kept_[first + out.rows() - 1] - top + 1;
    Vector stretch(length == out.rows() ? 0 : length);
    for (Index k = 0; k < size_of(columns); ++k) {
      const Index j = columns[k];
      auto column = out.col(k).array();
      x_.copy_segment(j, top, length, stretch.size() == 0 ? column.data() : stretch.data());
      for (Index i = 0; stretch.size() > 0 && i < out.rows(); ++i)
        column[i] = stretch[kept_[first + i] - top];
      column = (column - shift_[j] - remainder_[j]) * root_weight * factor_[j];
    }
  }

  // out = A[, columns]' r.
  void cross(const Indices& columns, const BlockView& r, BlockSpan out) const {
    if (size_of(columns) == cols()) ++runtime_.log().passes;
    Vector sums(r.cols());
    for (Index k = 0; k < r.cols(); ++k) {
      sums[k] = kernels::active().dot(rows(), root_weight_.data(), 0, r.col(k).data());
    }
    const bool plain = weights_.size() == 0;
    cross_unweighted(columns, plain ? r : BlockView(weigh_and_spread(r)), sums, out,
                     plain ? root_weight_[0] : 1);
  }

  // The next four methods work on Z = (X - 1 centre') diag(1 / scale), which has all of X's rows
  // and no weights. This one sets out = Z[, columns]' (alpha r), given the column sums of alpha r.
  void cross_unweighted(const Indices& columns, const BlockView& r, const Vector& sums,
                        BlockSpan out, double alpha = 1) const {
    for (Index k = 0; k < out.cols(); ++k) std::fill_n(out.col(k).data(), out.rows(), 0.0);
    Vector shifts;
    x_.add_cross(select(columns, shifts), r, out, runtime_);
    const Vector factor = pick(factor_, columns), remainder = pick(remainder_, columns);
    for (Index k = 0; k < r.cols(); ++k) {
      kernels::active().rescale(out.rows(), alpha, sums[k], remainder.data(), factor.data(),
                                out.col(k).data());
    }
  }

  // out = 1 constants' + Z[, columns] b. The coefficients are overwritten.
  void predict_unweighted(const Indices& columns, BlockSpan b, const Vector& constants,
                          BlockSpan out) const {
    const Vector factor = pick(factor_, columns), remainder = pick(remainder_, columns);
    for (Index k = 0; k < b.cols(); ++k) {
      b.col(k).array() *= factor.array();
      out.col(k).setConstant(constants[k] - remainder.dot(b.col(k)));
    }
    Vector shifts;
    x_.add_product(select(columns, shifts), b, out, runtime_);
  }

  // out = Z[, j].
  void copy_unweighted(Index j, double* out) const {
    x_.copy_column(j, out);
    auto column = Vector::Map(out, x_.rows()).array();
    column = (column - shift_[j] - remainder_[j]) * factor_[j];
  }

  // sum_i w_i Z_ij^2.
  double weighted_square(Index j, const RowWeights& w) const {
    const kernels::Sums sums = x_.sums(j, shift_[j], w);
    const double square = sums.square + remainder_[j] * (remainder_[j] * w.total - 2 * sums.linear);
    return std::max(square, 0.0) * factor_[j] * factor_[j];
  }

  // A[, j]' r, summed in extended precision where the platform has it.
  double precise_cross(Index j, const VectorView& r) const {
    Vector column(x_.rows());
    x_.copy_column(j, column.data());
    long double sum = 0;
    for (Index i = 0; i < rows(); ++i) {
      const long double entry = column[kept_[i]];
      sum += (entry - shift_[j] - remainder_[j]) * root_weight_[i] * r[i];
    }
    return static_cast<double>(sum) * factor_[j];
  }

  // out += alpha A[, columns] b.
  void add_product(const Indices& columns, const BlockView& b, double alpha, BlockSpan out) const {
    Vector shifts;
    const Selection selection = select(columns, shifts);
    const bool plain = weights_.size() == 0;
    const Vector factor = (plain ? alpha * root_weight_[0] : alpha) * pick(factor_, columns);
    const Vector remainder = pick(remainder_, columns);
    const Block scaled = factor.asDiagonal() * b;
    Block whole = Block::Zero(plain ? 0 : x_.rows(), b.cols());
    x_.add_product(selection, scaled, plain ? out : BlockSpan(whole), runtime_);
    for (Index k = 0; k < b.cols(); ++k) {
      const double offset = remainder.dot(scaled.col(k));
      if (plain) {
        out.col(k).array() -= offset;
      } else {
        for (Index i = 0; i < rows(); ++i)
          out(i, k) += root_weight_[i] * (whole(kept_[i], k) - offset);
      }
    }
  }

  // Takes vectors on the design's rows to X's, so that A'r is the centred, scaled X' times them.
  Block weigh_and_spread(const BlockView& r) const {
    if (has_all_rows()) return root_weight_.asDiagonal() * r;
    Block whole = Block::Zero(x_.rows(), r.cols());
    for (Index k = 0; k < r.cols(); ++k) {
      for (Index i = 0; i < rows(); ++i) whole(kept_[i], k) = root_weight_[i] * r(i, k);
    }
    return whole;
  }

 private:
  bool has_all_rows() const { return rows() == x_.rows(); }

  RowWeights row_weights() const {
    if (weights_.size() == 0) return {nullptr, static_cast<double>(x_.rows())};
    return {weights_.data(), total_weight_};
  }

  void set_rows(const Vector& weights) {
    if (x_.rows() == 0) throw InputError("`x` has no rows.");
    if (weights.size() == 0) {
      kept_ = index_range(x_.rows());
      root_weight_ = Vector::Constant(rows(), 1 / std::sqrt(static_cast<double>(rows())));
      return;
    }
    check_weights(weights, x_.rows());
    weights_ = weights / weights.maxCoeff();
    total_weight_ = weights_.sum();
    given_weight_ = weights.sum();
    kept_.reserve((weights_.array() > 0).count());
    for (Index i = 0; i < x_.rows(); ++i) {
      if (weights_[i] > 0) kept_.push_back(i);
    }
    if (!has_all_rows()) {
      place_.assign(x_.rows(), -1);
      for (Index i = 0; i < rows(); ++i) place_[kept_[i]] = i;
    }
    root_weight_.resize(rows());
    for (Index i = 0; i < rows(); ++i) {
      root_weight_[i] = std::sqrt(weights_[kept_[i]] / total_weight_);
    }
  }

  void set_columns(const std::vector<Moments>& moments, bool keeps_constants) {
    for (Index j = 0; scaling_.standardize && !scaling_.intercept && j < cols(); ++j) {
      if (moments[j].spread == 0 && moments[j].mean != 0) free_constants_.push_back(j);
    }
    if (!keeps_constants && !free_constants_.empty()) {
      intercept_column_ = free_constants_.front();
      free_constants_.clear();
    }
    centre_ = shift_ = remainder_ = factor_ = norm_ = Vector::Zero(cols());
    for (Index j = 0; j < cols(); ++j) set_column(j, moments[j]);
    has_shifts_ = (shift_.array() != 0).any();
  }

  void set_column(Index j, const Moments& moments) {
    if (is_centred()) {
      centre_[j] = moments.mean;
      if (std::abs(moments.mean) > moments.spread) shift_[j] = moments.mean;
      remainder_[j] = (moments.mean - shift_[j]) + moments.remainder;
    }
    const double size = is_centred() ? moments.spread : moments.root_mean_square();
    if (size == 0) return;
    factor_[j] = !scaling_.standardize ? 1 : 1 / (moments.spread > 0 ? moments.spread : size);
    norm_[j] = factor_[j] * size;
  }

  Selection select(const Indices& columns, Vector& shifts) const {
    if (!has_shifts_) return {columns.data(), nullptr, size_of(columns)};
    shifts = pick(shift_, columns);
    return {columns.data(), shifts.data(), size_of(columns)};
  }

  const Matrix& x_;
  Runtime& runtime_;
  Scaling scaling_;
  Indices all_, kept_, free_constants_;
  Index intercept_column_ = -1;
  // Where some have no weight, each row's position among the kept ones, or -1.
  Indices place_;
  Vector weights_, root_weight_, ones_;
  double total_weight_ = 0, given_weight_ = 0;
  Vector centre_, factor_, norm_;
  // A mean that exceeds its column's spread is a shift, taken from each entry to keep its digits.
  // What remains of the mean is taken from whole products, which keeps sparse columns sparse.
  Vector shift_, remainder_;
  bool has_shifts_ = false;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_DESIGN_H_
