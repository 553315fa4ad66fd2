#ifndef INTERPOLASSO_SRC_SCORES_H_
#define INTERPOLASSO_SRC_SCORES_H_

#include <vector>

#include "interpolasso/design/matrix.h"

namespace interpolasso::glue {

// Column k of out becomes intercept[k] + X beta[k]. Touches no R.
void fill_scores(const Matrix& x, const std::vector<double>& intercept,
                 const std::vector<SparseVector>& beta, BlockSpan out, Runtime& runtime);

}  // namespace interpolasso::glue

#endif  // INTERPOLASSO_SRC_SCORES_H_
