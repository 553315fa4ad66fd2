// Chunks of any kind, one below the other or side by side, so that an updated fit never copies X.
#ifndef INTERPOLASSO_DESIGN_STACKED_MATRIX_H_
#define INTERPOLASSO_DESIGN_STACKED_MATRIX_H_

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "interpolasso/base/errors.h"
#include "interpolasso/design/matrix.h"
#include "interpolasso/design/subselection.h"

namespace interpolasso {

using Chunks = std::vector<std::unique_ptr<Matrix>>;

class StackedMatrix : public Matrix {
 public:
  double stored() const override { return stored_; }

 protected:
  using Extent = Index (Matrix::*)() const;

  StackedMatrix(Chunks chunks, Extent along, Extent across) : chunks_(std::move(chunks)) {
    if (chunks_.empty()) throw InputError("`x` has no chunks.");
    breadth_ = (*chunks_[0].*across)();
    for (const std::unique_ptr<Matrix>& chunk : chunks_) {
      if ((*chunk.*across)() != breadth_)
        throw InputError("The chunks of `x` do not fit together.");
      first_.push_back(first_.back() + (*chunk.*along)());
      stored_ += chunk->stored();
    }
  }

  Index chunk_count() const { return size_of(chunks_); }
  const Matrix& chunk(Index k) const { return *chunks_[k]; }
  // Where a chunk starts, along the stack.
  Index first(Index k) const { return first_[k]; }
  Index length() const { return first_.back(); }
  Index breadth() const { return breadth_; }
  Index chunk_of(Index position) const {
    return std::upper_bound(first_.begin(), first_.end(), position) - first_.begin() - 1;
  }

 private:
  Chunks chunks_;
  Indices first_{0};
  Index breadth_ = 0;
  double stored_ = 0;
};

class RowStack final : public StackedMatrix {
 public:
  explicit RowStack(Chunks chunks)
      : StackedMatrix(std::move(chunks), &Matrix::rows, &Matrix::cols) {}

  Index rows() const override { return length(); }
  Index cols() const override { return breadth(); }

  double entry(Index row, Index column) const override {
    const Index k = chunk_of(row);
    return chunk(k).entry(row - first(k), column);
  }

  void copy_column(Index column, double* out) const override {
    for (Index k = 0; k < chunk_count(); ++k) chunk(k).copy_column(column, out + first(k));
  }

  void append_nonzeros(Index column, SparseVector& out) const override {
    for (Index k = 0; k < chunk_count(); ++k) {
      const Index before = size_of(out.index);
      chunk(k).append_nonzeros(column, out);
      for (Index i = before; i < size_of(out.index); ++i) out.index[i] += first(k);
    }
  }

  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    kernels::Sums total;
    for (Index k = 0; k < chunk_count(); ++k) {
      const double* values = weights.values != nullptr ? weights.values + first(k) : nullptr;
      const kernels::Sums part = chunk(k).sums(column, shift, {values, weights.total});
      total.linear += part.linear;
      total.square += part.square;
    }
    return total;
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    for (Index k = 0; k < chunk_count(); ++k) {
      runtime.poll();
      chunk(k).add_cross(selection, r.middleRows(first(k), chunk(k).rows()), out, runtime);
    }
  }

  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    for (Index k = 0; k < chunk_count(); ++k) {
      runtime.poll();
      chunk(k).add_product(selection, b, out.middleRows(first(k), chunk(k).rows()), runtime);
    }
  }
};

class ColumnStack final : public StackedMatrix {
 public:
  explicit ColumnStack(Chunks chunks)
      : StackedMatrix(std::move(chunks), &Matrix::cols, &Matrix::rows) {}

  Index rows() const override { return breadth(); }
  Index cols() const override { return length(); }

  double entry(Index row, Index column) const override {
    const Index k = chunk_of(column);
    return chunk(k).entry(row, column - first(k));
  }

  void copy_column(Index column, double* out) const override {
    const Index k = chunk_of(column);
    chunk(k).copy_column(column - first(k), out);
  }

  void append_nonzeros(Index column, SparseVector& out) const override {
    const Index k = chunk_of(column);
    chunk(k).append_nonzeros(column - first(k), out);
  }

  kernels::Sums sums(Index column, double shift, const RowWeights& weights) const override {
    const Index k = chunk_of(column);
    return chunk(k).sums(column - first(k), shift, weights);
  }

  void add_cross(const Selection& selection, const BlockView& r, BlockSpan out,
                 Runtime& runtime) const override {
    const std::vector<Subselection> parts = by_chunk(selection);
    for (Index k = 0; k < chunk_count(); ++k) {
      if (parts[k].size() == 0) continue;
      runtime.poll();
      Block products = Block::Zero(parts[k].size(), r.cols());
      chunk(k).add_cross(parts[k].selection(), r, products, runtime);
      parts[k].add_rows(products, out);
    }
  }

  void add_product(const Selection& selection, const BlockView& b, BlockSpan out,
                   Runtime& runtime) const override {
    const std::vector<Subselection> parts = by_chunk(selection);
    for (Index k = 0; k < chunk_count(); ++k) {
      if (parts[k].size() == 0) continue;
      runtime.poll();
      chunk(k).add_product(parts[k].selection(), parts[k].take_rows(b), out, runtime);
    }
  }

 private:
  std::vector<Subselection> by_chunk(const Selection& selection) const {
    std::vector<Subselection> parts(chunk_count());
    for (Index i = 0; i < selection.count; ++i) {
      const Index k = chunk_of(selection.index[i]);
      parts[k].add(selection, i, first(k));
    }
    return parts;
  }
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_STACKED_MATRIX_H_
