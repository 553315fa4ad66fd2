#' The loss of gradient descent, and the steps to a given loss
#'
#' `gd_loss()` gives the loss of gradient descent on a quadratic, as a share of its starting value,
#' when the error starts equal in every direction. `gd_steps()` is its inverse.
#'
#' With eigenvalues \eqn{h_i} and rate \eqn{a}, the exact loss after \eqn{s} steps is
#' \deqn{\sum_i h_i |1 - a h_i|^{2s} / \sum_i h_i.}{sum(h |1 - a h|^(2s)) / sum(h).}
#' For harmonic decay, \eqn{h_i = 1 / i} up to `dim`, there are three approximations. With
#' \eqn{H = \sum_i h_i}{H = sum(h)} and x = `2 * rate * steps / dim`:
#'
#' | `method` | Loss | Holds for |
#' |---|---|---|
#' | `"integral"` | E1(x) / H, the exponential integral | more than a few steps |
#' | `"early"` | (-log(x) - 0.5772...) / H | x well under 1 |
#' | `"late"` | exp(-x) / (x H) | x well over 1 |
#'
#' They are evaluated as they stand, so outside their ranges they can exceed 1 or be negative.
#'
#' @param steps A numeric vector of numbers of steps, each at least 0.
#' @param loss A numeric vector of losses, each above 0.
#' @param dim The number of harmonic eigenvalues. The exact method holds them all in memory.
#' @param method `"exact"`, `"integral"`, `"early"` or `"late"`.
#' @param eigenvalues In place of `dim`, a numeric vector of eigenvalues, each at least 0, or a
#'   [design_spectrum()]. The method must then be `"exact"`.
#' @param rate The step size. The default is 1 over the largest eigenvalue, and it must be below
#'   twice that.
#' @return A numeric vector as long as the first argument. Steps are not rounded, so take their
#'   `ceiling()`. The exact method gives 0 steps for a loss of 1 or more, and 1 step for any loss
#'   that the first step reaches.
#' @seealso [gd_path()]
#' @examples
#' gd_loss(c(10, 100, 1000), dim = 1000)
#' gd_loss(c(10, 100, 1000), dim = 1000, method = "integral")
#' gd_steps(0.01, dim = 1e9, method = "integral")
#' gd_steps(0.01, eigenvalues = design_spectrum(scale(mtcars[-1])))
#' @export
gd_loss <- function(steps, dim = NULL, method = c("exact", "integral", "early", "late"),
                    eigenvalues = NULL, rate = NULL) {
  solve_gd_loss(check_numbers(steps, "steps", lower = 0), FALSE, dim, method, eigenvalues, rate)
}

#' @rdname gd_loss
#' @export
gd_steps <- function(loss, dim = NULL, method = c("exact", "integral", "early", "late"),
                     eigenvalues = NULL, rate = NULL) {
  loss <- check_numbers(loss, "loss", lower = 0, open = c(TRUE, FALSE))
  solve_gd_loss(check_numbers(loss, "loss", lower = 1e-300), TRUE, dim, method, eigenvalues, rate)
}

solve_gd_loss <- function(values, inverse, dim, method, eigenvalues, rate) {
  methods <- c("exact", "integral", "early", "late")
  method <- check_choice(method, "method", methods)
  if (is.null(dim) == is.null(eigenvalues)) abort_input("Give one of `dim` and `eigenvalues`.")
  if (is.null(dim)) {
    eigenvalues <- positive_eigenvalues(eigenvalues)
    if (method != "exact") {
      abort_input("`method = \"", method, "\"` holds only for harmonic decay, so it needs `dim`.")
    }
  }
  dim <- check_number(dim %||% length(eigenvalues), "dim", lower = 1, whole = TRUE)
  rate <- gd_rate(rate, max(eigenvalues %||% 1))
  progress <- progress_reporter("Gradient descent loss")
  call_core(
    gd_loss_cpp(values, inverse, dim, eigenvalues, rate, match(method, methods) - 1L, progress)
  )
}

positive_eigenvalues <- function(eigenvalues) {
  if (inherits(eigenvalues, "design_spectrum")) eigenvalues <- check_format(eigenvalues)$eigenvalues
  eigenvalues <- check_numbers(eigenvalues, "eigenvalues")
  # eigen() gives the zeros of a singular matrix as rounding errors of either sign.
  eigenvalues[eigenvalues < 0 & eigenvalues > -1e-12 * max(eigenvalues)] <- 0
  check_numbers(eigenvalues, "eigenvalues", lower = 0)
  if (all(eigenvalues == 0)) abort_input("`eigenvalues` must not all be 0.")
  eigenvalues[eigenvalues > 0]
}
