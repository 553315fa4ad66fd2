// The public header: the Lasso, AMP and state evolution, for any C++17 program with Eigen and
// Boost. Its manual is ?embedding in R. Everything is in the namespace interpolasso.
//
//   LassoPath lasso_path(x, y, LassoOptions, Runtime&)
//   std::vector<Knot> lasso_knots(x, y, LassoOptions, lowest, Runtime&)
//   AmpFit lasso_by_amp(x, y, AmpOptions, Runtime&)
//   FixedPoint state_evolution(Prior, delta, sigma, lambda, Runtime&)
//   FixedPoint optimal_lambda(Prior, delta, sigma, Runtime&)
//   PhaseTransition phase_transition(delta)
//
// path/options.h, amp/amp.h and theory/state_evolution.h describe the fields of these types.
// x is a DenseMatrix, a SparseMatrix or any other Matrix (design/matrix.h), and is read in place.
// Failures are thrown as InputError, LimitError or ConvergenceError (base/errors.h).
#ifndef INTERPOLASSO_INTERPOLASSO_H_
#define INTERPOLASSO_INTERPOLASSO_H_

#include "interpolasso/amp/amp.h"
#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/sparse_matrix.h"
#include "interpolasso/path/path.h"
#include "interpolasso/ridge/decompose.h"
#include "interpolasso/theory/phase_transition.h"
#include "interpolasso/theory/state_evolution.h"

namespace interpolasso {

inline AmpFit lasso_by_amp(const Matrix& x, const VectorView& y, const AmpOptions& options,
                           Runtime& runtime) {
  return lasso_by_amp(x, y, options, {lasso_path, decompose}, runtime);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_INTERPOLASSO_H_
