#' Ridge regression with exact leave-one-out error
#'
#' Solves ridge regression exactly at every lambda from one decomposition, for any shape and rank of
#' `x`. At lambda = 0 the fit is the least-squares solution of smallest l2 norm.
#'
#' On the centred, scaled columns the coefficients are
#' \deqn{(X^T X / n + \lambda I)^{-1} X^T y / n.}{solve(X'X / n + lambda I, X'y / n).}
#' Scaling and the intercept follow [lasso_path()]. glmnet divides its ridge penalty by the standard
#' deviation of `y`, so this fit at `lambda` is that of `lasso_path(alpha = 0)`, and of
#' `glmnet(alpha = 0)`, at `lambda * sqrt(mean((y - mean(y))^2))`. Without an intercept the factor
#' is `sqrt(mean(y^2))`. `MASS::lm.ridge()` takes `n * lambda`.
#'
#' `loo` is the mean squared error of predicting each row from all the others. The intercept is
#' fitted again, while the columns' scales and the total penalty `n * lambda` stay as they are. It
#' is exact at lambda = 0 too, where an interpolator's residuals and leverages would give 0 / 0.
#' On a design that is singular to rounding the rank is held fixed as well, so near 0 a refit at its
#' own rank can predict otherwise.
#'
#' @section Rank:
#' Every lambda is solved at the numerical rank that [min_norm()] defines, and at 0 the residual sum
#' of squares meets the bound given there.
#'
#' The smallest norm can need terms so huge that their rounding would break this bound, or cost the
#' deviance its third digit. That happens on high raw powers that are not standardised, which
#' [poly()] avoids. It also happens, above all with `standardize = TRUE`, where the intercept must
#' cancel the means of columns that are all but constant, such as saturated tanh units.
#'
#' The rank is then lowered. Where no rank serves, the fit is damped: it also penalises the
#' coefficients of the unit-norm columns, at the level of a singular value of 3e-12 to 3e-11, and
#' lambda gets the highest floor that keeps the bound. `rank` is then `df` at 0, rounded. If the
#' means are too large for either remedy, that is an error, unless the design is well conditioned.
#' Its fit is then exact on the centred columns, and as precise as their digits allow.
#'
#' @section Certificate:
#' Each solution, on the grid or off it, is checked by its residual r on the data. On the centred,
#' scaled problem, with x and y divided by the root of n, let `e = 1e-13 * sum(|x_k| |beta_k|)` be
#' the rounding level of the fitted values.
#'
#' * `x_j'r` equals `lambda * beta_j`, to `|x_j| (1e-8 |y| + e)` and 1e-13 of `lambda |beta|`.
#'   A column that is all but constant may miss by up to 5e-13 of `|y|` times its mean as well.
#' * `|r|^2` is what the decomposition predicts, to `1e-8 |y|^2 + e (e + 2 |r|)`, and never exceeds
#'   that by more than the bound at 0 has to spare.
#'
#' `kkt` is 1e-8 times the largest error as a share of its allowance. A solution with a `kkt` above
#' 1e-8 is found again by a more careful method, or else is an error.
#'
#' @section Cost:
#' With m = min(n, p), a fit takes O(m^2 max(n, p)) time and O(m^2) memory beside its result. Empty
#' columns of a sparse `x` do not count. The smaller Gram matrix is used while the condition number
#' of the design is under 1000. Past that, a QR factorisation and an SVD take a few times as long.
#' Where the columns' units raise the condition number more than a thousandfold, or past 1e14,
#' Jacobi's method keeps the digits of each. It is slower again, and needs O(p * rank) memory.
#'
#' @inheritParams lasso_path
#' @param x A numeric matrix with n rows and p columns, a data frame of numbers, a sparse matrix of
#'   the Matrix package, or a `bigmemory::big.matrix`.
#' @param lambda A numeric vector of penalties, each at least 0. It is sorted to decrease. The
#'   default falls from 100 times the largest eigenvalue of \eqn{X^T X / n}{X'X / n} to a thousandth
#'   of the smallest nonzero one, and ends with 0.
#' @param keep.data Whether the fit refers to its data and holds their decomposition, of m^2
#'   numbers. Without them it serves only its own grid.
#' @param ... With a formula, the arguments of the default method and those in [formulas].
#' @return A list of class `"ridge_path"`:
#'
#'   * `lambda`, `a0`, `df` and `dev.ratio`: for each solution, its penalty, intercept, effective
#'     degrees of freedom without the intercept, and share of the null deviance explained.
#'   * `beta`: a p by `length(lambda)` matrix of coefficients.
#'   * `loo`: the leave-one-out mean squared error at each lambda. `lambda.min` is where it is
#'     least.
#'   * `kkt`: for each solution, the error in its certificate, at most 1e-8.
#'   * `rank`: the numerical rank, without the intercept.
#'   * `work`: the methods that ran, and their passes over the data, for tests and benchmarks.
#'   * `nulldev` and `nobs`: the null deviance and n.
#' @seealso [predict.interpolasso_fit()], [plot.ridge_path()], [error_curve()], [design_spectrum()],
#'   [min_norm()], [row_stream()]
#' @examples
#' fit <- ridge_path(mpg ~ ., mtcars)
#' fit
#' coef(fit, s = c(fit$lambda.min, 0))
#' plot(fit, label = TRUE)
#' plot(error_curve(fit))
#' @export
ridge_path <- function(x, ...) UseMethod("ridge_path", leading_argument(x, ...))

#' @rdname ridge_path
#' @export
ridge_path.default <- function(x, y, lambda = NULL, standardize = TRUE, intercept = TRUE,
                               nlambda = 100, weights = NULL, offset = NULL,
                               threads = getOption("interpolasso.threads", 1), keep.data = TRUE,
                               ...) {
  check_no_dots(...)
  input <- fit_input(x, y, weights, offset, intercept)
  if (!is.null(lambda)) lambda <- check_lambda(lambda)
  nlambda <- check_count(nlambda, "nlambda", upper = 1e6)
  standardize <- check_flag(standardize, "standardize")
  keep_data <- check_flag(keep.data, "keep.data")

  plan <- if (is.null(lambda)) nlambda else list(s = lambda)
  found <- solve_spectral_path(input, standardize, threads, plan, keep_data)
  own <- list(lambda = found$s)
  if (!from_stream(input)) {
    own[c("loo", "lambda.min")] <- list(found$loo, found$s[which.min(found$loo)[1]])
  }
  new_spectral_path(found, own, "ridge_path", input, match.call(), standardize, keep_data)
}

#' @rdname ridge_path
#' @export
ridge_path.formula <- function(formula, data = NULL, ...) {
  fit_formula(ridge_path.default, formula, data, ...)
}

#' @export
fit_overview.ridge_path <- function(fit) {
  columns <- intersect(c("lambda", "df", "dev.ratio", "loo", "kkt"), names(fit))
  best <- which.min(fit[["loo"]])
  note <- "The least leave-one-out error is %.4g, at lambda = %.4g."
  list(
    title = "Ridge path", table = list2DF(fit[columns]),
    notes = sprintf(note, fit[["loo"]][best], fit$lambda[best])
  )
}

#' @export
solve_at.ridge_path <- function(fit, s) solve_spectral_at(fit, s, fit$lambda)
