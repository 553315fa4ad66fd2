// A range of rows of a matrix in compressed sparse column form, which someone else owns.
#ifndef INTERPOLASSO_DESIGN_SPARSE_MATRIX_H_
#define INTERPOLASSO_DESIGN_SPARSE_MATRIX_H_

#include <algorithm>
#include <array>
#include <vector>

#include "interpolasso/design/expanded_matrix.h"
#include "interpolasso/design/subselection.h"
#include "interpolasso/linalg/panel.h"

namespace interpolasso {

// Column j has entries start[j] to start[j + 1] - 1, whose rows count from 0 and increase.
struct CompressedColumns {
  const int* start;
  const int* row;
  const double* value;
  Index rows, cols;
};

class SparseMatrix final : public ExpandedMatrix {
 public:
  explicit SparseMatrix(const CompressedColumns& x)
      : x_(x), rows_(x.rows), begin_(x.start), end_(x.start + 1), stored_(x.start[x.cols]) {}

  SparseMatrix(const CompressedColumns& x, Index first_row, Index rows) : SparseMatrix(x) {
    if (rows == x.rows) return;
    first_row_ = first_row;
    rows_ = rows;
    stored_ = 0;
    bounds_.resize(2 * x.cols);
    for (Index j = 0; j < x.cols; ++j) {
      const int* begin = std::lower_bound(x.row + x.start[j], x.row + x.start[j + 1], first_row);
      const int* end = std::lower_bound(begin, x.row + x.start[j + 1], first_row + rows);
      bounds_[j] = static_cast<int>(begin - x.row);
      bounds_[x.cols + j] = static_cast<int>(end - x.row);
      stored_ += end - begin;
    }
    begin_ = bounds_.data();
    end_ = begin_ + x.cols;
  }
  SparseMatrix(const SparseMatrix&) = delete;
  SparseMatrix& operator=(const SparseMatrix&) = delete;

  Index rows() const override { return rows_; }
  Index cols() const override { return x_.cols; }
  double stored() const override { return static_cast<double>(stored_); }

  double entry(Index row, Index column) const override {
    const kernels::Entries a = entries(column);
    const Index k = std::lower_bound(a.row, a.row + a.count, row + first_row_) - a.row;
    return k < a.count && a.row[k] == row + first_row_ ? a.value[k] : 0;
  }

  void copy_column(Index column, double* out) const override {
    const kernels::Entries a = entries(column);
    std::fill_n(out, rows_, 0.0);
    for (Index k = 0; k < a.count; ++k) out[a.row[k] - first_row_] = a.value[k];
  }

  void copy_segment(Index column, Index first, Index count, double* out) const override {
    const kernels::Entries a = entries(column);
    const Index begin = first + first_row_;
    std::fill_n(out, count, 0.0);
    Index k = std::lower_bound(a.row, a.row + a.count, begin) - a.row;
    for (; k < a.count && a.row[k] < begin + count; ++k) out[a.row[k] - begin] = a.value[k];
  }

