// The sparse parts u_j of some of a design's columns (see Design::sparse_column), row by row. It
// starts empty, with room for those columns.
#ifndef INTERPOLASSO_DESIGN_SPARSE_ROWS_H_
#define INTERPOLASSO_DESIGN_SPARSE_ROWS_H_

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "interpolasso/design/design.h"

namespace interpolasso {

class SparseRows {
 public:
  SparseRows(const Design& design, const Indices& columns) : rows_(design.rows()) {
    std::vector<int> counts(design.rows());
    SparseVector column;
    for (const Index j : columns) {
      design.sparse_column(j, column);
      for (const Index i : column.index) ++counts[i];
      design.runtime().poll();
    }
    const Index total = std::accumulate(counts.begin(), counts.end(), Index{0});
    require_memory(2 * static_cast<double>(total), "The rows of `x`");
    entries_.reset(new Entry[total]);
    Entry* next = entries_.get();
    for (Index i = 0; i < design.rows(); next += counts[i++]) rows_[i] = {next, next};
  }

  // Takes the places [begin, end) of a column under the name j. Unless `sums` is null, it first
  // gets their products with the columns taken before.
  void take(Index j, const SparseVector& column, Index begin, Index end, double* sums) {
    for (Index k = begin; k < end; ++k) {
      Row& row = row_of(column, k);
      if (sums != nullptr) add_row(row, column.value[k], sums);
      *row.end++ = {static_cast<int>(j), column.value[k]};
    }
  }

  // sums_j += u_j' diag(weight) column, for the columns taken.
  void add_products(const SparseVector& column, const Vector& weight, double* sums) {
    for (Index k = 0; k < size_of(column.index); ++k) {
      add_row(row_of(column, k), weight[column.index[k]] * column.value[k], sums);
    }
  }

 private:
  // Memory traffic bounds the time, so an entry has no padding.
  struct __attribute__((packed)) Entry {
    int column;
    double value;
  };
  struct Row {
    Entry *begin, *end;
  };

  // The row of a column's k-th nonzero. Those of later ones are fetched meanwhile.
  Row& row_of(const SparseVector& column, Index k) {
    constexpr Index kAhead = 12;
    const Index last = size_of(column.index) - 1;
    __builtin_prefetch(&rows_[column.index[std::min(k + 2 * kAhead, last)]]);
    const Row& upcoming = rows_[column.index[std::min(k + kAhead, last)]];
    __builtin_prefetch(upcoming.begin);
    __builtin_prefetch(upcoming.begin + (upcoming.end - upcoming.begin) / 2);
    __builtin_prefetch(upcoming.end);
    return rows_[column.index[k]];
  }

  static void add_row(const Row& row, double factor, double* sums) {
    for (const Entry* at = row.begin; at != row.end; ++at) sums[at->column] += factor * at->value;
  }

  std::vector<Row> rows_;
  std::unique_ptr<Entry[]> entries_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_SPARSE_ROWS_H_
