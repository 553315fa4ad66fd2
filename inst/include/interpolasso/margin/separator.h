// The hard-margin problem on points x_i with labels y_i of -1 or 1, and its dual:
//
//   the least |w| with y_i (x_i'w + b) >= 1 for all i,
//   the least |sum u_i y_i x_i|* over u >= 0 that sum to 1, and with an intercept b have y'u = 0.
//
// The norm is l2 or l1, and its dual |.|* is l2 or the largest entry. The margin is 1 / |w|. Every
// w bounds it from below, and every u from above.
#ifndef INTERPOLASSO_MARGIN_SEPARATOR_H_
#define INTERPOLASSO_MARGIN_SEPARATOR_H_

#include <algorithm>
#include <cmath>

#include "interpolasso/base/errors.h"
#include "interpolasso/base/runtime.h"
#include "interpolasso/base/types.h"

namespace interpolasso {

struct LabelledPoints {
  // One point in each row.
  Block x;
  Vector y;
  bool intercept;
};

// A solver's answer, not yet certified. Neither part need be normalised.
struct Separator {
  Vector w, u;

  // Without a w, the claim is that u's bound on the margin is 0.
  bool claims_overlap() const { return w.size() == 0; }
};

struct NotSeparable : InputError {
  explicit NotSeparable(bool intercept)
      : InputError(intercept ? "The two classes cannot be separated by any hyperplane."
                             : "The two classes cannot be separated by a hyperplane through the "
                               "origin. One with an intercept may still separate them.") {}
};

// The largest absolute value in each column, or 1 where that is 0.
inline Vector column_scales(const BlockView& x) {
  const Vector largest = x.cwiseAbs().colwise().maxCoeff();
  return (largest.array() > 0).select(largest, 1);
}

struct Balance {
  Vector columns, rows;
};

// Gives each column, and then each row, a largest entry near 1, and returns their divisors. This
// cannot change whether a hyperplane through the origin separates the rows.
inline Balance balance(Block& x, Runtime& runtime) {
  // A power of two divides without rounding.
  const auto power_of_two = [](double size) {
    return size > 0 ? std::ldexp(1.0, std::ilogb(size)) : 1.0;
  };
  Balance divisors{column_scales(x).unaryExpr(power_of_two), Vector::Zero(x.rows())};
  for (Index j = 0; j < x.cols(); ++j) {
    x.col(j) /= divisors.columns[j];
    divisors.rows = divisors.rows.cwiseMax(x.col(j).cwiseAbs());
    runtime.poll();
  }
  divisors.rows = divisors.rows.unaryExpr(power_of_two);
  x.array().colwise() /= divisors.rows.array();
  return divisors;
}

// The positions of the lowest values below `ceiling`, lowest first.
inline Indices lowest_below(const Vector& values, double ceiling, Index most) {
  Indices found;
  for (Index i = 0; i < values.size(); ++i) {
    if (values[i] < ceiling) found.push_back(i);
  }
  const Index count = std::min(most, size_of(found));
  std::partial_sort(found.begin(), found.begin() + count, found.end(), [&](Index a, Index b) {
    return values[a] < values[b] || (values[a] == values[b] && a < b);
  });
  found.resize(count);
  return found;
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_MARGIN_SEPARATOR_H_