  void append_nonzeros(Index column, SparseVector& out) const override {
    const kernels::Entries a = entries(column);
    const auto added = out.index.insert(out.index.end(), a.row, a.row + a.count);
    if (first_row_ != 0) std::for_each(added, out.index.end(), [&](Index& i) { i -= first_row_; });
    out.value.insert(out.value.end(), a.value, a.value + a.count);
  }

  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    const kernels::Entries a = entries(column);
    if (weights.values == nullptr) {
      const kernels::Sums sums = kernels::active().sums(a.count, a.value, shift, nullptr);
      const auto zeros = static_cast<double>(rows_ - a.count);
      return {sums.linear - zeros * shift, sums.square + zeros * shift * shift};
    }
    // Finding the weight of the zeros by subtraction would leave a constant column some spread.
    if (shift != 0) return ExpandedMatrix::sums(column, shift, weights);
    kernels::Sums sums;
    for (Index k = 0; k < a.count; ++k) {
      const double weighted = weights.values[a.row[k] - first_row_] * a.value[k];
      sums.linear += weighted;
      sums.square += weighted * a.value[k];
    }
    return sums;
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    for (Index first = 0; first < r.cols(); first += kernels::kWidePanel) {
      const Index width = std::min(kernels::kWidePanel, r.cols() - first);
      if (width == 1) {
        cross_vector(selection, r.col(first).data(), out.col(first).data(), runtime);
      } else {
        cross_panel(selection, r.middleCols(first, width), out.middleCols(first, width), runtime);
      }
      runtime.poll();
    }
    const Subselection shifted = shifted_columns(selection);
    if (shifted.size() == 0) return;
    Block products = Block::Zero(shifted.size(), r.cols());
    ExpandedMatrix::add_cross(shifted.selection(), r, products, runtime);
    shifted.add_rows(products, out);
  }

  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    for (Index first = 0; first < b.cols(); first += kernels::kWidePanel) {
      const Index width = std::min(kernels::kWidePanel, b.cols() - first);
      // Clearing and turning a panel pays only if the columns reach most of its rows.
      if (width > 1 && entries_in(selection) > static_cast<double>(2 * rows_)) {
        combine_panel(selection, b.middleCols(first, width), out.middleCols(first, width));
      } else {
        for (Index k = first; k < first + width; ++k) {
          combine_vector(selection, b.col(k).data(), out.col(k).data());
        }
      }
      runtime.poll();
    }
    const Subselection shifted = shifted_columns(selection);
    if (shifted.size() == 0) return;
    ExpandedMatrix::add_product(shifted.selection(), shifted.take_rows(b), out, runtime);
  }

 private:
  // The products of this many columns with a panel stay in the first cache.
  static constexpr Index kRun = 64;

  kernels::Entries entries(Index column) const {
    return {x_.row + begin_[column], x_.value + begin_[column], end_[column] - begin_[column]};
  }

  static bool is_shifted(const Selection& selection, Index i) {
    return selection.shift != nullptr && selection.shift[i] != 0;
  }

  static Subselection shifted_columns(const Selection& selection) {
    Subselection shifted;
    for (Index i = 0; selection.shift != nullptr && i < selection.count; ++i) {
      if (is_shifted(selection, i)) shifted.add(selection, i);
    }
    return shifted;
  }

  // An estimate, as if all columns were equally full.
  double entries_in(const Selection& selection) const {
    return stored() * static_cast<double>(selection.count) / static_cast<double>(cols() + 1);
  }

  void cross_vector(const Selection& selection, const double* r, double* out,
                    Runtime& runtime) const {
    const double cost = product_cost(entries_in(selection), 1);
    runtime.split(selection.count, kSplitUnit, cost, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        if (is_shifted(selection, i)) continue;
        const kernels::Entries a = entries(selection.index[i]);
        double sum = 0;
        for (Index k = 0; k < a.count; ++k) sum += a.value[k] * r[a.row[k] - first_row_];
        out[i] += sum;
      }
    });
  }

  // Calls visit(first, count, columns) on runs of the selection, where shifted columns are empty.
  template <typename Visit>
  void for_each_run(const Selection& selection, Index begin, Index end, const Visit& visit) const {
    std::array<kernels::Entries, kRun> columns{};
    for (Index first = begin; first < end; first += kRun) {
      const Index count = std::min(kRun, end - first);
      for (Index i = 0; i < count; ++i) {
        columns[i] = entries(selection.index[first + i]);
        if (is_shifted(selection, first + i)) columns[i].count = 0;
      }
      visit(first, count, columns.data());
    }
  }

  void cross_panel(const Selection& selection, const BlockView& r, BlockSpan out,
                   Runtime& runtime) const {
    Panel panel(first_row_ + rows_, r.cols());
    panel.set(r, first_row_);
    const double cost = product_cost(entries_in(selection), panel.width());
    runtime.split(selection.count, kSplitUnit, cost, [&](Index begin, Index end) {
      const Panel sums(kRun, r.cols());
      for_each_run(selection, begin, end, [&](Index first, Index count, const kernels::Entries* a) {
        kernels::active().gather(count, a, panel.width(), panel.data(), sums.data());
        sums.add_to(out.middleRows(first, count));
      });
    });
  }

  void combine_vector(const Selection& selection, const double* b, double* out) const {
    for (Index i = 0; i < selection.count; ++i) {
      const double factor = b[i];
      if (factor == 0 || is_shifted(selection, i)) continue;
      const kernels::Entries a = entries(selection.index[i]);
      for (Index k = 0; k < a.count; ++k) out[a.row[k] - first_row_] += factor * a.value[k];
    }
  }

  void combine_panel(const Selection& selection, const BlockView& b, BlockSpan out) const {
    Panel factors(kRun, b.cols());
    const Panel panel(first_row_ + rows_, b.cols());
    for_each_run(selection, 0, b.rows(), [&](Index first, Index count, const kernels::Entries* a) {
      factors.set(b.middleRows(first, count));
      kernels::active().scatter(count, a, panel.width(), factors.data(), panel.data());
    });
    panel.add_to(out, first_row_);
  }

  CompressedColumns x_;
  Index first_row_ = 0, rows_;
  // Each column's entries within the range of rows.
  const int *begin_, *end_;
  std::vector<int> bounds_;
  Index stored_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_SPARSE_MATRIX_H_
