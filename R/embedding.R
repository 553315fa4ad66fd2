#' Call the solvers from C++
#'
#' The solvers for the Lasso of every family, AMP and state evolution are header-only C++17 that
#' needs Eigen (3.3.9 or later) and Boost (1.74 or later), and nothing of R. One header declares
#' them all, in the namespace `interpolasso`.
#'
#' @section Setting up:
#' In a package, add `LinkingTo: BH, interpolasso, Rcpp, RcppEigen` to `DESCRIPTION`, and these
#' lines to `src/Makevars`:
#'
#' ```
#' CXX_STD = CXX17
#' PKG_CXXFLAGS = -pthread
#' PKG_LIBS = -pthread
#' ```
#'
#' Any other program needs `-std=c++17 -O2 -DNDEBUG -pthread`, and the headers of Eigen, Boost and
#' this package on its include path. Use g++ or clang++, and no `-march` flag: the vector kernels
#' are chosen at run time. Each source file that includes the header compiles the solvers that it
#' calls, so keep those calls in one file.
#'
#' ```cpp
#' #include <interpolasso/interpolasso.h>
#'
#' interpolasso::LassoPath fit(const Eigen::MatrixXd& x, const Eigen::VectorXd& y) {
#'   const interpolasso::DenseMatrix view(x.data(), x.rows(), x.cols());
#'   interpolasso::LassoOptions options;
#'   options.nlambda = 50;
#'   interpolasso::Runtime runtime;
#'   return interpolasso::lasso_path(view, y, options, runtime);
#' }
#' ```
#'
#' @section Functions:
#' | Call | Result | As in R |
#' |---|---|---|
#' | `lasso_path(x, y, options, runtime)` | `LassoPath` | [lasso_path()] |
#' | `lasso_knots(x, y, options, lowest, runtime)` | `std::vector<Knot>` | [knots.lasso_path()] |
#' | `model_path(x, family, options, runtime)` | `ModelPath` | `lasso_path(family =, group =)` |
#' | `relaxed_path(x, family, options, path, runtime)` | `ModelPath` | `lasso_path(relax = TRUE)` |
#' | `lasso_by_amp(x, y, options, runtime)` | `AmpFit` | [amp()] |
#' | `state_evolution(prior, delta, sigma, lambda, runtime)` | `FixedPoint` | [state_evolution()] |
#' | `optimal_lambda(prior, delta, sigma, runtime)` | `FixedPoint` | [optimal_lambda()] |
#' | `phase_transition(delta)` | `PhaseTransition` | [phase_transition()] |
#'
#' `LassoOptions` and `AmpOptions` have the defaults and the scale of \eqn{\lambda} of the R
#' functions; `path/options.h` and `amp/amp.h` describe each field. A Lasso at \eqn{\lambda = 0} is
#' [min_norm()]. Coefficients are on the data's scale, as a `SparseVector` of `index`, counted from
#' 0, and `value`. A prior is `Prior::sparse(eps, value)`, `Prior::bernoulli_gaussian(eps, sd)` or
#' any mixture of point masses. Other names in the headers may change between releases.
#'
#' @section Families, groups and relaxed fits:
#' A `Family` holds a copy of the response, and serves any number of fits.
#'
#' | Call | Response |
#' |---|---|
#' | `binomial_family(y)` | 0 and 1, or shares of successes with the trials as weights |
#' | `poisson_family(y)` | Counts |
#' | `multinomial_family(y)` | An n by K matrix whose rows sum to 1 |
#' | `gaussian_family(y)` | A vector, or an n by K matrix |
#' | `standardized_gaussian_family(y, offset)` | The same, each column in its standard deviations |
#' | `cox_family({stop, status, start, stratum}, ties)` | Vectors, the last two optional |
#' | `huber_family(y, k)` | Numbers |
#' | `glm_family(y, {link, variance, power, theta})` | As the variance allows |
#'
#' `ties` is `Ties::kEfron`, the default, or `Ties::kBreslow`. A `Link` is `kLogit`, `kProbit`,
#' `kCauchit`, `kCloglog`, `kLog` or `kPower`, whose `power` is 1 for the identity and -1 for the
#' inverse. A `Variance` is `kConstant`, `kBinomial`, `kMean`, `kSquare`, `kCube` or
#' `kNegativeBinomial`, which reads `theta`.
#'
#' `ModelOptions` has the fields of `LassoOptions`, and these:
#'
#' | Field | Meaning |
#' |---|---|
#' | `offset` | An n by K matrix |
#' | `group` | A label from 0 up for each column |
#' | `joins_predictors` | Set it for R's `"mgaussian"` and `type.multinomial = "grouped"` |
#' | `scales_ridge` | Set it for R's `"gaussian"`, whose ridge term has the scale of `y` |
#'
#' ```cpp
#' namespace il = interpolasso;
#' const il::Family probit = il::glm_family(y, {il::Link::kProbit, il::Variance::kBinomial});
#' il::ModelOptions options;
#' options.group = {0, 0, 1, 2, 2};
#' const il::ModelPath path = il::model_path(view, probit, options, runtime);
#' const il::ModelPath refits = il::relaxed_path(view, probit, options, path, runtime);
#' ```
#'
#' Each solution has K intercepts, and the coefficient of column j in predictor k has the index
#' `j + k * p`. A solution that has no refit has NaN intercepts in `refits`. A likelihood with no
#' maximum is an `InputError`.
#'
#' @section Data:
#' `y` is an Eigen vector of doubles. `x` reads in place memory that the caller owns:
#'
#' * `DenseMatrix(data, rows, cols)` for a column-major array of doubles;
#' * `SparseMatrix({start, row, value, rows, cols})` for compressed sparse columns, such as the
#'   slots `p`, `i` and `x` of a `dgCMatrix`. Rows must increase within each column;
#' * your own subclass of `ExpandedMatrix`, with `rows()`, `cols()`, `stored()`, `entry()` and
#'   `copy_column()`.
#'
#' @section Threads, interrupts and errors:
#' `Runtime(threads, monitor)` holds a call's threads. The optional `monitor` gets the fraction done
#' up to 20 times a second, only on the thread that made the `Runtime`, and stops the call by
#' throwing, as `Rcpp::checkUserInterrupt()` does. Calls may run at the same time if each has its
#' own `Runtime`.
#'
#' Bad input throws `InputError`, a request past the memory at hand `LimitError`, and a result that
#' cannot be certified `ConvergenceError`. All derive from `std::exception`.
#'
#' The folder `tools/embedding` of the source repository has a whole package and a whole program.
#'
#' @name interpolasso-embedding
#' @aliases embedding
#' @examples
#' # The folder to put on the include path.
#' system.file("include", package = "interpolasso")
NULL
