// The public header: the Lasso of every family, AMP and state evolution, for any C++17 program with
// Eigen and Boost. Its manual is ?embedding in R. Everything is in the namespace interpolasso.
//
//   LassoPath lasso_path(x, y, LassoOptions, Runtime&)
//   std::vector<Knot> lasso_knots(x, y, LassoOptions, lowest, Runtime&)
//   ModelPath model_path(x, Family, ModelOptions, Runtime&)
//   ModelPath relaxed_path(x, Family, ModelOptions, ModelPath, Runtime&)
//   AmpFit lasso_by_amp(x, y, AmpOptions, Runtime&)
//   FixedPoint state_evolution(Prior, delta, sigma, lambda, Runtime&)
//   FixedPoint optimal_lambda(Prior, delta, sigma, Runtime&)
//   PhaseTransition phase_transition(delta)
//
// path/options.h, path/model_options.h, amp/amp.h and theory/state_evolution.h describe the fields
// of these types. A Family comes from one of the functions named below (model/losses/).
// x is a DenseMatrix, a SparseMatrix or any other Matrix (design/matrix.h), and is read in place.
// Failures are thrown as InputError, LimitError or ConvergenceError (base/errors.h).
#ifndef INTERPOLASSO_INTERPOLASSO_H_
#define INTERPOLASSO_INTERPOLASSO_H_

#include "interpolasso/amp/amp.h"
#include "interpolasso/design/dense_matrix.h"
#include "interpolasso/design/sparse_matrix.h"
#include "interpolasso/model/losses/cox.h"
#include "interpolasso/model/losses/glm.h"
#include "interpolasso/model/losses/huber.h"
#include "interpolasso/model/losses/multinomial.h"
#include "interpolasso/path/path.h"
#include "interpolasso/path/relaxed_path.h"
#include "interpolasso/ridge/decompose.h"
#include "interpolasso/theory/phase_transition.h"
#include "interpolasso/theory/state_evolution.h"

namespace interpolasso {

using lasso::Family, lasso::Glm, lasso::Link, lasso::Survival, lasso::Ties, lasso::Variance;

using lasso::binomial_family, lasso::multinomial_family, lasso::poisson_family;
using lasso::cox_family, lasso::glm_family, lasso::huber_family;
using lasso::gaussian_family, lasso::standardized_gaussian_family;

inline AmpFit lasso_by_amp(const Matrix& x, const VectorView& y, const AmpOptions& options,
                           Runtime& runtime) {
  return lasso_by_amp(x, y, options, {lasso_path, decompose}, runtime);
}

}  // namespace interpolasso

#endif  // INTERPOLASSO_INTERPOLASSO_H_
