#' Estimate the Lasso's risk from the training data
#'
#' Estimates the squared error of predicting a new observation, noise included, at each lambda and
#' with no refitting, as \eqn{(RSS / n) / (1 - df / n)^2}. Here df counts the nonzero coefficients
#' and any intercept. The formula is the variance of the residual of [amp()] at its fixed point,
#' which tends to the risk as n and p grow in proportion, for independent Gaussian rows.
#'
#' It is 0/0 at the interpolator and noisy near it, so it is `NA` where df exceeds 0.8 n. With
#' weights, RSS / n is the weighted mean square, and n counts the rows that have weight. A
#' coefficient held at a limit does not count in df.
#'
#' @param fit A Gaussian fit from [lasso_path()] or [cv_lasso()] with `alpha = 1` and no groups, or
#'   one from [amp()].
#' @param x,object A result of `estimate_risk()`.
#' @param ... Settings of the plot, such as `main` or `ylim`.
#' @return A data frame of `lambda` and `risk`, with `plot()` and `autoplot()` methods.
#' @seealso [cv_lasso()], which assumes less and costs more.
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(200 * 400), 200)
#' y <- drop(x[, 1:10] %*% rep(1, 10)) + rnorm(200)
#' risk <- estimate_risk(lasso_path(x, y))
#' risk[which.min(risk$risk), ]
#' plot(risk)
#' @export
estimate_risk <- function(fit) {
  if (inherits(fit, "cv_lasso")) fit <- fit$glmnet.fit
  if (!inherits(fit, c("lasso_path", "amp"))) {
    abort_input("`fit` must come from lasso_path(), cv_lasso() or amp(), not ", describe(fit), ".")
  }
  settings <- check_format(fit)[["settings"]]
  require_gaussian("estimate_risk()", fit_family(fit), settings)
  if (!is.null(settings) && settings$alpha != 1) {
    abort_input("The estimate holds for the Lasso, but `fit` has `alpha` = ", settings$alpha, ".")
  }
  n <- weighted_rows(fit)
  df <- fit$df + fit$intercept - count_at_limits(fit$beta, settings)
  risk <- ifelse(df > 0.8 * n, NA_real_, fit$mean_square / (1 - df / n)^2)
  result_table(list(lambda = fit$lambda, risk = unname(risk)), "interpolasso_estimate")
}

count_at_limits <- function(beta, settings) {
  if (is.null(settings$lower_limits) && is.null(settings$upper_limits)) {
    return(0)
  }
  entries <- nonzero_entries(beta)
  at <- function(limits) if (is.null(limits)) FALSE else entries$value == limits[entries$row]
  tabulate(entries$column[at(settings$lower_limits) | at(settings$upper_limits)], ncol(beta))
}

#' @rdname estimate_risk
#' @export
plot.interpolasso_estimate <- function(x, ...) {
  draw_figure(risk_estimate_figure(x), ...)
  invisible(x)
}

#' @rdname estimate_risk
#' @exportS3Method ggplot2::autoplot
autoplot.interpolasso_estimate <- function(object, ...) {
  ggplot_figure(risk_estimate_figure(object), ...)
}

risk_estimate_figure <- function(estimate) {
  check_format(estimate)
  best <- which.min(estimate$risk)
  if (length(best) == 0) abort_input("There is nothing to plot, since every risk is NA.")
  figure(
    layer_lines(estimate$lambda, estimate$risk),
    layer_points(estimate$lambda[best], estimate$risk[best]),
    xlab = quote(lambda), ylab = "Estimated risk", log = if (estimate$lambda[best] > 0) "x" else ""
  )
}
