#' Models whose signal stays fixed as p/n changes
#'
#' A model is a family of problems \eqn{y = X\theta + z}, one for each ratio \eqn{p/n}. The entries
#' of \eqn{X} have variance \eqn{1/n}, the noise has variance \eqn{\sigma^2}, and the signal has
#' variance `r2`, the mean of \eqn{\|\theta\|^2/n}, at every ratio. Estimating 0 has the risk
#' `sigma^2 + r2`.
#'
#' * `linear_model()` draws the coefficients independently from `prior`, rescaled to give `r2`.
#' * `sparse_model(eps = )` makes each coefficient nonzero with probability `eps`, and the nonzero
#'   ones equal.
#' * `sparse_model(s_over_n = )` makes the first `s = round(n * s_over_n)` coefficients equal and
#'   the rest 0. With `p < s` columns, the others are not observed and act as further noise.
#'
#' @param prior One of the [priors]. Only its shape matters.
#' @param snr,r2 A number: the signal-to-noise ratio `r2 / sigma^2`, or the variance of the signal.
#'   Give one of the two, and `r2` where `sigma` is 0.
#' @param sigma A number: the standard deviation of the noise.
#' @param eps,s_over_n A positive number: the nonzero coefficients for each column, at most 1, or
#'   for each row. Give one of the two.
#' @return An object of class `interpolasso_model`, for [risk_curve()] and [simulate_risk()].
#' @examples
#' sparse_model(eps = 0.01, snr = 2)
#' sparse_model(s_over_n = 0.3, snr = 10)
#' linear_model(prior_bernoulli_gaussian(0.1), r2 = 1, sigma = 0)
#' @export
linear_model <- function(prior, snr = NULL, sigma = 1, r2 = NULL) {
  new_model(check_prior(prior), snr, sigma, r2)
}

#' @rdname linear_model
#' @export
sparse_model <- function(eps = NULL, snr = NULL, sigma = 1, r2 = NULL, s_over_n = NULL) {
  if (is.null(eps) == is.null(s_over_n)) abort_input("Give exactly one of `eps` and `s_over_n`.")
  if (is.null(eps)) {
    s_over_n <- check_ratios(check_number(s_over_n, "s_over_n"), "s_over_n")
    return(new_model(prior_sparse(1), snr, sigma, r2, s_over_n))
  }
  eps <- check_number(eps, "eps", lower = 0, upper = 1, open = c(TRUE, FALSE))
  new_model(prior_sparse(eps), snr, sigma, r2)
}

new_model <- function(prior, snr, sigma, r2, s_over_n = 0) {
  sigma <- check_scale(sigma, "sigma")
  if (is.null(snr) == is.null(r2)) abort_input("Give exactly one of `snr` and `r2`.")
  if (is.null(r2) && sigma == 0) {
    abort_input("`snr` does not fix the signal where `sigma` is 0. Give `r2` instead.")
  }
  r2 <- if (is.null(r2)) check_scale(snr, "snr") * sigma^2 else check_scale(r2, "r2")
  if (r2 > 0 && prior_mean_square(prior) == 0) {
    abort_input("`prior` is always 0, so it cannot be rescaled to give a signal.")
  }
  structure(list(
    prior = prior, r2 = r2, sigma = sigma, s_over_n = s_over_n, format_version = format_version
  ), class = "interpolasso_model")
}

check_model <- function(model) {
  if (!inherits(model, "interpolasso_model")) {
    abort_input(
      "`model` must come from linear_model() or sparse_model(), but it is ", describe(model), "."
    )
  }
  check_format(model)
}

#' @export
format.interpolasso_model <- function(x, digits = 4, ...) {
  check_format(x)
  # Data frames and lists format their elements with these.
  check_dots_among(names(formals(format.default))[-1], ...)
  sparsity <- if (x$s_over_n > 0) c("s/n" = x$s_over_n) else c(eps = prior_nonzero(x$prior))
  strength <- if (x$sigma > 0) c(snr = x$r2 / x$sigma^2) else c(r2 = x$r2)
  values <- c(sparsity, strength, sigma = x$sigma)
  toString(paste(names(values), "=", signif(values, digits)))
}

#' @export
print.interpolasso_model <- function(x, digits = 4, ...) {
  check_print_dots(...)
  cat("A linear model with ", format(x, digits = digits), "\n", sep = "")
  invisible(x)
}
