// The linear predictors of a path on some rows of X, a block at a time.
#ifndef INTERPOLASSO_VALIDATION_PREDICTORS_H_
#define INTERPOLASSO_VALIDATION_PREDICTORS_H_

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpolasso/base/tuning.h"
#include "interpolasso/design/fitted_values.h"
#include "interpolasso/validation/row_blocks.h"

namespace interpolasso::validation {

// Each solution has `width` consecutive predictors.
struct Predictors {
  Index width = 1;
  std::vector<double> intercept{};
  std::vector<SparseVector> beta{};

  // Appends the predictors of one solution on p columns. One that does not exist predicts 0.
  void append(const Vector& intercepts, SparseVector joined, Index p) {
    for (Index k = 0; k < intercepts.size(); ++k) {
      intercept.push_back(std::isnan(intercepts[k]) ? 0 : intercepts[k]);
    }
    if (intercepts.size() == 1) return beta.push_back(std::move(joined));
    const Index first = size_of(beta);
    beta.resize(intercept.size());
    for (Index k = 0; k < size_of(joined.index); ++k) {
      SparseVector& own = beta[first + joined.index[k] / p];
      own.index.push_back(joined.index[k] % p);
      own.value.push_back(joined.value[k]);
    }
  }
};

// Calls visit(part, eta) for consecutive parts of `rows`, with the predictors [begin, end).
template <typename Visit>
void predict_blocks(const Matrix& x, const Indices& rows, const Predictors& path, Index begin,
                    Index end, Runtime& runtime, const Visit& visit) {
  const SparseVectors all = addresses_of(path.beta), betas(all.begin() + begin, all.begin() + end);
  const Indices used = support_union(betas);
  Indices place(x.cols());
  for (Index k = 0; k < size_of(used); ++k) place[used[k]] = k;
  Block eta;
  const auto predict_block = [&](const Indices& part, const Matrix& block) {
    eta.resize(block.rows(), end - begin);
    predict(block, &path.intercept[begin], betas, place, eta, runtime);
    visit(part, eta);
  };
  for_each_row_block(x, rows, used, end - begin, runtime, predict_block);
}

// Calls visit(part, first, eta) until each of `rows` has had the predictors of each solution. `eta`
// has those of the rows `part`, from the solution `first` on, and the visitor may change it. With
// `together`, each part is all of `rows`.
template <typename Visit>
void predict_rows(const Matrix& x, const Indices& rows, bool together, const Predictors& path,
                  Runtime& runtime, const Visit& visit) {
  const Index count = size_of(rows), columns = size_of(path.beta);
  if (columns == 0) return;
  // A very sparse X holds less in all its rows than a dense copy of these would.
  const bool gathers = count < x.rows() && x.stored() >= static_cast<double>(x.cols() * count);
  if (gathers && !together) {
    const auto visit_block = [&](const Indices& part, Block& eta) { visit(part, 0, eta); };
    return predict_blocks(x, rows, path, 0, columns, runtime, visit_block);
  }
  // Each run reads X again, so it is as long as a small share of X's memory allows.
  const auto room = static_cast<Index>(x.stored() * tuning::kFoldRunShare) / (count * path.width);
  const Index run = path.width * std::max(tuning::kShortestFoldRun, gathers ? room : 0);
  const SparseVectors betas = addresses_of(path.beta);
  Block eta, all;
  for (Index begin = 0; begin < columns; begin += run) {
    const Index end = std::min(begin + run, columns);
    if (gathers) {
      eta.resize(count, end - begin);
      Index top = 0;
      predict_blocks(x, rows, path, begin, end, runtime, [&](const Indices& part, Block& block) {
        eta.middleRows(top, size_of(part)) = block;
        top += size_of(part);
      });
    } else {
      all.resize(x.rows(), end - begin);
      predict(x, &path.intercept[begin], {betas.begin() + begin, betas.begin() + end}, {}, all,
              runtime);
      if (count < x.rows()) eta = row_block(all, rows);
    }
    visit(rows, begin / path.width, count < x.rows() ? eta : all);
  }
}

}  // namespace interpolasso::validation

#endif  // INTERPOLASSO_VALIDATION_PREDICTORS_H_
