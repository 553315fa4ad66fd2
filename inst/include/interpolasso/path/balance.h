// Where only differences between predictors count, a column's K coefficients can be shifted
// together. Without a penalty any shift is as good, and under the Lasso with an even K any between
// the two middle values. As in glmnet, the first are centred on their mean and the second on their
// median.
#ifndef INTERPOLASSO_PATH_BALANCE_H_
#define INTERPOLASSO_PATH_BALANCE_H_

#include <algorithm>
#include <numeric>
#include <vector>

#include "interpolasso/solvers/newton/lane.h"

namespace interpolasso::lasso::newton {

inline Vector balanced(const WorkingSet& set, const Lane& lane) {
  Vector beta = lane.best().beta;
  const Index count = set.model.predictors();
  if (!set.model.loss.is_shift_invariant()) return beta;
  const Penalty& penalty = lane.penalty();
  struct Entry {
    Index column, slot, block;
    bool operator<(const Entry& other) const { return column < other.column; }
  };
  std::vector<Entry> entries;
  penalty.for_each_block([&](Index b, Index first, Index size) {
    for (Index slot = first; slot < first + size; ++slot) {
      entries.push_back({set.in_slot(slot).column, slot, b});
    }
  });
  std::sort(entries.begin(), entries.end());
  std::vector<double> values(count);
  for (Index first = 0; first + count <= size_of(entries); ++first) {
    const Entry* own = &entries[first];
    if (own[count - 1].column != own->column) continue;
    const bool is_free = lane.lambda() == 0 || penalty.is_unpenalised(own->block);
    const bool is_lasso = penalty.size(own->block) == 1 && penalty.ridge[own->block] == 0;
    if (!is_free && !is_lasso) continue;
    for (Index k = 0; k < count; ++k) values[k] = beta[own[k].slot];
    std::sort(values.begin(), values.end());
    const double centre =
        is_free ? std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count)
                : (values[(count - 1) / 2] + values[count / 2]) / 2;
    const double lower = penalty.lower[own->slot], upper = penalty.upper[own->slot];
    const double shift = std::min(std::max(centre, values.back() - upper), values.front() - lower);
    for (Index k = 0; k < count; ++k)
      beta[own[k].slot] = std::clamp(beta[own[k].slot] - shift, lower, upper);
  }
  return beta;
}

}  // namespace interpolasso::lasso::newton

#endif  // INTERPOLASSO_PATH_BALANCE_H_
