#' Plot a ridge or gradient descent path
#'
#' Draws a line for each coefficient, with the effective degrees of freedom along the top. Of more
#' than 200 coefficients, the 200 that end largest are drawn. For the errors along a path, plot its
#' [error_curve()].
#'
#' @inheritParams plot.lasso_path
#' @param xvar What the horizontal axis shows: `"lambda"` or `"steps"` on a log scale, `"df"` for
#'   the degrees of freedom, `"norm"` for the l2 norm of the coefficients, or `"dev"` for the share
#'   of the null deviance explained.
#' @return `autoplot()` gives a ggplot.
#' @examples
#' plot(ridge_path(mpg ~ ., mtcars), xvar = "df", label = TRUE)
#' plot(gd_path(mpg ~ ., mtcars, standardize = TRUE))
#' @export
plot.ridge_path <- function(x, xvar = "lambda", label = FALSE, sign.lambda = -1, ...) {
  draw_figure(spectral_figure(x, xvar, label, sign.lambda), ...)
}

#' @rdname plot.ridge_path
#' @exportS3Method ggplot2::autoplot
autoplot.ridge_path <- function(object, xvar = "lambda", label = FALSE, sign.lambda = -1, ...) {
  ggplot_figure(spectral_figure(object, xvar, label, sign.lambda), ...)
}

#' @rdname plot.ridge_path
#' @export
plot.gd_path <- function(x, xvar = "steps", label = FALSE, ...) {
  draw_figure(spectral_figure(x, xvar, label), ...)
}

#' @rdname plot.ridge_path
#' @exportS3Method ggplot2::autoplot
autoplot.gd_path <- function(object, xvar = "steps", label = FALSE, ...) {
  ggplot_figure(spectral_figure(object, xvar, label), ...)
}

spectral_figure <- function(fit, xvar, label, sign.lambda = -1) {
  grid <- fit_overview(fit)$table[1]
  axis <- switch(check_choice(xvar, "xvar", c(names(grid), "df", "norm", "dev")),
    df = list(at = fit$df, label = "Degrees of freedom"),
    norm = list(at = sqrt(colSums(fit$beta^2)), label = "L2 norm"),
    dev = list(at = fit$dev.ratio, label = "Share of deviance explained"),
    grid_axis(grid, sign.lambda)
  )
  shown <- sort(utils::head(order(-abs(fit$beta[, ncol(fit$beta)])), 200))
  top <- list(at = axis$at, labels = round(fit$df, 1), title = "Degrees of freedom")
  path_figure(axis, fit$beta[shown, , drop = FALSE], label, top)
}

# `grid` is a data frame whose first column is `lambda` or `steps`.
grid_axis <- function(grid, sign.lambda) {
  if (names(grid)[1] == "lambda") {
    return(log_lambda_axis(grid[[1]], sign.lambda))
  }
  list(at = log10(1 + grid[[1]]), label = quote(log[10](1 + steps)))
}
