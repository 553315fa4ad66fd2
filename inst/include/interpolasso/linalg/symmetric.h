// A symmetric matrix that stores its lower triangle as strips of rows, each with its whole square
// on the diagonal. It takes half the memory and half the arithmetic of a full one, and grows
// without a copy.
#ifndef INTERPOLASSO_LINALG_SYMMETRIC_H_
#define INTERPOLASSO_LINALG_SYMMETRIC_H_

#include <algorithm>
#include <vector>

#include "interpolasso/base/aligned_block.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/linalg/products.h"

namespace interpolasso {

class SymmetricMatrix {
 public:
  Index size() const { return size_; }

  // Entries of new rows must be set before they are read, unless the matrix was never larger: then
  // they are 0. `what` names the matrix if it does not fit in memory.
  void resize(Index size, const char* what) {
    if (size > size_of(strips_) * kRows) require_memory(static_cast<double>(entries(size)), what);
    for (Index b = size_of(strips_); b < ceil_divide(size, kRows); ++b) {
      strips_.emplace_back(strip_entries(b));
      std::fill_n(strip(b), strip_entries(b), 0.0);
    }
    size_ = size;
    if (padded_size() > vectors_.stride()) vectors_ = AlignedBlock(2 * padded_size(), 2, what);
  }

  double diagonal(Index i) const { return strip(i / kRows)[i * kRows + i % kRows]; }

  void set_diagonal(Index i, double value) { strip(i / kRows)[i * kRows + i % kRows] = value; }

  void copy_column(Index j, double* out) const {
    visit_column(j, [out](Index i, const double& entry) { out[i] = entry; });
  }

  // Sets row j too.
  void set_column(Index j, const double* values) {
    visit_column(j, [values](Index i, double& entry) { entry = values[i]; });
    const Index first = j / kRows * kRows;
    std::copy(values + first, values + std::min(size_, first + kRows),
              strip(j / kRows) + j * kRows);
  }

  // Sets as many of the last rows as `columns` has columns.
  void set_last_rows(const BlockView& columns) {
    const Index first = size_ - columns.cols();
    for (Index b = first / kRows; b < strip_count(); ++b) {
      const Index begin = std::max(first, b * kRows), end = std::min(size_, (b + 1) * kRows);
      Strip entries(strip(b), kRows, end);
      entries.middleRows(begin - b * kRows, end - begin) =
          columns.block(0, begin - first, end, end - begin).transpose();
      entries.block(0, begin, begin - b * kRows, end - begin) =
          columns.block(b * kRows, begin - first, begin - b * kRows, end - begin);
    }
  }

  // S <- diag(factor) S diag(factor).
  void scale(const Vector& factor) {
    const Vector padded = pad(factor);
    for (Index b = 0; b < strip_count(); ++b) {
      for (Index j = 0; j < (b + 1) * kRows; ++j) {
        kernels::active().rescale(kRows, padded[j], 0, padded.data(), padded.data() + b * kRows,
                                  strip(b) + j * kRows);
      }
    }
  }

  // S += V diag(weight) V', once the rows and columns `cleared` are set to 0. V is given as its
  // transpose, and should have few enough columns that a strip of it stays in the first cache.
  void add_outer(const kernels::Strided& v_transposed, const VectorView& weight, Runtime& runtime,
                 const Indices& cleared = {}) {
    const Index depth = weight.size(), count = strip_count(), length = kRows * depth;
    const Scratch storage(2 * count * length);
    double *left = storage.data(), *right = left + count * length;
    for (Index b = 0; b < count; ++b) {
      pack(v_transposed, b, depth, left + b * length);
      Strip(right + b * length, kRows, depth) =
          Strip(left + b * length, kRows, depth) * weight.asDiagonal();
    }
    const auto update = [&](Index b) {
      clear_in_strip(b, cleared);
      for (Index c = 0; c <= b; ++c) {
        kernels::active().strip_outer(std::min(kRows, size_ - b * kRows), depth, left + b * length,
                                      right + c * length, square(b, c),
                                      square(b, std::min(c + 1, b)));
      }
    };
    // A short strip and a long one make a piece of even size.
    const double cost = product_cost(static_cast<double>(entries(size_)), depth);
    runtime.split(ceil_divide(count, 2), 1, cost, [&](Index begin, Index end) {
      for (Index b = begin; b < end; ++b) {
        update(b);
        if (count - 1 - b > b) update(count - 1 - b);
      }
    });
  }

  // out = S x, where `out` may be x. Each call starts with the strips that the one before left in
  // the cache.
  void multiply(const double* x, double* out) {
    double *padded = vectors_.col(0), *product = vectors_.col(1);
    std::fill(std::copy_n(x, size_, padded), padded + padded_size(), 0.0);
    std::fill_n(product, padded_size(), 0.0);
    runs_backward_ = !runs_backward_;
    for (Index k = 0; k < strip_count(); ++k) {
      const Index b = runs_backward_ ? strip_count() - 1 - k : k;
      kernels::active().strip_symmetric(b * kRows, strip(b), padded, product);
    }
    std::copy_n(product, size_, out);
  }

  Block times(const BlockView& x, Runtime& runtime) {
    Block result = Block::Zero(size_, x.cols());
    if (x.cols() > tuning::kMostSingleProducts) {
      add_product(index_range(size_), x, 1, result, runtime);
      return result;
    }
    for (Index k = 0; k < x.cols(); ++k) multiply(x.col(k).data(), result.col(k).data());
    return result;
  }

