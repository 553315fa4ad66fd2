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
#'
#' @section Accuracy and cost:
#' With m = min(n, p), a fit takes O(m^2 max(n, p)) time and O(m^2) memory beside its result. The
#' smaller Gram matrix is used while the condition number of the design is under 1000. Past that, a
#' QR factorisation gives the accuracy of an SVD. A singular value under
#' `max(n, p, 32) * .Machine$double.eps` of the largest counts as 0, and so does one that only the
#' rounding of a large mean has made. The units of the columns play no part in that. Where p > n and
#' those units raise the condition number past 2e4, memory is O(np), for a sparse `x` too.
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

  problem <- spectral_problem(input, standardize, threads)
  decomposition <- decompose_problem(problem)
  lambda <- lambda %||% ridge_grid(decomposition$singular^2, nlambda)
  found <- filter_path(problem, decomposition, lambda, with_loo = TRUE)
  own <- list(lambda = lambda, loo = found$loo, lambda.min = lambda[which.min(found$loo)[1]])
  new_spectral_path(
    found, own, decomposition, "ridge_path", input, match.call(), standardize, keep_data
  )
}

#' @rdname ridge_path
#' @export
ridge_path.formula <- function(formula, data = NULL, ...) {
  fit_formula(ridge_path.default, formula, data, ...)
}

ridge_grid <- function(eigenvalues, count) {
  if (length(eigenvalues) == 0) eigenvalues <- 1
  ends <- log(c(1e2 * max(eigenvalues), 1e-3 * min(eigenvalues)))
  c(exp(seq.int(ends[1], ends[2], length.out = count - 1)), 0)
}

#' @export
fit_overview.ridge_path <- function(fit) {
  columns <- intersect(c("lambda", "df", "dev.ratio", "loo"), names(fit))
  best <- which.min(fit[["loo"]])
  note <- "The least leave-one-out error is %.4g, at lambda = %.4g."
  list(
    title = "Ridge path", table = list2DF(fit[columns]),
    notes = sprintf(note, fit[["loo"]][best], fit$lambda[best])
  )
}

#' @export
solve_at.ridge_path <- function(fit, s) solve_spectral_at(fit, s, fit$lambda)
