// Chooses the back end that reads an R object in place.
#include "glue.h"

#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/support/errors.h"

namespace interpolasso::glue {

std::unique_ptr<Matrix> as_matrix(SEXP x) {
  if (TYPEOF(x) != REALSXP || !Rf_isMatrix(x)) throw InputError("`x` is not a matrix of doubles.");
  return std::make_unique<DenseMatrix>(REAL_RO(x), Rf_nrows(x), Rf_ncols(x));
}

}  // namespace interpolasso::glue
