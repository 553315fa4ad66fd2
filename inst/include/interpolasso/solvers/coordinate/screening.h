// Chooses the working set: the columns with a coefficient, and those whose correlation lies outside
//
//   share lambda [fall_j, rise_j]
//
// at some lambda, for a `share` close to 1.
#ifndef INTERPOLASSO_SOLVERS_COORDINATE_SCREENING_H_
#define INTERPOLASSO_SOLVERS_COORDINATE_SCREENING_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "interpolasso/solvers/coordinate/working_set.h"

namespace interpolasso::lasso::coordinate {

struct Revision {
  // Positions in the old set, and new columns.
  Indices kept, added;
  // Whether there was room for every candidate.
  bool complete = true;
  // The largest kkt of a column that was outside the set.
  double missed = 0;
};

// `correlation` has a row for every column of the design, and a column for each lambda. The columns
// that are `needed` have a coefficient. `skipped` flags those that must stay at 0, and may be
// empty.
inline Revision screen(const Problem& problem, const WorkingSet& set, const Indices& needed,
                       const std::vector<char>& skipped, const BlockView& correlation,
                       const VectorView& lambda, double share) {
  const ElasticNet& net = problem.net();
  const Index cols = problem.design.cols();
  const double retained = set.holds_gram() ? std::min(share, tuning::kGramKeptNear) : share;
  Revision revision;
  std::vector<char> wanted(cols);
  std::vector<double> excess(cols);
  for (Index lane = 0; lane < lambda.size(); ++lane) {
    const double* values = correlation.col(lane).data();
    for_each_outside(
        cols, values, retained * lambda[lane], net.fall.data(), net.rise.data(), [&](Index j) {
          wanted[j] = 1;
          if (set.position(j) >= 0 || (!skipped.empty() && skipped[j] != 0)) return;
          const double size = std::abs(values[j]), threshold = lambda[lane] * net.weight[j];
          excess[j] = std::max(excess[j], size - share * threshold);
          revision.missed = std::max(
              revision.missed, (size - threshold) / (lambda[lane] * problem.penalty->yardstick[j]));
        });
  }
  for (const Index j : needed) {
    wanted[j] = 1;
    excess[j] = 0;
    if (set.position(j) < 0) revision.added.push_back(j);
  }
  for (Index k = 0; k < set.size(); ++k) {
    if (wanted[set.columns()[k]] != 0) revision.kept.push_back(k);
  }
  std::vector<std::pair<double, Index>> candidates;
  for (Index j = 0; j < cols; ++j) {
    if (!(excess[j] > 0)) continue;
    if (net.weight[j] == 0) {
      revision.added.push_back(j);
    } else {
      candidates.emplace_back(-excess[j] / problem.design.norm()[j], j);
    }
  }
  // Among correlated columns nearly all may violate at once, while few will enter.
  const Index room = std::min(
      size_of(candidates), tuning::kLeastRoom + size_of(revision.kept) + size_of(revision.added));
  revision.complete = room == size_of(candidates);
  std::nth_element(candidates.begin(), candidates.begin() + room, candidates.end());
  for (Index k = 0; k < room; ++k) revision.added.push_back(candidates[k].second);
  std::sort(revision.added.begin(), revision.added.end());
  return revision;
}

}  // namespace interpolasso::lasso::coordinate

#endif  // INTERPOLASSO_SOLVERS_COORDINATE_SCREENING_H_
