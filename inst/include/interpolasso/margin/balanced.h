// The l2 problem in units that make all columns and rows alike. Its margin is of no use, but it has
// the best chance to tell whether there is one.
#ifndef INTERPOLASSO_MARGIN_BALANCED_H_
#define INTERPOLASSO_MARGIN_BALANCED_H_

#include "interpolasso/margin/dual_active_set.h"

namespace interpolasso {

// Solves these rows alone. The others get a u of 0.
inline Separator separate_balanced_rows(const LabelledPoints& points, const Indices& rows,
                                        Runtime& runtime) {
  const Index p = points.x.cols();
  LabelledPoints balanced{Block::Ones(size_of(rows), p + static_cast<Index>(points.intercept)),
                          pick(points.y, rows), false};
  for (Index j = 0; j < p; ++j) {
    for (Index k = 0; k < size_of(rows); ++k) balanced.x(k, j) = points.x(rows[k], j);
    runtime.poll();
  }
  const Balance divisors = balance(balanced.x, runtime);
  const Separator scaled = DualActiveSet(balanced, runtime).solve();
  Separator found{{}, Vector::Zero(points.y.size())};
  for (Index k = 0; k < size_of(rows); ++k) found.u[rows[k]] = scaled.u[k] / divisors.rows[k];
  if (!scaled.claims_overlap()) found.w = scaled.w.cwiseQuotient(divisors.columns).head(p);
  return found;
}

inline Separator separate_balanced(const LabelledPoints& points, Runtime& runtime) {
  Separator found = separate_balanced_rows(points, index_range(points.y.size()), runtime);
  if (!found.claims_overlap()) return found;
  // An overlap is judged at the scale of its own rows, which may be far below that of all.
  const Separator sharper =
      separate_balanced_rows(points, nonzeros(found.u.cwiseMax(0)).index, runtime);
  return sharper.claims_overlap() ? sharper : found;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_BALANCED_H_
