// Cross-validation of tall data from one pass over X. Each fold's rows are reduced to a stream's
// summary, the others' summaries merge into its training set, and that is solved on p + 2 rows.
#ifndef INTERPOLASSO_VALIDATION_FOLD_SUMMARIES_H_
#define INTERPOLASSO_VALIDATION_FOLD_SUMMARIES_H_

#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/rounding.h"
#include "interpolasso/base/tuning.h"
#include "interpolasso/design/data_scale.h"
#include "interpolasso/path/options.h"
#include "interpolasso/stream/stand_in.h"
#include "interpolasso/validation/row_blocks.h"

namespace interpolasso::validation {

// Whether merging costs less than the pass, and the pass less than solving each fold on its rows.
inline bool is_worth_summarising(const Matrix& x, Index folds, Index solutions) {
  return x.rows() >=
             folds * (tuning::kSummarySpareRows + tuning::kSummaryRowsPerColumn * x.cols()) &&
         x.cols() <= tuning::kSummaryColumnsPerSolution * solutions && !is_thinly_stored(x);
}

inline RowSummary empty_summary(Index columns) {
  const Vector zeros = Vector::Zero(columns + 1);
  return {{0, zeros, zeros}, Block::Zero(columns + 1, columns + 1)};
}

inline RowSummary summarise_rows(const Matrix& x, const VectorView& y, const Vector& weights,
                                 const Indices& rows, Runtime& runtime) {
  RowSummary summary = empty_summary(x.cols());
  const auto add = [&](const Indices& part, const Matrix& block) {
    add_rows(summary, block, row_values(y, part), row_values(weights, part), 1, runtime);
  };
  for_each_row_block(x, rows, index_range(x.cols()), 0, runtime, add);
  return summary;
}

// For each of the folds, which share out the rows, the summary of all the others, and last that of
// all rows. Weights are at most 1. Gives none where a summary would forget the lightest rows, or
// find a block out of scale.
inline std::vector<RowSummary> training_summaries(const Matrix& x, const VectorView& y,
                                                  const Vector& weights,
                                                  const std::vector<Indices>& folds,
                                                  Runtime& runtime) {
  if ((weights.array() > 0 && weights.array() < rounding::kLightestSummarised).any()) return {};
  const Index count = size_of(folds);
  std::vector<RowSummary> own(count), training(count + 1, empty_summary(x.cols()));
  try {
    runtime.for_each_job(count, [&](Index k, Runtime& single) {
      own[k] = summarise_rows(x, y, weights, folds[k], single);
    });
  } catch (const LimitError&) {
    return {};
  }
  for (Index k = 1; k <= count; ++k) {
    training[k] = training[k - 1];
    merge(training[k], own[k - 1], runtime);
  }
  RowSummary later = empty_summary(x.cols());
  for (Index k = count - 1; k > 0; --k) {
    merge(later, own[k], runtime);
    merge(training[k - 1], later, runtime);
  }
  return training;
}

// Whether each column is exactly constant, or far from constant and from the span of those before
// it. Then no decision about rank or scale can differ from the one that the rows would give.
inline bool is_well_conditioned(const RowSummary& summary) {
  for (Index j = 0; j + 1 < summary.factor.cols(); ++j) {
    const double spread = summary.factor.col(j).norm();
    const bool clear =
        std::abs(summary.factor(j, j)) > rounding::kLeastSummaryDistance * spread &&
        spread > rounding::kLeastSummaryVariation * std::abs(summary.centre.mean[j]) +
                     rounding::kLeastSummarySpread;
    if (spread > 0 && !clear) return false;
  }
  return true;
}

// The path of the rows, up to `seen` of them, that were summarised. `options` has no weights.
inline LassoPath solve_summary(const RowSummary& summary, Index seen, const LassoOptions& options,
                               const LassoSolver& solve_lasso, Runtime& runtime) {
  const Vector& mean = summary.centre.mean;
  const Index p = mean.size() - 1;
  Block rows = stand_in_rows(summary, static_cast<double>(seen), runtime);
  if (!options.intercept) rows.rowwise() += mean.transpose();
  LassoPath path =
      solve_lasso(DenseMatrix(rows.data(), rows.rows(), p), rows.col(p), options, runtime);
  for (Index k = 0; options.intercept && k < size_of(path.beta); ++k) {
    path.intercept[k] = intercept_through(mean, mean[p], path.beta[k]);
  }
  return path;
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_FOLD_SUMMARIES_H_
