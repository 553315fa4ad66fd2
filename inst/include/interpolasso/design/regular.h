// A design is clearly regular, and needs no numerical rank, if the least singular value of
// A inverse(D) is far above the cut. The largest is at most the root of the number of columns.
#ifndef INTERPOLASSO_DESIGN_REGULAR_H_
#define INTERPOLASSO_DESIGN_REGULAR_H_

#include <cmath>

#include "interpolasso/design/numerical_rank.h"

namespace interpolasso {

// D, with 0 for a column of A that is 0.
inline Vector rank_units(const Design& design) {
  Vector unit(design.cols());
  for (Index j = 0; j < unit.size(); ++j) unit[j] = rank_unit(design, j);
  return unit;
}

inline double highest_rank_cut(const Design& design) {
  return kRankCut * std::sqrt(static_cast<double>(design.cols()));
}

// `least` is an estimate of the least singular value of A inverse(D).
inline bool clears_rank_cut(const Design& design, double least) {
  return least > rounding::kClearOfCut * highest_rank_cut(design);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_DESIGN_REGULAR_H_
