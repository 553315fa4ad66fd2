#' Convert between the two scales of lambda
#'
#' Functions that take data and functions that take a prior or a model follow different customs.
#'
#' | Functions that take | Lasso | Ridge | Design |
#' |---|---|---|---|
#' | data | RSS/(2n) + lambda sum(abs(b)) | RSS/(2n) + lambda sum(b^2)/2 | any |
#' | a prior or a model | RSS/2 + lambda sum(abs(b)) | RSS/2 + lambda sum(b^2)/2 | N(0, 1/n) |
#'
#' The theory's `lambda` becomes `lambda / n` in a fit of that same design with
#' `standardize = FALSE`. For columns of unit variance, as under `standardize = TRUE`, it becomes
#' `lambda / sqrt(n)` for the Lasso and stays `lambda` for ridge.
#'
#' @param lambda A numeric vector of penalties.
#' @param n A whole number: the rows of the design.
#' @param to `"fit"` converts from the theory's scale, and `"theory"` converts to it.
#' @param estimator `"l1"` for the Lasso, or `"l2"` for [ridge_path()].
#' @param standardize `TRUE` if the fit's columns have unit variance, and `FALSE` if they have
#'   variance \eqn{1/n}.
#' @return A numeric vector as long as `lambda`.
#' @examples
#' convert_lambda(0.5, n = 400)
#' convert_lambda(0.5, n = 400, standardize = TRUE)
#' convert_lambda(0.025, n = 400, to = "theory", standardize = TRUE)
#' @export
convert_lambda <- function(lambda, n, to = c("fit", "theory"), estimator = c("l1", "l2"),
                           standardize = FALSE) {
  lambda <- check_numbers(lambda, "lambda", lower = 0, finite = FALSE)
  n <- check_number(n, "n", lower = 1, whole = TRUE)
  estimator <- check_choice(estimator, "estimator", c("l1", "l2"))
  precision <- if (check_flag(standardize, "standardize")) 1 else n
  divisor <- theory_lambda_ratio_cpp(estimator, n, precision)
  if (check_choice(to, "to", c("fit", "theory")) == "fit") lambda / divisor else lambda * divisor
}
