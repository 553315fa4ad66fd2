#' Gradient descent on least squares, in closed form
#'
#' Gives the iterate of gradient descent from 0 on RSS / (2n) after any number of steps. A billion
#' steps cost no more than one. Stopping early shrinks the fit much as ridge does, with lambda about
#' `1 / (rate * steps)`, and the iterates converge to [min_norm()] with `norm = "l2"`.
#'
#' Each step is \eqn{\beta \leftarrow \beta + a X^T (y - X \beta) / n}{beta <- beta + rate X'(y - X
#' beta) / n}. An intercept takes no steps: `x` and `y` are centred, which keeps it at its best
#' value throughout. The decomposition is that of [ridge_path()], with the same rank and cost.
#' So is the certificate, except that the gradient must be the next step over the rate.
#'
#' @inheritParams ridge_path
#' @param steps A vector of whole numbers, each at least 0. It is sorted to increase. The default
#'   runs on a log scale from 0 until the slowest direction has converged.
#' @param rate The step size, a positive number. The default is 1 / h, where h is the largest
#'   eigenvalue of \eqn{X^T X / n}{X'X / n}. From 2 / h on the steps do not converge, which is
#'   an error.
#' @param standardize Whether to take the steps on columns of unit variance. Coefficients are always
#'   on the original scale.
#' @return A list of class `"gd_path"`, with `steps`, `rate`, and `a0`, `beta`, `df`, `dev.ratio`,
#'   `kkt`, `rank`, `work`, `nulldev` and `nobs` as in [ridge_path()]. In its methods, `s` counts
#'   steps.
#' @seealso [predict.interpolasso_fit()], [plot.gd_path()], [error_curve()], [gd_loss()]
#' @examples
#' x <- rbind(c(1, 0, 1), c(0, 1, 1))
#' y <- c(3, 1)
#' fit <- gd_path(x, y, steps = c(1, 10, 100))
#' fit
#' coef(fit, s = c(2, 1e6))
#' coef(min_norm(x, y, norm = "l2"))
#' @export
gd_path <- function(x, ...) UseMethod("gd_path", leading_argument(x, ...))

#' @rdname gd_path
#' @export
gd_path.default <- function(x, y, steps = NULL, rate = NULL, standardize = FALSE, intercept = FALSE,
                            weights = NULL, offset = NULL,
                            threads = getOption("interpolasso.threads", 1), keep.data = TRUE, ...) {
  check_no_dots(...)
  input <- fit_input(x, y, weights, offset, intercept)
  if (!is.null(steps)) steps <- check_numbers(steps, "steps", lower = 0, whole = TRUE)
  if (is.unsorted(steps)) steps <- sort(steps)
  standardize <- check_flag(standardize, "standardize")
  keep_data <- check_flag(keep.data, "keep.data")

  plan <- function(eigenvalues) {
    rate <- gd_rate(rate, max(eigenvalues, 0))
    list(s = steps %||% gd_grid(rate * eigenvalues), rate = rate)
  }
  found <- solve_spectral_path(input, standardize, threads, plan, keep_data)
  own <- list(steps = found$s, rate = found$rate)
  new_spectral_path(found, own, "gd_path", input, match.call(), standardize, keep_data)
}

#' @rdname gd_path
#' @export
gd_path.formula <- function(formula, data = NULL, ...) {
  fit_formula(gd_path.default, formula, data, ...)
}

gd_rate <- function(rate, largest) {
  if (is.null(rate)) {
    return(if (largest > 0) 1 / largest else 1)
  }
  rate <- check_number(rate, "rate", lower = 0, open = c(TRUE, FALSE))
  # The factor below 1 covers the rounding error of the eigenvalue.
  if (rate * largest >= 2 * (1 - 1e-12)) {
    abort_input(
      "Gradient descent diverges at `rate` = ", signif(rate, 7), ". It must be below ",
      signif(2 / largest, 7), ", which is 2 over the largest eigenvalue."
    )
  }
  rate
}

# Each step multiplies a direction's error by 1 - pace.
gd_grid <- function(paces) {
  last <- min(20 / min(paces, 2 - paces, 1), 1e300)
  unique(c(0, round(exp(seq.int(0, log(last), length.out = 99)))))
}

#' @export
fit_overview.gd_path <- function(fit) {
  list(
    title = paste("Gradient descent path with rate", format(fit$rate, digits = 4)),
    table = list2DF(fit[intersect(c("steps", "df", "dev.ratio", "kkt"), names(fit))])
  )
}

#' @export
solve_at.gd_path <- function(fit, s) {
  solve_spectral_at(fit, check_numbers(s, "s", whole = TRUE), fit$steps)
}
