// The small dense problems that the core leaves to a library, such as LAPACK.
#ifndef INTERPOLASSO_SPECTRAL_DENSE_SOLVERS_H_
#define INTERPOLASSO_SPECTRAL_DENSE_SOLVERS_H_

#include "interpolasso/support/types.h"

namespace interpolasso {

// M = left diag(values) right', with values falling.
struct Factors {
  Vector values;
  Block left, right;
};

struct DenseSolvers {
  // Reads the upper triangle, and fills `right` only.
  Factors (*symmetric_eigen)(Block matrix, bool with_vectors);
  Factors (*svd)(Block matrix, bool with_vectors);
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_SPECTRAL_DENSE_SOLVERS_H_