  // out += alpha S[, rows] x.
  void add_product(const Indices& rows, const BlockView& x, double alpha, BlockSpan out,
                   Runtime& runtime) const {
    const Index length = padded_size() * kRows;
    const Scratch storage(ceil_divide(x.cols(), kRows) * length);
    for (Index first = 0; first < x.cols(); first += kRows) {
      const Index width = std::min(kRows, x.cols() - first);
      Strip turned(storage.data() + first / kRows * length, kRows, padded_size());
      turned.setZero();
      for (Index i = 0; i < size_of(rows); ++i) {
        for (Index k = 0; k < width; ++k) turned(k, rows[i]) = alpha * x(i, first + k);
      }
    }
    const double cost = product_cost(static_cast<double>(size_ * size_), x.cols());
    runtime.split(strip_count(), 1, cost, [&](Index begin, Index end) {
      for (Index b = begin; b < end; ++b) {
        const Index height = std::min(kRows, size_ - b * kRows);
        for (Index first = 0; first < x.cols(); first += kRows) {
          const Index width = std::min(kRows, x.cols() - first);
          alignas(64) double sums[kRows * kRows] = {};
          add_turned_product(b, width, storage.data() + first / kRows * length, sums);
          out.block(b * kRows, first, height, width) +=
              Strip(sums, kRows, kRows).topLeftCorner(width, height).transpose();
        }
      }
    });
  }

  // The strips one after the other, which is entries(size()) numbers.
  static Index entries(Index size) {
    const Index count = ceil_divide(size, kRows);
    return count * (count + 1) / 2 * kRows * kRows;
  }
  void save(double* out) const {
    for (Index b = 0; b < strip_count(); ++b) out = std::copy_n(strip(b), strip_entries(b), out);
  }
  void load(const double* saved) {
    for (Index b = 0; b < strip_count(); saved += strip_entries(b++)) {
      std::copy_n(saved, strip_entries(b), strip(b));
    }
  }

 private:
  static constexpr Index kRows = kernels::kStripRows;
  using Strip = Eigen::Map<Eigen::Matrix<double, kRows, Eigen::Dynamic>>;

  static Index strip_entries(Index b) { return (b + 1) * kRows * kRows; }
  Index strip_count() const { return ceil_divide(size_, kRows); }
  Index padded_size() const { return strip_count() * kRows; }
  double* strip(Index b) const { return strips_[b].data(); }
  double* square(Index b, Index c) const { return strip(b) + c * kRows * kRows; }

  Vector pad(const Vector& values) const {
    Vector padded = Vector::Zero(padded_size());
    padded.head(size_) = values;
    return padded;
  }

  // Calls visit(i, entry) along row j to the end of its square, and then down column j.
  template <typename Visit>
  void visit_column(Index j, const Visit& visit) const {
    const Index b = j / kRows;
    double* row = strip(b) + j % kRows;
    for (Index i = 0; i < std::min(size_, (b + 1) * kRows); ++i) visit(i, row[i * kRows]);
    for (Index c = b + 1; c < strip_count(); ++c) {
      double* column = strip(c) + j * kRows;
      const Index first = c * kRows, height = std::min(kRows, size_ - first);
      for (Index i = 0; i < height; ++i) visit(first + i, column[i]);
    }
  }

  void clear_in_strip(Index b, const Indices& cleared) const {
    Strip entries(strip(b), kRows, (b + 1) * kRows);
    for (const Index j : cleared) {
      if (j < entries.cols()) entries.col(j).setZero();
      if (j / kRows == b) entries.row(j % kRows).setZero();
    }
  }

  // Strip b of V, filled up with zeros.
  void pack(const kernels::Strided& v_transposed, Index b, Index depth, double* out) const {
    const Index height = std::min(kRows, size_ - b * kRows), step = v_transposed.column_step;
    for (Index k = 0; k < depth; ++k, out += kRows) {
      const double* from = v_transposed.data + k * v_transposed.row_step + b * kRows * step;
      if (step == 1 && height == kRows) {
        Strip(out, kRows, 1) = Eigen::Matrix<double, kRows, 1>::Map(from);
      } else {
        for (Index i = 0; i < kRows; ++i) out[i] = i < height ? from[i * step] : 0;
      }
    }
  }

  // sums += x' times the columns of S in strip b, where `turned` is `width` rows of x' as a strip.
  void add_turned_product(Index b, Index width, const double* turned, double* sums) const {
    constexpr Index kSquare = kRows * kRows, kSquaresAtOnce = 2;
    const kernels::Table& kernel = kernels::active();
    const Index last = strip_count() - 1;
    for (Index c = 0; c <= b; c += kSquaresAtOnce) {
      kernel.strip_outer(width, std::min(kSquaresAtOnce, b + 1 - c) * kRows, turned + c * kSquare,
                         square(b, c), sums, square(b, std::min(c + kSquaresAtOnce, b)));
    }
    for (Index c = b + 1; c <= last; ++c) {
      kernel.strip_product(width, turned + c * kSquare, square(c, b), sums,
                           square(std::min(c + 1, last), b));
    }
  }

  std::vector<Scratch> strips_;
  // Room for the operand and the result of multiply().
  AlignedBlock vectors_;
  Index size_ = 0;
  bool runs_backward_ = false;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_LINALG_SYMMETRIC_H_
