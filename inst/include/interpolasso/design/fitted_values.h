// Products of X or A with many sparse coefficient vectors, whose indices must increase. Neighbours
// on a path share most of their columns, so one product on the union of their supports serves all.
#ifndef INTERPOLASSO_DESIGN_FITTED_VALUES_H_
#define INTERPOLASSO_DESIGN_FITTED_VALUES_H_

#include <algorithm>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/design.h"

namespace interpolasso {

using SparseVectors = std::vector<const SparseVector*>;

inline SparseVectors addresses_of(const std::vector<SparseVector>& betas) {
  SparseVectors addresses;
  addresses.reserve(betas.size());
  for (const SparseVector& beta : betas) addresses.push_back(&beta);
  return addresses;
}

inline Indices support_union(const SparseVectors& betas) {
  Indices support, merged;
  for (const SparseVector* beta : betas) {
    if (beta->index == support) continue;
    merged.resize(support.size() + beta->index.size());
    merged.erase(std::set_union(support.begin(), support.end(), beta->index.begin(),
                                beta->index.end(), merged.begin()),
                 merged.end());
    support.swap(merged);
  }
  return support;
}

// Calls multiply(support, values) unless every beta is 0. `values` has a row for each column in
// the union of the supports, and a column for each beta.
template <typename Multiply>
void on_support_union(const SparseVectors& betas, const Multiply& multiply) {
  Indices support = support_union(betas);
  if (support.empty()) return;
  Block values = Block::Zero(size_of(support), size_of(betas));
  for (Index k = 0; k < size_of(betas); ++k) {
    for (Index i = 0, row = 0; i < size_of(betas[k]->index); ++i, ++row) {
      while (support[row] != betas[k]->index[i]) ++row;
      values(row, k) = betas[k]->value[i];
    }
  }
  multiply(support, values);
}

// Column k of `out` loses A betas[k].
template <typename Columns>
void subtract_fits(const Columns& columns, const SparseVectors& betas, BlockSpan out) {
  on_support_union(betas, [&](const Indices& support, const Block& values) {
    columns.add_product(support, values, -1, out);
  });
}

// Column k of `out` becomes intercept[k] + X betas[k]. Only columns with a coefficient are read.
// Coefficient j belongs to column place[j] of X, or to column j if `place` is empty.
inline void predict(const Matrix& x, const double* intercept, const SparseVectors& betas,
                    const Indices& place, BlockSpan out, Runtime& runtime) {
  const auto predict_run = [&](Index begin, Index count) {
    for (Index k = begin; k < begin + count; ++k) {
      out.col(k).setConstant(intercept[k]);
      runtime.poll();
    }
    const auto multiply = [&](Indices& used, const Block& values) {
      for (Index& j : used) j = place.empty() ? j : place[j];
      x.add_product({used.data(), nullptr, size_of(used)}, values, out.middleCols(begin, count),
                    runtime);
    };
    on_support_union({betas.begin() + begin, betas.begin() + begin + count}, multiply);
    runtime.poll();
  };
  for (Index begin = 0; begin < out.cols() && x.rows() > 0; begin += tuning::kPredictedTogether) {
    const Index count = std::min(tuning::kPredictedTogether, out.cols() - begin);
    predict_run(begin, count);
    if (count == 1 || out.middleCols(begin, count).allFinite()) continue;
    // A missing value must spoil only the solutions that use its column.
    for (Index k = begin; k < begin + count; ++k) predict_run(k, 1);
  }
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_FITTED_VALUES_H_
