#' The least-squares solution of smallest norm
#'
#' Among the coefficients that minimise the residual sum of squares, finds those of smallest l1 or
#' l2 norm. That is the minimum-norm interpolator where the data can be fitted exactly, and ordinary
#' least squares at full column rank. It is the endpoint of [lasso_path()] or of [ridge_path()] as
#' lambda falls to 0.
#'
#' Unlike the paths, the default has no intercept and does not standardise. An intercept never
#' counts in the norm. With `standardize = TRUE` the norm is that of the coefficients of columns
#' with unit variance.
#'
#' @section Numerical rank:
#' Polynomials, kernels and random features are often singular to rounding, and least squares then
#' has no solution that doubles can hold. So every estimator solves lambda = 0 at one rank. With D
#' the norms of the centred columns, take the SVD \eqn{U S V^T}{U S V'} of the columns over D, and
#' keep the singular values above 1e-13 of the largest. Those that only the rounding of a large mean
#' has made are left out too. The number kept is the `rank`, and the fit has the least penalty with
#' \deqn{V^T D \beta = S^{-1} U^T y.}{V'D beta = U'y / S.}
#' The columns' units play no part in the rank, and on a regular design this is plain least squares.
#'
#' The residual sum of squares is checked on the data. It is at most that of least squares cut at
#' 1e-10, plus a hundredth of the null deviance. The least penalty can need terms so huge that their
#' rounding would break this bound: on raw powers, under extreme penalty factors, or where an
#' intercept must cancel columns that are all but constant, such as saturated tanh units. The l1 fit
#' and the elastic net then try these in turn, and give an error if none serves:
#'
#' 1. Each column's penalty is raised to at least the rounding error of its `x_j'v`, for the dual v.
#' 2. The rank is lowered.
#' 3. The fit is the solution at a lambda so small that it is least squares to rounding.
#'
#' The l2 fit lowers the rank and then damps, as [ridge_path()] describes. So on such designs it
#' can differ from `lasso_path(alpha = 0)`, within the bound. [poly()] avoids raw powers.
#'
#' At the cut, coefficients reach 1e12 times the response. Rounding then leaves the fitted values
#' about four digits, and routes such as a stream or an update agree to that many.
#'
#' @inheritParams lasso_path
#' @param norm `"l1"` or `"l2"`.
#' @param keep.data Whether the fit refers to its data, which takes no copy. Without them it has no
#'   residuals and cannot be updated.
#' @param ... With a formula, the arguments of the default method and those in [formulas].
#' @return A list of class `"min_norm"`:
#'
#'   * `a0` and `beta`: the intercept, and a named vector of p coefficients.
#'   * `interpolates`: whether the fit reproduces `y`, to rounding error.
#'   * `dual`, for l1: a vector v of length n that proves the norm smallest. On the centred, scaled
#'     x, `max(abs(crossprod(x, v))) <= 1` and `sum(v * x %*% beta) == sum(abs(beta))`.
#'   * `kkt`: the largest error in that certificate, or for l2 in that of [ridge_path()]. It is at
#'     most 1e-8: see [interpolasso-limits].
#'   * `rank`: the numerical rank at which it was solved, without the intercept.
#'   * `work`: the engines that ran: see [interpolasso-package].
#' @seealso [predict.interpolasso_fit()], [add_rows()]
#' @examples
#' x <- rbind(c(1, 0, 1), c(0, 1, 1))
#' y <- c(3, 1)
#' fit <- min_norm(x, y)
#' fit
#' coef(fit)
#' coef(min_norm(x, y, norm = "l2"))
#' @export
min_norm <- function(x, ...) UseMethod("min_norm", leading_argument(x, ...))

#' @rdname min_norm
#' @export
min_norm.default <- function(x, y, norm = c("l1", "l2"), standardize = FALSE, intercept = FALSE,
                             weights = NULL, offset = NULL,
                             threads = getOption("interpolasso.threads", 1), keep.data = TRUE,
                             ...) {
  check_no_dots(...)
  input <- fit_input(x, y, weights, offset, intercept)
  norm <- check_choice(norm, "norm", c("l1", "l2"))
  standardize <- check_flag(standardize, "standardize")
  keep_data <- check_flag(keep.data, "keep.data")
  fields <- min_norm_fields(input, norm, standardize, threads)
  new_fit(fields, "min_norm", input, match.call(), standardize, keep_data)
}

#' @rdname min_norm
#' @export
min_norm.formula <- function(formula, data = NULL, ...) {
  fit_formula(min_norm.default, formula, data, ...)
}

min_norm_fields <- function(input, norm, standardize, threads, grid = list(lambda = 0)) {
  if (norm == "l2") {
    return(c(min_l2_norm(input, standardize, threads), list(norm = norm)))
  }
  settings <- lasso_defaults[c("alpha", "tol")]
  solved <- solve_lasso(input, settings, standardize, grid, threads)
  fields <- list(
    a0 = solved$intercept, beta = replace(double(input$layout$p), solved$i + 1L, solved$x),
    interpolates = solved$interpolates, dual = solved$dual, kkt = solved$kkt, norm = norm,
    rank = solved$rank, work = solved$work, settings = settings, snapshot = solved$snapshot
  )
  # The dual has a value for each row, and a stream's rows are gone.
  fields[names(fields) != "dual" | !from_stream(input)]
}

#' @export
fit_overview.min_norm <- function(fit) {
  kind <- if (fit$interpolates) "interpolator" else "least-squares fit"
  table <- list(
    df = sum(fit$beta != 0), l1.norm = sum(abs(fit$beta)), l2.norm = sqrt(sum(fit$beta^2)),
    interpolates = fit$interpolates
  )
  table$kkt <- fit[["kkt"]]
  list(title = paste0("Minimum ", fit$norm, "-norm ", kind), table = list2DF(table))
}
