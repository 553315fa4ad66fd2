#' The Marchenko-Pastur law
#'
#' The asymptotic density of the eigenvalues of \eqn{X^T X / n}{X'X / n}, when the entries of X are
#' independent with mean 0. It lies between `variance * (1 - sqrt(p_over_n))^2` and
#' `variance * (1 + sqrt(p_over_n))^2`, so it reaches 0 only at p = n. For p > n it integrates to
#' n / p, and the other eigenvalues are 0.
#'
#' @param x A numeric vector of eigenvalues.
#' @param p_over_n The ratio of columns to rows, a positive number.
#' @param variance The variance of the entries, a positive number.
#' @return A numeric vector of densities.
#' @seealso [design_spectrum()]
#' @examples
#' curve(marchenko_pastur(x, p_over_n = 0.5), 0, 3.2, n = 500)
#' @export
marchenko_pastur <- function(x, p_over_n, variance = 1) {
  x <- check_numbers(x, "x")
  p_over_n <- check_number(p_over_n, "p_over_n", lower = 0, open = c(TRUE, FALSE))
  variance <- check_number(variance, "variance", lower = 0, open = c(TRUE, FALSE))
  edges <- marchenko_pastur_edges(p_over_n, variance)
  height <- sqrt(pmax(x - edges[1], 0)) * sqrt(pmax(edges[2] - x, 0))
  ifelse(height > 0, height / x / (2 * pi * p_over_n * variance), 0)
}

marchenko_pastur_edges <- function(p_over_n, variance) variance * (1 + c(-1, 1) * sqrt(p_over_n))^2
