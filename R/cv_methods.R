#' Use a cross-validated Lasso
#'
#' These methods apply the fit to all rows, `glmnet.fit`, at the chosen lambda. The plot shows the
#' held-out error with one standard error either side, and marks `lambda.min` and `lambda.1se`.
#'
#' @param object,x A result of [cv_lasso()].
#' @param newx New rows, as in [predict.interpolasso_fit()].
#' @param s `"lambda.1se"`, `"lambda.min"`, or a numeric vector of values of lambda.
#' @param sign.lambda -1 plots -log(lambda), as glmnet 5 does, and 1 plots log(lambda).
#' @param digits The number of significant digits.
#' @param ... Passed to the method of the same name for the path, or for `plot()`, graphical
#'   parameters.
#' @return As for the path: see [predict.interpolasso_fit()] and [print.interpolasso_fit()].
#'   `tidy()` gives a tibble of `lambda`, `estimate` (the error), `std.error`, `conf.low`,
#'   `conf.high` and `nzero`, or with `s` the [coefficients there][tidy.interpolasso_fit].
#'   `glance()` gives one of `lambda.min`, `lambda.1se` and `nobs`.
#' @examples
#' set.seed(1)
#' cv <- cv_lasso(mpg ~ ., mtcars, nfolds = 5)
#' predict(cv, mtcars[1:3, ], s = "lambda.min")
#' summary(cv)
#' @export
predict.cv_lasso <- function(object, newx = NULL, s = c("lambda.1se", "lambda.min"), ...) {
  stats::predict(object$glmnet.fit, newx, s = chosen_lambda(object, s), ...)
}

chosen_lambda <- function(cv, s) {
  check_format(cv)
  if (is.numeric(s)) s else unlist(cv[check_choice(s, "s", c("lambda.1se", "lambda.min"))])
}

#' @rdname predict.cv_lasso
#' @export
coef.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  stats::coef(object$glmnet.fit, s = chosen_lambda(object, s), ...)
}

#' @rdname predict.cv_lasso
#' @export
fitted.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  stats::fitted(object$glmnet.fit, s = chosen_lambda(object, s), ...)
}

#' @rdname predict.cv_lasso
#' @export
residuals.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  stats::residuals(object$glmnet.fit, s = chosen_lambda(object, s), ...)
}

#' @rdname predict.cv_lasso
#' @export
deviance.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  stats::deviance(object$glmnet.fit, s = chosen_lambda(object, s), ...)
}

#' @export
nobs.cv_lasso <- function(object, ...) stats::nobs(object$glmnet.fit, ...)

#' @export
knots.cv_lasso <- function(Fn, ...) { # nolint: object_name_linter. The generic's name.
  stats::knots(Fn$glmnet.fit, ...)
}

#' @export
formula.cv_lasso <- function(x, ...) stats::formula(x$glmnet.fit, ...)

#' @rdname predict.cv_lasso
#' @export
print.cv_lasso <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  check_print_dots(...)
  cat(cv_heading(x), "", paste("Measure:", x$name), sep = "\n")
  at <- drop(x$index)
  table <- data.frame(
    Lambda = x$lambda[at], Index = at, Measure = x$cvm[at], SE = x$cvsd[at],
    Nonzero = unname(x$nzero[at]), row.names = c("min", "1se")
  )
  print(table, digits = digits, ...)
  invisible(x)
}

cv_heading <- function(cv) {
  check_format(cv)
  fit <- cv$glmnet.fit
  fit$call <- cv$call
  fit_heading(fit, paste0(fit_overview(fit)$title, ", cross-validated"))
}

#' @rdname predict.cv_lasso
#' @export
summary.cv_lasso <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  result <- summary(object$glmnet.fit, s = chosen_lambda(object, s), ...)
  result$heading <- cv_heading(object)
  result
}

#' @rdname predict.cv_lasso
#' @export
plot.cv_lasso <- function(x, sign.lambda = -1, ...) draw_figure(cv_figure(x, sign.lambda), ...)

#' @rdname predict.cv_lasso
#' @exportS3Method ggplot2::autoplot
autoplot.cv_lasso <- function(object, sign.lambda = -1, ...) {
  ggplot_figure(cv_figure(object, sign.lambda), ...)
}

cv_figure <- function(cv, sign.lambda) {
  check_format(cv)
  axis <- log_lambda_axis(cv$lambda, sign.lambda)
  chosen <- unique(c(cv$index))
  labels <- if (length(chosen) == 2) c("min", "1se") else "min and 1se"
  labels[cv$lambda[chosen] == 0] <- paste(labels[cv$lambda[chosen] == 0], "at lambda = 0")
  figure(
    layer_error_bars(axis$at, cv$cvlo, cv$cvup, colour = "grey45"),
    layer_points(axis$at, cv$cvm, colour = figure_colours()[2]),
    layer_vlines(axis$at[chosen], labels), if (cv$lambda.min > 0) axis$zero,
    xlab = axis$label, ylab = unname(cv$name),
    top = list(at = axis$at, labels = cv$nzero, title = "Nonzero coefficients")
  )
}

#' @rdname predict.cv_lasso
#' @exportS3Method generics::tidy
tidy.cv_lasso <- function(x, s = NULL, ...) {
  if (!is.null(s)) {
    return(tidy.interpolasso_fit(x$glmnet.fit, s = chosen_lambda(x, s), ...))
  }
  check_no_dots(...)
  as_tidy(list(
    lambda = x$lambda, estimate = x$cvm, std.error = x$cvsd, conf.low = x$cvlo, conf.high = x$cvup,
    nzero = x$nzero
  ))
}

#' @rdname predict.cv_lasso
#' @exportS3Method generics::glance
glance.cv_lasso <- function(x, ...) {
  check_no_dots(...)
  as_tidy(list(lambda.min = x$lambda.min, lambda.1se = x$lambda.1se, nobs = stats::nobs(x)))
}
