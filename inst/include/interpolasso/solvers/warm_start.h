// What a fit leaves for a later one to start from, on the data's own scale.
#ifndef INTERPOLASSO_SOLVERS_WARM_START_H_
#define INTERPOLASSO_SOLVERS_WARM_START_H_

#include <memory>
#include <vector>

#include "interpolasso/design/matrix.h"

namespace interpolasso {

// The exact solver's working set at the end of a fit. An update that starts from it skips the
// work that is cubic in the support. It is only a cache: a wrong one costs time, not accuracy.
struct Snapshot {
  Indices column;
  std::vector<char> active;
  // The swept Gram matrix of the weighted columns (x - centre) * scale, as SymmetricMatrix
  // saves it.
  std::shared_ptr<const double> table;
  Vector centre, scale;
};

// Any coefficients will do. The closer they are to the answer, the less work remains.
struct WarmStart {
  SparseVector beta;
  // The lambda that they solve, or nearly solve.
  double lambda = 0;
  // Optional: the snapshot of their fit, and the rows that came or went since. A row that went
  // has a negative weight.
  Snapshot snapshot{};
  std::shared_ptr<const Matrix> changed_rows{};
  Vector changed_weights{};
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_SOLVERS_WARM_START_H_
