// The decomposition of a design, compiled once. These functions touch no R object, so any thread
// may call them. A response b is design.response(y).values, and results are on the design's scale.
#ifndef INTERPOLASSO_SRC_DECOMPOSITION_H_
#define INTERPOLASSO_SRC_DECOMPOSITION_H_

#include "interpolasso/spectral/decomposition.h"

namespace interpolasso::glue {

Decomposition decompose(const Design& design, const VectorView& b);

// The nonzero singular values of A, falling. Faster than the whole decomposition.
Vector singular_values(const Design& design);

// The minimiser of |b - A beta|^2 + lambda |beta|^2, and at lambda = 0 the one of least norm.
// Several times faster than a decomposition, unless A is ill-conditioned.
Vector solve_ridge(const Design& design, const VectorView& b, double lambda);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_DECOMPOSITION_H_
