#' Fitted against true coefficients
#'
#' Sets a fit's coefficients beside those that made its data, as in a simulation. In the plot, a
#' perfect fit lies on the dashed diagonal.
#'
#' @param fit Any fit of this package that has one linear predictor.
#' @param truth A numeric vector of the p true coefficients, without an intercept. It is matched by
#'   name if any of its names is a column's.
#' @param s For a path, a numeric vector of values of lambda or of steps. The default is the end of
#'   the path. For [cv_lasso()] it is as in [predict.cv_lasso()].
#' @param gamma For a relaxed fit, one number from 0 to 1. The default is 1 for a path, and as in
#'   [predict.cv_lasso()] for a result of [cv_lasso()].
#' @param x,object A result of `coef_recovery()`.
#' @param ... For `plot()`, graphical parameters.
#' @return A data frame of class `"coef_recovery"`, with `term`, `truth`, `estimate` and `error`,
#'   and for a path `lambda` or `steps`.
#' @examples
#' set.seed(1)
#' x <- matrix(rnorm(60 * 120), 60)
#' truth <- c(rnorm(8, sd = 3), double(112))
#' y <- drop(x %*% truth) + rnorm(60)
#' plot(coef_recovery(min_norm(x, y, "l1"), truth))
#' plot(coef_recovery(ridge_path(x, y), truth, s = c(2, 0)))
#' @export
coef_recovery <- function(fit, truth, s = NULL, gamma = NULL) {
  if (inherits(fit, "cv_lasso")) {
    return(at_choice(coef_recovery, fit, s %||% "lambda.1se", gamma, truth))
  }
  if (!inherits(fit, "interpolasso_fit")) {
    abort_input("`fit` must be a fit, not ", describe(fit), ".")
  }
  if (fit_family(check_format(fit))$several) {
    abort_input("`fit` must have one coefficient for each column, but it has several.")
  }
  truth <- true_coefficients(truth, fit$layout)
  grid <- if (is_path(fit)) fit_overview(fit)$table[1]
  s <- s %||% utils::tail(grid[[1]], 1)
  estimate <- as.matrix(solutions(fit, s, gamma %||% 1)$beta)
  result <- list(
    term = column_names(fit$layout)[row(estimate)], truth = truth[row(estimate)],
    estimate = c(estimate), error = c(estimate - truth)
  )
  if (is_path(fit)) result[[names(grid)]] <- as.double(s)[col(estimate)]
  result_table(result, "coef_recovery")
}

#' @rdname coef_recovery
#' @export
plot.coef_recovery <- function(x, ...) draw_figure(recovery_figure(x), ...)

#' @rdname coef_recovery
#' @exportS3Method ggplot2::autoplot
autoplot.coef_recovery <- function(object, ...) ggplot_figure(recovery_figure(object), ...)

recovery_figure <- function(recovery) {
  check_format(recovery)
  along <- intersect(c("lambda", "steps"), names(recovery))
  s <- unlist(recovery[along], use.names = FALSE)
  group <- if (length(unique(s)) > 1) signif(s, 4)
  ends <- range(recovery$truth, recovery$estimate)
  figure(
    layer_lines(ends, ends, colour = "grey40", dashed = TRUE),
    layer_points(recovery$truth, recovery$estimate, group = group),
    xlab = "True coefficient", ylab = "Fitted coefficient", legend_title = if (length(along)) along
  )
}
